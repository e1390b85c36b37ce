import { clip, fenced } from "../core/text.ts";
import { redact } from "../redact/redact.ts";

/** Splits a budget so that small parts fit whole and large ones share the rest equally. */
export function shareOut(sizes: number[], budget: number): number[] {
  const shares = sizes.map(() => 0);
  let left = Math.max(0, budget);
  const smallestFirst = sizes.map((size, index) => ({ size, index })).sort((a, b) => a.size - b.size);
  for (const [done, { size, index }] of smallestFirst.entries()) {
    const share = Math.min(size, Math.floor(left / (sizes.length - done)));
    shares[index] = share;
    left -= share;
  }
  return shares;
}

/** Redacts before cutting, since half a credential would no longer be recognised. */
export function quote(text: string, maxChars: number, language = ""): string {
  const safe = redact(text);
  if (safe.length <= maxChars) return fenced(safe, language);
  const lineEnd = safe.lastIndexOf("\n", maxChars);
  return `${fenced(safe.slice(0, lineEnd > maxChars / 2 ? lineEnd : maxChars).toWellFormed(), language)}\n(cut short)`;
}

/** A file's lines as a model may see them. */
export function linesOf(text: string): string[] {
  return redact(text)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}

export function numbered(line: string, number: number): string {
  return `${number}|${line}`;
}

/** As many of the lines `from` to `to` as fit. */
export function showLines(path: string, lines: string[], from: number, to: number, maxChars: number): string {
  const shown: string[] = [];
  let size = 0;
  for (const line of lines.slice(from - 1, to)) {
    const text = numbered(clip(line, maxChars), from + shown.length);
    size += text.length + 1;
    if (size > maxChars && shown.length > 0) break;
    shown.push(text);
  }
  const range =
    shown.length === lines.length ? "" : ` (lines ${from}-${from + shown.length - 1} of ${lines.length})`;
  return `### ${path}${range}\n${fenced(shown.join("\n"))}`;
}

/** A file as it is, without line numbers, so that a `search` can be copied from it. A long one is shown around `line`. */
export function showFile(path: string, text: string, line: number | null, maxChars: number): string {
  const lines = redact(text).replaceAll("\r\n", "\n").split("\n");
  let first = Math.min(Math.max(line ?? 1, 1), lines.length) - 1;
  let last = first;
  let size = lines[first]?.length ?? 0;
  for (let grew = true; grew; ) {
    const fits = (index: number): boolean => size + (lines[index]?.length ?? maxChars) + 1 <= maxChars;
    grew = false;
    if (fits(last + 1)) {
      size += (lines[++last]?.length ?? 0) + 1;
      grew = true;
    }
    if (fits(first - 1)) {
      size += (lines[--first]?.length ?? 0) + 1;
      grew = true;
    }
  }
  const whole = first === 0 && last === lines.length - 1;
  const range = whole ? "" : ` (lines ${first + 1}-${last + 1} of ${lines.length})`;
  return `### ${path}${range}\n${quote(lines.slice(first, last + 1).join("\n"), maxChars)}`;
}
