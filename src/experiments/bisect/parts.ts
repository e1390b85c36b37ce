import { parsePatch, reversePatch, type StructuredPatchHunk } from "diff";
import type { FileChange, FileDiff } from "../../core/change.ts";
import { applyHunks } from "../../core/patch.ts";
import type { RepoReader } from "../../core/ports.ts";
import type { Tree } from "../../core/round.ts";

/** The smallest piece of a diff that can be left out: one unbroken run of changed lines. */
export interface Part {
  file: FileDiff;
  hunk: StructuredPatchHunk;
  /** Indexes into the hunk's lines. */
  from: number;
  to: number;
  /** Where it stands in the file as it is now. */
  firstLine: number;
  lastLine: number;
}

export function partsOf(file: FileDiff): Part[] {
  return hunksOf(file).flatMap((hunk) => {
    const parts: Part[] = [];
    let line = hunk.newStart;
    for (const [index, text] of hunk.lines.entries()) {
      const last = parts.at(-1);
      const continues = last?.to === index;
      if (/^[+-]/.test(text) || (continues && text.startsWith("\\"))) {
        if (last && continues) Object.assign(last, { to: index + 1, lastLine: line });
        else parts.push({ file, hunk, from: index, to: index + 1, firstLine: line, lastLine: line });
      }
      if (!/^[-\\]/.test(text)) line += 1;
    }
    return parts;
  });
}

function hunksOf({ hunks }: FileDiff): StructuredPatchHunk[] {
  try {
    return parsePatch(hunks ?? "")[0]?.hunks ?? [];
  } catch {
    // GitHub cuts very long diffs off in mid-hunk.
    return [];
  }
}

/** The changes that take these parts back out of the tree; null when one of them cannot be. */
export async function undo(parts: Part[], tree: Tree, reader: RepoReader): Promise<FileChange[] | null> {
  const changes: FileChange[] = [];
  for (const [{ path, status }, inFile] of Map.groupBy(parts, ({ file }) => file)) {
    const now = await reader.read(tree.commit, path);
    const file = now.kind === "missing" ? await reader.read(tree.base, path) : now;
    if (file.kind !== "text") return null;
    const before = now.kind === "text" ? now.text : null;
    const hunks = [...Map.groupBy(inFile, ({ hunk }) => hunk)].map(([hunk, chosen]) => only(chosen, hunk));
    const names = { oldFileName: path, newFileName: path, oldHeader: undefined, newHeader: undefined };
    const restored = applyHunks(
      before ?? "",
      reversePatch({ ...names, hunks: hunks.sort((a, b) => a.newStart - b.newStart) }),
    );
    if (restored === null || restored === before) return null;
    const { executable, encoding } = file;
    changes.push({ path, before, after: status === "added" ? null : restored, executable, encoding });
  }
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The hunk as if the pull request had made these changes alone, on top of its others. */
function only(chosen: Part[], hunk: StructuredPatchHunk): StructuredPatchHunk {
  const lines = hunk.lines.flatMap((text, index) => {
    if (chosen.some(({ from, to }) => index >= from && index < to)) return [text];
    const removed = (text.startsWith("\\") ? hunk.lines[index - 1] : text)?.startsWith("-");
    return removed ? [] : [text.replace(/^\+/, " ")];
  });
  return { ...hunk, lines, oldLines: lines.filter((text) => !/^[+\\]/.test(text)).length };
}
