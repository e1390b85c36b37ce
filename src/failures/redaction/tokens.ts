import { anyOf } from "../text.ts";
import { MASK } from "./mask.ts";

const ISSUED_TOKEN = anyOf([
  // GitHub's installation tokens may be shaped like a JWT.
  /gh[pousr]_[\w-]{20,}(?:\.[\w-]{8,})*|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|sk-[A-Za-z\d]{20,}[\w-]*|(?:gsk_|xai-|hf_|r8_)[A-Za-z\d]{30,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/,
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
  /(?:xox[abeoprs]|xapp)-[A-Za-z\d-]{10,}/,
  /npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|rubygems_[\da-f]{40,}|dckr_pat_[\w-]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{24,}|shp(?:at|ca|pa|ss)_[\da-f]{32}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}|do[opr]_v1_[\da-f]{64}|hv[sb]\.[\w-]{24,}|AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  /lin_(?:api|oauth)_[A-Za-z\d]{30,}|ntn_[A-Za-z\d]{40,}|secret_[A-Za-z\d]{43}\b|figd_[\w-]{30,}|dapi[\da-f]{32}/,
  /gl(?:c|sa)_[\w+/=]{30,}|ops_eyJ[\w+/=-]{20,}|tskey-[\w-]{20,}|(?:vc[aikpr]|cf(?:ut|at|k)|nfp|sbp)_[A-Za-z\d]{30,}/,
  /sntry[su]_[\w+/=]{30,}|ATATT[\w=-]{30,}|PMAK-[\da-f-]{50,}|sq[apu]_[\da-f]{40}|pul-[\da-f]{40}|dp\.(?:pt|st)\.[\w.-]{30,}/,
  // A PEM file in base64, as it is kept in a variable.
  /LS0tLS1CRUdJTi[A-Za-z\d+/=]{20,}/,
  // The last part is optional because a long line may have been cut.
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*/,
]);
/** Where a long line was cut, a token is too short for the patterns above. */
const CUT_TOKEN =
  /(?:gh[pousr]_|github_pat_|glpat-|sk-|AKIA|ASIA|AIza|npm_|hf_|gsk_|[sr]k_live_|shp(?:at|ca|pa|ss)_|lin_api_|SG\.)(?=[\w.-]{0,40}(?:\d|[a-z][A-Z]))[\w.-]{6,80}$/;
/** An id is made from a normalised message, where the digits in the middle of a token have been replaced. */
const NORMALISED_TOKEN = /(?:xox[abeoprs]|xapp|glpat|sk-[a-z]{2,7})-[\w-]{0,100}<(?:time|hex|uuid)>[\w<>-]*/;
/** Cannot be part of a word, so it is found even when taking out a colour code has joined it to one. */
const UNMISTAKABLE_TOKEN =
  /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{50,}|npm_[A-Za-z\d]{36,}|xox[bp]-\d{8}[A-Za-z\d-]*|sk-(?:ant|proj)-[\w-]{40,}|A[KS]IA[A-Z2-7]{16}\b/;

// Starting only at the start of a word keeps the search linear: no run of characters is scanned twice.
const WORD_START = /(?<![\w-])|(?<=\\[nt]|%3[AD]|%20|[[;]\d{1,3}m|^-)/;
const TOKEN = new RegExp(
  `(?:${WORD_START.source})(?:${anyOf([NORMALISED_TOKEN, ISSUED_TOKEN, CUT_TOKEN]).source})|${UNMISTAKABLE_TOKEN.source}`,
  "gm",
);

/** Hides what is a credential by its own shape. */
export function maskTokens(text: string): string {
  return text.replace(TOKEN, MASK);
}
