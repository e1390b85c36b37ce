import type { FileDiff } from "../../core/change.ts";
import { isDocumentationPath, isTestPath } from "../../core/paths.ts";
import { clip, fenced } from "../../core/text.ts";
import { languageOf } from "../../syntax/parse.ts";
import { numbered, quote } from "../excerpts.ts";
import { type Hunk, showHunks } from "./hunks.ts";
import type { Suspect } from "./suspects.ts";

const LONGEST_LINE = 400;
const NUMBER_CHARS = 6;
const HEADING_CHARS = 20;
/** A passage is worth this many characters before its length counts against it. */
const USUAL_CHARS = 2_000;
/** Tests that fail together mostly say the same. */
const MOST_TESTS = 3;

/** The best suspects that fit, each whole, file by file and with line numbers. */
export function showCode(suspects: Suspect[], maxChars: number): { text: string; shown: Suspect[] } {
  const worth = (one: Suspect): number => one.score / Math.max(1, sizeOf(one) / USUAL_CHARS) ** 0.3;
  const shown: Suspect[] = [];
  let left = maxChars;
  for (const [, whole] of suspects.map((one) => [worth(one), one] as const).sort(([a], [b]) => b - a)) {
    if (shown.some(({ path, isFile }) => isFile && path === whole.path)) continue;
    if (whole.test && shown.filter(({ test }) => test).length >= MOST_TESTS) continue;
    const most = whole.test ? maxChars / 4 : maxChars * 0.7;
    if (whole.isFile && sizeOf(whole) > most) continue;
    const lines = whole.focus.length > 0 ? whole.focus : [whole.from];
    const parts =
      sizeOf(whole) > most ? lines.map((line) => around(whole, line, most / 2 / lines.length)) : [whole];
    const heading = shown.some(({ path }) => path === whole.path) ? 0 : whole.path.length + HEADING_CHARS;
    const size = parts.reduce((sum, part) => sum + sizeOf(part), heading);
    if (size > left) continue;
    shown.push(...parts);
    left -= size;
  }
  const files = [...Map.groupBy(shown, ({ path }) => path)].map(([path, some]) => {
    const numbers = new Set(
      some.flatMap(({ from, to }) => Array.from({ length: to - from + 1 }, (_, at) => from + at)),
    );
    const lines = [...numbers]
      .sort((a, b) => a - b)
      .flatMap((number, at) => [
        ...(at > 0 && !numbers.has(number - 1) ? ["…"] : []),
        numbered(clip(some[0]?.lines[number - 1] ?? "", LONGEST_LINE), number),
      ]);
    const isAll = numbers.size === some[0]?.lines.length;
    return `### ${isAll ? "" : "From "}${path}\n${fenced(lines.join("\n"))}`;
  });
  return { text: files.join("\n\n"), shown };
}

function sizeOf({ lines, from, to }: Suspect): number {
  return lines
    .slice(from - 1, to)
    .reduce((sum, line) => sum + Math.min(line.length, LONGEST_LINE) + NUMBER_CHARS, 0);
}

/** What is too long to show whole is shown around a line that made it a suspect. */
function around(whole: Suspect, line: number, maxChars: number): Suspect {
  const focus = Math.min(Math.max(line, whole.from), whole.to);
  let part = { ...whole, from: focus, to: focus };
  for (;;) {
    const wider = { ...part, from: Math.max(whole.from, part.from - 1), to: Math.min(whole.to, part.to + 1) };
    if (sizeOf(wider) > maxChars || wider.to - wider.from === part.to - part.from) return part;
    part = wider;
  }
}

/** Whole hunks: first those in the code that is shown, then the rest of the product's. Every file is named. */
export function showDiff(diff: FileDiff[], hunks: Hunk[], shown: Suspect[], maxChars: number): string {
  const names = clip(
    diff.map(({ path, status }) => `${path} (${status})`).join(", "),
    Math.ceil(maxChars / 6),
  );
  const rankOf = ({ path, from, to }: Hunk): number => {
    const at = shown.findIndex((one) => one.path === path && from <= one.to && one.from <= to);
    return at >= 0
      ? at
      : shown.length + (isDocumentationPath(path) ? 3 : isTestPath(path) ? 2 : languageOf(path) ? 0 : 1);
  };
  // An added file's hunk would be the file once more, with plus signs that get copied into edits.
  const isRepeat = (hunk: Hunk): boolean =>
    rankOf(hunk) < shown.length && diff.some(({ path, status }) => path === hunk.path && status === "added");
  const wanted = hunks.filter((hunk) => !isRepeat(hunk) && hunk.lines.some((line) => line.trim().length > 1));
  let left = maxChars - names.length - 100;
  const taken = new Set<Hunk>();
  for (const [, hunk] of wanted.map((one) => [rankOf(one), one] as const).sort(([a], [b]) => a - b)) {
    const size = showHunks([hunk]).length + 1;
    if (size <= left && taken.add(hunk)) left -= size;
  }
  const text = showHunks(wanted.filter((hunk) => taken.has(hunk)));
  const rest = taken.size < wanted.length ? `\n${wanted.length - taken.size} more hunks are left out.` : "";
  return `${names}\n${text && quote(text, maxChars, "diff")}${rest}`;
}
