import type { Reader } from "../reader.ts";
import { installerReader } from "./installer.ts";

/** A script that fails has a numeric code or ELIFECYCLE, and its own output says why. */
export const npm: Reader = installerReader({
  tool: "npm",
  starts: ["npm error code E", "npm ERR! code E"],
  fatal:
    /^npm (?:error|ERR!) (?:code E(?:RESOLVE|TARGET|\d{3}|NEEDAUTH|INTEGRITY|BADENGINE|CONNRESET|TIMEDOUT|AI_AGAIN|NOTFOUND|IDLETIMEOUT|RR_SOCKET_TIMEOUT)$|`npm ci` can only|The `npm ci` command can only)/,
  subject:
    /^npm (?:error|ERR!) (?:notarget |404 +|engine )?((?:Found|Invalid|Missing|Conflicting peer dependency): .*|peer(?:Optional)? \S+@".*|No matching version.*|Not compatible with.*|(?:The requested resource )?'\S+' (?:is not in|could not be found).*)/,
  evidence:
    /^npm (?:error|ERR!) (?:code EUSAGE$|(?:\d{3} ){1,2}\w.* - [A-Z]+ http|(?:network )?request to |sha\d+-)/,
  advice: /^npm (?:error|ERR!|notice|warn|WARN)/,
  recovered: /^(?:added|removed|changed) \d+ packages?|^up to date/,
});

/** Yarn 1 starts a line with `error`; later versions give it a code. */
export const yarn: Reader = installerReader({
  tool: "yarn",
  starts: ["error ", "ResponseError: ", "➤ YN00"],
  fatal:
    /^error (?:Couldn't find (?:package|any versions)|Your lockfile needs|\S+: The engine "|(?:An unexpected error occurred: "|Error: )(?:https?:|(?:read|connect|getaddrinfo) E))|^ResponseError: Request failed "|^➤ YN00(?:28|35|41|82): /,
  subject:
    /^(?:error|➤ YN00(?:28|82):(?: │)?) ((?:Couldn't find|Your lockfile|The lockfile|\S+: (?:The engine|No candidates)).*)/,
  advice: /^(?:info |➤ |Node\.js v|responseCode|error Found incompatible)/,
  recovered: /^(?:Done in |success |➤ YN0000: (?:· )?Done)/,
});

export const pnpm: Reader = installerReader({
  tool: "pnpm",
  // pnpm pads the code with thin spaces.
  starts: ["ERR_PNPM_", "\u2009ERR_PNPM_", "[ERR_PNPM_"],
  fatal:
    /^\[?ERR_PNPM_(?:\w*FETCH_\w+|\w*LOCKFILE\w*|NO_MATCHING_VERSION\w*|PEER_DEP_ISSUES|UNSUPPORTED_ENGINE|TARBALL_\w+|BAD_PM_VERSION)\b/,
  subject:
    /^(\[?ERR_PNPM_(?!META|FETCH_(?!404)).*|- \S+ \(lockfile: .*|\* \d+ dependencies were .*)|✕ (?:unmet|missing) peer /,
  advice:
    /^(?:This error happened|Note that in CI|Failure reason|No authorization header|These authorization|Progress: |\S+:\w+=)/,
  recovered: /^(?:Done in |Already up to date)/,
});
