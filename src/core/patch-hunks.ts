import type { StructuredPatchHunk } from "diff";
import type { Replacement } from "./patch-lines.ts";

const CONTEXT_LINES = 3;

/** Context stops short of a line that cannot be shown. Null when git would need such a line. */
export function hunksOf(
  before: string[],
  replacements: Replacement[],
  canShow: (line: string) => boolean,
): StructuredPatchHunk[] | null {
  const hunks: StructuredPatchHunk[] = [];
  let growth = 0;
  for (const group of neighbours(before, replacements, canShow)) {
    const reach = (from: number, step: number): number => {
      let count = 0;
      for (; count < CONTEXT_LINES; count++) {
        const line = before[from + step * count];
        if (line === undefined || !canShow(line)) break;
      }
      return count;
    };
    const [first, last] = [group[0]?.start ?? 0, group.at(-1)?.end ?? 0];
    const [from, to] = [first - reach(first - 1, -1), last + reach(last, 1)];
    // git takes a hunk with no context after it to be at the end of the file.
    if (to === last && to < before.length) return null;

    const rows = group.flatMap(({ start, end, lines }, index) => [
      ...marked(" ", before.slice(group[index - 1]?.end ?? from, start)),
      ...marked("-", before.slice(start, end)),
      ...marked("+", lines),
    ]);
    if (!rows.every(canShow)) return null;
    const gained = group.reduce((sum, { start, end, lines }) => sum + lines.length - (end - start), 0);
    hunks.push({
      oldStart: from + 1,
      oldLines: to - from,
      newStart: from + growth + 1,
      newLines: to - from + gained,
      lines: [...rows, ...marked(" ", before.slice(last, to))],
    });
    growth += gained;
  }
  return hunks;
}

function neighbours(
  before: string[],
  replacements: Replacement[],
  canShow: (line: string) => boolean,
): Replacement[][] {
  const groups: Replacement[][] = [];
  for (const replacement of replacements) {
    const group = groups.at(-1);
    const gapStart = group?.at(-1)?.end ?? 0;
    const isNear = replacement.start - gapStart <= 2 * CONTEXT_LINES;
    if (group && isNear && before.slice(gapStart, replacement.start).every(canShow)) group.push(replacement);
    else groups.push([replacement]);
  }
  return groups;
}

function marked(mark: string, lines: string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith("\n") ? mark + line.slice(0, -1) : [mark + line, "\\ No newline at end of file"],
  );
}
