import { isAscii } from "../../core/patch.ts";
import { blobId } from "../../core/patch-binary.ts";
import { redact } from "../../redact/redact.ts";
import type { Hunk, PrintedDiff } from "./diff.ts";
import { RUSTFMT_CONTEXT } from "./rustfmt.ts";
import { SPELLINGS } from "./spelling.ts";

/** The lines from `start` up to `end` give way to `lines`. */
type Replacement = { start: number; end: number; lines: string[] };

/**
 * The text after all the diffs, each of which was made from this same text; null unless every one fits exactly.
 * Where two tools change the same lines, the first has its way.
 */
export function applyDiffs(
  text: string,
  encoding: "latin1" | undefined,
  diffs: PrintedDiff[],
): string | null {
  // The last of these is what follows the final newline, which rustfmt and Biome show as a line.
  const lines = text.split("\n");
  let merged: Replacement[] = [];
  for (const diff of diffs) {
    const replacements = replacementsOf(diff, lines);
    if (!replacements) return null;
    const added = replacements.flatMap((replacement) => replacement.lines).join("\n");
    if (redact(added) !== added || (encoding && !isAscii(added))) return null;
    if (diff.git && !isGitsResult(replaced(lines, replacements), encoding, diff.git)) return null;
    const both = [...merged, ...replacements].sort((a, b) => a.start - b.start);
    if (both.every(({ start }, index) => start > (both[index - 1]?.end ?? -1)) || merged.length === 0)
      merged = both;
  }
  return replaced(lines, merged);
}

function replaced(lines: string[], replacements: Replacement[]): string {
  const pieces = replacements.flatMap((replacement, index) => [
    lines.slice(replacements[index - 1]?.end ?? 0, replacement.start),
    replacement.lines,
  ]);
  return [...pieces, lines.slice(replacements.at(-1)?.end ?? 0)].flat().join("\n");
}

function isGitsResult(
  text: string,
  encoding: "latin1" | undefined,
  git: NonNullable<PrintedDiff["git"]>,
): boolean {
  if (git.action === "delete") return text === "";
  // git may store plain newlines for a file that is checked out with CRLF.
  return [text, text.replaceAll("\r\n", "\n")].some((form) =>
    blobId(Buffer.from(form, encoding)).startsWith(git.blob),
  );
}

function replacementsOf(diff: PrintedDiff, lines: string[]): Replacement[] | null {
  if (!diff.whole) return null;
  const byHunk: Replacement[][] = [];
  for (const hunk of diff.hunks) {
    const placed = place(hunk, diff.format, lines);
    if (!placed?.[0] || placed[0].start < (byHunk.at(-1)?.at(-1)?.end ?? 0)) return null;
    byHunk.push(placed);
  }
  const replacements = byHunk.flat();
  const last = replacements.at(-1);
  if (!last) return null;
  if (diff.format === "unified" || diff.format === "spotless") settleFinalNewline(last, diff, lines);
  if (keepsCrlf(diff, replacements, lines)) {
    for (const replacement of replacements) {
      const unended = replacement.end === lines.length ? replacement.lines.length - 1 : -1;
      replacement.lines = replacement.lines.map((line, at) =>
        at === unended || line.endsWith("\r") ? line : `${line}\r`,
      );
    }
  }
  return replacements;
}

/** A hunk must match at the very line that it names. */
function place({ start, rows }: Hunk, format: PrintedDiff["format"], lines: string[]): Replacement[] | null {
  const spelling = SPELLINGS[format];
  const replacements: Replacement[] = [];
  let at = start;
  if (at < 0 || at >= lines.length) return null;
  for (const { mark, text } of rows) {
    // What rustfmt seems to print past the end of the file is another command's output.
    if (format === "rustfmt" && at === lines.length && endsInNewline(replacements, lines)) break;
    const line = lines[at];
    if (mark !== "+" && (line === undefined || !spelling.shows(text, line))) return null;
    if (mark !== " " && replacements.at(-1)?.end !== at) replacements.push({ start: at, end: at, lines: [] });
    const open = replacements.at(-1) as Replacement;
    if (mark === "+") open.lines.push(text);
    else at++;
    if (mark === "-") open.end = at;
  }
  const isCutShort =
    at < lines.length
      ? at - (replacements.at(-1)?.end ?? 0) < RUSTFMT_CONTEXT
      : !endsInNewline(replacements, lines);
  if (format === "rustfmt" && isCutShort) return null;

  const removed = replacements.flatMap(({ start, end }) => lines.slice(start, end));
  const read = spelling.reader(removed.join("\n"));
  const known = new Set(removed.map((line) => line.trim()));
  for (const replacement of replacements) {
    const added = replacement.lines.map(read).filter((line) => line !== null);
    // Asterisks are the runner's mask for a secret, unless the file had that line already.
    const isMasked = added.some((line) => line.includes("***") && !known.has(line.trim()));
    if (isMasked || added.length < replacement.lines.length) return null;
    replacement.lines = added;
  }
  return replacements;
}

function endsInNewline(replacements: Replacement[], lines: string[]): boolean {
  const last = replacements.at(-1);
  return (last?.end === lines.length ? last.lines.at(-1) : lines.at(-1)) === "";
}

function settleFinalNewline(last: Replacement, diff: PrintedDiff, lines: string[]): void {
  if (!diff.lacksFinalNewline && last.end === lines.length) last.lines.push("");
  if (diff.lacksFinalNewline && last.end === lines.length - 1 && lines.at(-1) === "") last.end++;
}

/** Logs lose carriage returns. They are put back, unless getting rid of them is what the diff is for. */
function keepsCrlf({ hunks, format }: PrintedDiff, replacements: Replacement[], lines: string[]): boolean {
  const ended = lines.slice(0, -1);
  if (format === "biome" || ended.length === 0 || !ended.every((line) => line.endsWith("\r"))) return false;
  if (hunks.some(({ rows }) => rows.some(({ mark }) => mark === " "))) return true;
  const old = new Set(ended);
  return !replacements.some((replacement) => replacement.lines.some((line) => old.has(`${line}\r`)));
}
