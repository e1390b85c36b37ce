import { createHash } from "node:crypto";

export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** An address that can stand in a Markdown link as it is. */
export const SAFE_URL: RegExp = /^https?:\/\/[^\s()<>"]+$/;

export const FULL_SHA: RegExp = /^[0-9a-f]{40,64}$/;

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, Math.max(0, maxChars - 1)).toWellFormed()}…`;
}

export function oneLine(text: string, maxChars: number): string {
  return clip(text.replace(/\s+/g, " ").trim(), maxChars);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

/** "a, b, c and 4 more" */
export function listSome(items: string[], most: number): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** The items of a list that was typed with commas or spaces between them. */
export function splitList(list: string): string[] {
  return list.split(/[\s,]+/).filter((item) => item !== "");
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** A run of backticks that the text cannot close. */
export function backticksAround(text: string, atLeast: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(Math.max(atLeast, longest + 1));
}

export function fenced(text: string, language = ""): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** Windows PowerShell writes UTF-16 when output is redirected to a file. */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8").decode(bytes);
}

export function messageOf(error: unknown): string {
  // A connection that was tried on several addresses fails with no message of its own.
  if (error instanceof AggregateError && error.message === "") return messageOf(error.errors[0]);
  return typeof error === "object" && error !== null && "message" in error
    ? String(error.message)
    : String(error);
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
