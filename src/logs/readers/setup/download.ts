import { anyOf } from "../../../core/regexp.ts";
import { causeOf } from "../../generic/cause.ts";

/** Wordings that mean bad luck from an installer, though they need not from a test. */
const UNAVAILABLE = anyOf(
  /(?:code E|FETCH_|returned a |HTTP error |too many |Response Code: |failed \\?"| {2})(?:408|429|5\d\d)\b/,
  /\b5\d\d Server Error|server error \(5\d\d|bad response \D{1,40} (?:429|5\d\d)\b/,
  /\bE(?:SOCKETTIMEDOUT|IDLETIMEOUT)\b|(?:Read|Open|Connect)Timeout|IncompleteRead|RemoteDisconnected|operation timed out/,
  /All attempts to connect to|Could not reach host|Unable to connect to|Connection failed|Could not get lock/,
  /Hash Sum mismatch|File has unexpected size/,
);
const REFUSED = anyOf(
  /(?:code E|FETCH_|returned a |HTTP error |Response Code: |failed \\?"| {2}|\()40[13]\b|\b40[13] (?:Client )?Error/,
  /Authorization error accessing|Authentication is required for|Bad username or password|Invalid authentication/,
  /401 Unauthorized/,
);
/** A 403 that no token would lift. */
const ALREADY_PUBLISHED = /cannot publish over/i;
const HOST = /(?:https?:\/\/(?:[^\s/@]{1,200}@)?|host=')([\w.-]*\w)/;

export interface DownloadFault {
  kind: "transient" | "config";
  /** Leaves out the package and the status: an outage hits another of each on every run. */
  identity: string;
  message: string;
}

/** What an installer's error lines blame when that is the registry or a missing token. */
export function downloadFault(lines: string[]): DownloadFault | null {
  if (lines.some((line) => ALREADY_PUBLISHED.test(line))) return null;
  const refused = lines.findLast((line) => REFUSED.test(line) || causeOf(line) === "config");
  const unavailable = lines.findLast((line) => UNAVAILABLE.test(line) || causeOf(line) === "transient");
  const cause = unavailable ?? refused;
  if (cause === undefined) return null;
  const located = [cause, ...lines].find((line) => HOST.test(line));
  const host = HOST.exec(located ?? "")?.[1] ?? "the registry";
  const message = located === undefined || !/ code E\w+$/.test(cause) ? cause : located;
  return unavailable === undefined
    ? { kind: "config", identity: `refused by ${host}`, message }
    : { kind: "transient", identity: `cannot download from ${host}`, message };
}
