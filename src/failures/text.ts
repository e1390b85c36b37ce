import { createHash } from "node:crypto";

export function digest(text: string, hexDigits: number): string {
  return createHash("sha256").update(text).digest("hex").slice(0, hexDigits);
}

/** A copy that is safe to keep: in V8 a slice holds the whole chunk that it was cut from in memory. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** Cuts without leaving half of a surrogate pair, which some JSON parsers refuse. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "");
}

/** One pattern from several, so that a long list can be written a topic to a line. */
export function anyOf(patterns: RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);
}
