import { anyOf } from "../text.ts";
import { isPlaceholder, MASK } from "./mask.ts";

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
  // The last part is optional because a long line may have been cut.
  /eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)*/,
]);
// Starting only at the start of a word keeps the search linear: no run of characters is scanned twice.
const TOKEN = new RegExp(
  `(?:(?<![\\w-])|(?<=\\\\[nt]|%3[AD]|%20|\\[\\d{1,2}m|^-))(?:${ISSUED_TOKEN.source})`,
  "gm",
);

const WEBHOOK =
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g;
const AUTHORIZATION =
  /(authorization["'\]]{0,2}[ \t]{0,4}[:=,][ \t]{0,4}["'`]?(?:bearer|basic|token)[ \t]{1,4})[\w.~+/=-]{6,}/gi;
const SCHEME = /\b((?:[Bb]earer|Basic) )([\w.~+/=-]{16,})/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"'`]{0,256}:)([^\s/"'`]{1,2048})(?=@[\w[])/g;
const URL_SIGNATURE = /([?&](?:sig|signature|X-Amz-Signature|X-Goog-Signature)=)[\w%+/=-]{16,}/gi;
const CURL_USER = /(\bcurl [^\r\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,100}:)([^\s"']+)/g;

/** Hides what is a credential by its own shape, or by its place in a header or a URL. */
export function maskTokens(text: string): string {
  return text
    .replace(TOKEN, MASK)
    .replace(WEBHOOK, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`)
    .replace(SCHEME, (whole, scheme: string, value: string) => (looksEncoded(value) ? scheme + MASK : whole))
    .replace(URL_PASSWORD, maskUnlessPlaceholder)
    .replace(CURL_USER, maskUnlessPlaceholder)
    .replace(URL_SIGNATURE, `$1${MASK}`);
}

function maskUnlessPlaceholder(whole: string, before: string, value: string): string {
  return isPlaceholder(value) ? whole : before + MASK;
}

function looksEncoded(value: string): boolean {
  return /[\d=]|[a-z][A-Z]{2}/.test(value);
}
