import type { FileDiff } from "../../core/change.ts";
import { isGenerated } from "../../logs/places.ts";
import { redact } from "../../redact/redact.ts";

/** Adjacent changed lines, with no context. `from` and `to` count in the file as the diff leaves it. */
export interface Hunk {
  path: string;
  from: number;
  to: number;
  lines: string[];
}

export function hunksOf(diff: FileDiff[]): Hunk[] {
  const all: Hunk[] = [];
  for (const { path, hunks } of diff.filter(({ path }) => !isGenerated(path))) {
    let [next, open]: [number, Hunk | null] = [1, null];
    for (const line of redact(hunks ?? "").split(/\r?\n/)) {
      if (/^[-+]/.test(line)) {
        open ??= { path, from: next, to: next, lines: [] };
        if (open.lines.length === 0) all.push(open);
        open.lines.push(line);
        if (line[0] === "+") open.to = next++;
      } else if (line[0] !== "\\") {
        next = Number(/^@@ \S+ \+(\d+)/.exec(line)?.[1] ?? next + 1);
        open = null;
      }
    }
  }
  return all;
}

export function showHunks(hunks: Hunk[]): string {
  return hunks.map(({ path, from, lines }) => `@@ ${path}:${from}\n${lines.join("\n")}`).join("\n");
}
