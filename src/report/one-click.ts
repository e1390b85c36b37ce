import type { FileChange, FileDiff } from "../core/change.ts";
import { backticksAround } from "../core/text.ts";
import type { CandidateEntry } from "../triage/ledger.ts";
import { groundsOf, restsOn } from "./grounds.ts";
import { bullets, text } from "./markdown.ts";
import { evidence, heading } from "./suggestions.ts";

/** New text for a range of lines, which a reviewer can accept with one click. */
export interface LineEdit {
  path: string;
  first: number;
  last: number;
  lines: string[];
}

/** The change as new text for lines of one hunk of the diff; null unless accepting that gives exactly its result. */
export function asLineEdit({ path, before, after, encoding }: FileChange, diff: FileDiff[]): LineEdit | null {
  // GitHub does not say what it makes of other line ends, a byte order mark or a missing last newline.
  const isPlain = (file: string | null): file is string =>
    file?.endsWith("\n") === true && !/[\r\uFEFF]/.test(file);
  if (encoding || !isPlain(before) || !isPlain(after)) return null;
  const [old, now] = [before.split("\n").slice(0, -1), after.split("\n").slice(0, -1)];
  const shortest = Math.min(old.length, now.length);
  let [above, below] = [0, 0];
  while (above < shortest && old[above] === now[above]) above++;
  while (above + below < shortest && old.at(-1 - below) === now.at(-1 - below)) below++;

  const hunks = [
    ...(diff.find((file) => file.path === path)?.hunks ?? "").matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm),
  ];
  // A pure insertion has no line to stand on, and blank lines at the edge of a block may be trimmed.
  for (const [up, down] of [
    [0, 0],
    [1, 0],
    [0, 1],
    [1, 1],
  ] as const) {
    const [first, last] = [above + 1 - up, old.length - below + down];
    const lines = now.slice(first - 1, now.length - below + down);
    const isFirm =
      first >= 1 &&
      first <= last &&
      last <= old.length &&
      lines[0]?.trim() !== "" &&
      lines.at(-1)?.trim() !== "";
    const inOneHunk = hunks.some(
      ([, start, count = "1"]) => first >= Number(start) && last < Number(start) + Number(count),
    );
    if (isFirm && inOneHunk) return { path, first, last, lines };
  }
  return null;
}

export function lineEditText(suggestion: CandidateEntry, { lines }: LineEdit): string {
  const code = lines.map((line) => `${line}\n`).join("");
  const fence = backticksAround(code, 3);
  const facts = [
    evidence(suggestion),
    ...restsOn(groundsOf(suggestion)),
    ...suggestion.caveats.map((caveat) => `⚠️ ${text(caveat)}`),
  ];
  return [
    `Lateral's idea ${heading(suggestion)}`,
    `${fence}suggestion\n${code}${fence}`,
    bullets(facts),
  ].join("\n\n");
}
