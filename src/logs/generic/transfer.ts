import { anyOf } from "../../core/regexp.ts";
import { causeOf, OWN_HOST } from "./cause.ts";

/** What stands before an HTTP status in a sentence, a header, an error code or a JSON body. */
const STATUS = String.raw`(?:(?:http(?:/[\d.]+)?|status|(?<!exit )code|response|returned|error|got|many|failed)(?:\W{1,3}(?:an?|is|was|of|with))?\W{1,4}E?|FETCH_| {2})`;
const statusIn = (codes: string): RegExp => new RegExp(String.raw`${STATUS}(?:${codes})\b(?![.:]\d| \|)`);

/** The other side, or the way to it, broke. */
const BROKEN = new RegExp(
  anyOf(
    statusIn(String.raw`000|408|429|5(?!01|05)\d\d`),
    /:\/\/\S{1,300}: (?:429|50[0234])$|\b5\d\d Server Error|\bbad response \D{1,40} (?:429|5\d\d)\b|bad gateway|gateway time-?out|internal server error/,
    /(?:service|server|temporarily|currently) (?:is )?(?:unavailable|busy|overloaded)|try again later|"(?:INTERNAL|UNAVAILABLE)"/,
    /\b(?:connection|socket|stream|channel|handshake|tls|ssl|network|transport)(?: (?:is|was|has been))?[ _]?(?:error|fail|reset|refused|closed|broken|lost|dropped|interrupted|terminated)/,
    /\b(?:connection|request|operation|download|read|open|connect|socket|idle)(?: has)? ?timed? ?out(?! ?[=:] ?\d)|\bE\w{0,6}TIMED?OUT\b|deadline exceeded/,
    /(?:unable|failed|attempts|could not|couldn't) (?:to )?(?:connect|contact|reach|respond)\b|not be established|error (?:occurred while )?sending (?:the )?request/,
    /unexpected EOF|": EOF\b|premature (?:end|close)|IncompleteRead|RemoteDisconnected|remote host (?:terminated|closed)|broken pipe|GOAWAY|unexpected size/,
    /no such host|unknown ?host|name or service not known|server misbehaving|\bENOTFOUND\b|could not get lock/,
    // A store lost what it had listed a moment before, as a cache does that evicts during a build.
    /\bblob(?: ?| sha256:\S+ |: )(?:not[ _]?found|does not exist)|resolve action download info/,
  ),
  "i",
);
/** It wants a credential that the job does not have. */
const REFUSED = new RegExp(
  anyOf(
    statusIn("40[13]"),
    /\(40[13]\b|\b40[13] (?:Client )?Error|\b(?:un|not )authorized\b|authorization error|bad username or password|invalid authentication/,
    /\b(?:token|credentials?|api[ _-]?key|authentication)(?: (?:is|are|was|were))? (?:required|missing|not (?:found|provided|set|specified))/,
    /\b(?:no|missing|without an?) (?:\w+ ){0,2}(?:token|credentials|api[ _-]?key)\b|\b(?:provide|upload with|specify) (?:an?|the|your) (?:\w+ ){0,3}token/,
  ),
  "i",
);

const PACKAGE_URL = /:\/\/\S{1,300}\.(?:zip|t?gz|xz|whl|jar|mod|deb|gem|crate|git)\b/;

/** Speaks of getting or handing over files, or of signing in to do so. */
export const TRANSFER: RegExp = new RegExp(
  anyOf(
    /\b(?:download|upload|fetch|retriev|pull|push|clon|install|publish|transfer|checkout|authenticat|log ?in\b|set(?:ting)? ?up\b)/,
    /\b(?:registry|mirror|\w*proxy|cache|artifact|packages?\b|dependenc|metadata|to (?:re)?solve|cannot contact)/,
    PACKAGE_URL,
  ),
  "i",
);

/**
 * What a message blames, if not the code, given that it is about a transfer. The same words from a test, or from
 * the program itself, prove nothing.
 */
export function faultOfTransfer(text: string): "transient" | "config" | null {
  // A service on this machine is the job's own, unless it is a mirror of packages.
  if (BROKEN.test(text) && (!OWN_HOST.test(text) || PACKAGE_URL.test(text))) return "transient";
  return causeOf(text) ?? (REFUSED.test(text) ? "config" : null);
}

/** For a compiler or a script that fetched something on its way, and gives the failure a place in the source. */
export function isBrokenDownload(message: string): boolean {
  return message.includes("://") && TRANSFER.test(message) && faultOfTransfer(message) === "transient";
}
