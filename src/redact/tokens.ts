import { anyOf } from "../core/regexp.ts";
import { MASK } from "./mask.ts";

/** What vendors' tokens start with, and what follows. */
const ISSUED: [prefix: RegExp, body: RegExp][] = [
  // GitHub's installation tokens may be shaped like a JWT.
  [/gh[pousr]_|github_pat_/, /[\w-]{20,}(?:\.[\w-]{8,})*/],
  [/gl(?:pat|rt|dt|ptt)-|sk-(?:ant|proj|svcacct|admin|or)-|GOCSPX-|dckr_pat_|tskey-|hv[sb]\./, /[\w-]{20,}/],
  [/sk-/, /[A-Za-z\d]{20,}[\w-]*/],
  [/[sr]k_(?:live|test)_/, /[A-Za-z\d]{16,}/],
  [/gsk_|xai-|hf_|r8_|npm_|ntn_|lin_(?:api|oauth)_|(?:vc[aikpr]|cf(?:ut|at|k)|nfp|sbp)_/, /[A-Za-z\d]{30,}/],
  [/AKIA|ASIA|ABIA|ACCA/, /[A-Z\d]{16}\b/],
  [/AIza|pypi-AgE|figd_|ATATT|PMAK-|AGE-SECRET-KEY-1/, /[\w-]{30,}[\w=]*/],
  [/ya29\.|dp\.(?:pt|st)\./, /[\w.-]{20,}/],
  [/xox[abeoprs]-|xapp-/, /[A-Za-z\d-]{10,}/],
  [/shp(?:at|ca|pa|ss)_|rubygems_|do[opr]_v1_|dapi|sq[apu]_|pul-/, /[\da-f]{32,}/],
  // The last is a PEM file in base64, as it is kept in a variable.
  [/whsec_|gl(?:c|sa)_|ops_eyJ|sntry[su]_|LS0tLS1CRUdJTi/, /[\w+/=-]{24,}/],
  [/SG\./, /[\w-]{20,}\.[\w-]{20,}/],
  [/eyJ/, /[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*/],
];
/** Where a long line was cut, a body is too short for its pattern, and is told from a name by its capitals. */
const CUT_BODY = /(?=[\w.-]{0,20}[A-Z])(?=[\w.-]{0,20}(?:\d|[A-Z]{2}))[\w.+/-]{6,80}$|[\da-f]{4,31}$/;
/** An id is made from a normalised message, where the digits in the middle of a token have been replaced. */
const NORMALISED_TOKEN = /(?:xox[abeoprs]|xapp|glpat|sk-[a-z]{2,7})-[\w-]{0,100}<(?:time|hex|uuid)>[\w<>-]*/;
/** Cannot be part of a word, so it is found even when taking out a colour code has joined it to one. */
const UNMISTAKABLE_TOKEN = anyOf(
  /(?:gh[pousr]|npm)_[A-Za-z\d]{36,}|github_pat_\w{50,}/,
  /xox[bp]-\d{8}[A-Za-z\d-]*|sk-(?:ant|proj)-[\w-]{40,}|A[KS]IA[A-Z2-7]{16}\b/,
);

// Starting only at the start of a word keeps the search linear: no run of characters is scanned twice.
const WORD_START = /(?<![\w-])|(?<=\\[nt]|%3[AD]|%20|[[;]\d{1,3}m|^-)/;
const SHAPES = ISSUED.map(([prefix, body]) => `(?:${prefix.source})(?:${body.source}|${CUT_BODY.source})`);
const TOKEN = new RegExp(
  `(?:${WORD_START.source})(?:${NORMALISED_TOKEN.source}|${SHAPES.join("|")})|${UNMISTAKABLE_TOKEN.source}`,
  "gm",
);

/** Hides what is a credential by its own shape. */
export function maskTokens(text: string): string {
  return text.replace(TOKEN, MASK);
}
