import { applyPatch, formatPatch, parsePatch, type StructuredPatch, structuredPatch } from "diff";
import type { FileChange, Patch, ReadFile } from "./change.ts";

export const MAX_PATCH_CHARS = 20_000;

/** Null when the result is over the size limit, which is found out before the whole diff is computed. */
export function toPatch(changes: FileChange[]): Patch | null {
  let patch = "";
  for (const { path, before, after, executable } of changes) {
    const file = structuredPatch(
      before === null ? "/dev/null" : `a/${path}`,
      after === null ? "/dev/null" : `b/${path}`,
      before ?? "",
      after ?? "",
      undefined,
      undefined,
      { context: 3, maxEditLength: 2_000 },
    );
    if (!file) return null;
    const mode = executable ? "100755" : "100644";
    if (before === null) Object.assign(file, { isCreate: true, newMode: mode });
    if (after === null) Object.assign(file, { isDelete: true, oldMode: mode });
    patch += formatPatch({ ...file, isGit: true });
  }
  return patch.length <= MAX_PATCH_CHARS ? patch : null;
}

/** The files as the patch leaves them; null when it does not apply to this tree. */
export async function resolvePatch(patch: Patch, read: ReadFile): Promise<FileChange[] | null> {
  const changes: FileChange[] = [];
  for (const file of parsePatch(patch)) {
    const path = (file.isDelete ? file.oldFileName : file.newFileName)?.slice("a/".length) ?? "";
    const source = await read(path);
    if (source.kind !== (file.isCreate ? "missing" : "text")) return null;
    const before = source.kind === "text" ? source.text : null;
    const after = applyHunks(before ?? "", file);
    if (after === null || (file.isDelete && after !== "")) return null;
    const executable = source.kind === "text" ? source.executable : file.newMode === "100755";
    changes.push({ path, before, after: file.isDelete ? null : after, executable });
  }
  return changes;
}

export function applyHunks(text: string, file: StructuredPatch): string | null {
  const result = applyPatch(text, file, { autoConvertLineEndings: false });
  return result === false ? null : result;
}

export function changedLineCount(patch: Patch): number {
  const lines = parsePatch(patch).flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines));
  return lines.filter((line) => line.startsWith("+") || line.startsWith("-")).length;
}
