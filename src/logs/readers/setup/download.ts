import { faultOfTransfer } from "../../generic/transfer.ts";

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
  const refused = lines.findLast((line) => faultOfTransfer(line) === "config");
  const unavailable = lines.findLast((line) => faultOfTransfer(line) === "transient");
  const cause = unavailable ?? refused;
  if (cause === undefined) return null;
  const located = [cause, ...lines].find((line) => HOST.test(line));
  const host = HOST.exec(located ?? "")?.[1] ?? "the registry";
  const message = located === undefined || !/ code E\w+$/.test(cause) ? cause : located;
  return unavailable === undefined
    ? { kind: "config", identity: `refused by ${host}`, message }
    : { kind: "transient", identity: `cannot download from ${host}`, message };
}
