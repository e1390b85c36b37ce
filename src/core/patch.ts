import { isUtf8 } from "node:buffer";
import {
  applyPatch,
  formatPatch,
  parsePatch,
  type StructuredPatch,
  type StructuredPatchHunk,
  structuredPatch,
} from "diff";
import type { FileChange, Patch, ReadFile } from "./change.ts";
import { applyBinaryPatch, binaryLineCount, binaryPatch, isBinaryPatch } from "./patch-binary.ts";

export const MAX_PATCH_CHARS = 20_000;
/** The time to find the fewest changed lines grows with the square of their number. */
const MAX_EDIT_LENGTH = 5_000;

type Texts = Pick<FileChange, "before" | "after" | "encoding">;

/**
 * Null when the result is over the size limit. It is meant to be saved as UTF-8, so a file in another
 * encoding shows only its ASCII lines, and gets git's binary format when those are not enough.
 */
export function toPatch(changes: FileChange[], maxChars: number = MAX_PATCH_CHARS): Patch | null {
  // More changed lines than this would hardly fit.
  const maxEditLength = Math.min(Math.ceil(maxChars / 10), MAX_EDIT_LENGTH);
  let patch = "";
  for (const change of changes) {
    const all = hunksBetween(change.before ?? "", change.after ?? "", maxEditLength);
    const hunks = change.encoding ? asciiHunks(all) : all;
    patch += formatFile(change, hunks ?? []);
    if (!hunks) patch += binaryPatch(change.before, change.after);
    if (patch.length > maxChars) return null;
  }
  return patch;
}

function hunksBetween(before: string, after: string, maxEditLength: number): StructuredPatchHunk[] {
  const fewest = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength });
  if (fewest) return fewest.hunks;
  const [removal] = structuredPatch("", "", before, "").hunks;
  const [addition] = structuredPatch("", "", "", after).hunks;
  const [oldLines, newLines] = [removal?.oldLines ?? 0, addition?.newLines ?? 0];
  const lines = [removal, addition].flatMap((hunk) => hunk?.lines ?? []);
  return [{ oldStart: 1, oldLines, newStart: 1, newLines, lines }];
}

/** Cuts the hunks at each line of context that is not ASCII. Null when git would need such a line. */
function asciiHunks(hunks: StructuredPatchHunk[]): StructuredPatchHunk[] | null {
  const parts: StructuredPatchHunk[] = [];
  const isChange = (line = ""): boolean => /^[+-]/.test(line);
  for (let { oldStart, newStart, lines } of hunks) {
    let part: StructuredPatchHunk | null = null;
    for (const line of lines) {
      const [inOld, inNew] = [Number(/^[ -]/.test(line)), Number(/^[ +]/.test(line))];
      if (isAscii(line)) {
        part ??= { oldStart, oldLines: 0, newStart, newLines: 0, lines: [] };
        if (part.lines.push(line) === 1) parts.push(part);
        part.oldLines += inOld;
        part.newLines += inNew;
      } else {
        // git takes a hunk with no context after it to be at the end of the file.
        if (isChange(line) || isChange(part?.lines.at(-1))) return null;
        part = null;
      }
      oldStart += inOld;
      newStart += inNew;
    }
  }
  return parts.filter(({ lines }) => lines.some(isChange));
}

export function isAscii(text: string): boolean {
  return !/\P{ASCII}/u.test(text);
}

function formatFile({ path, before, after, executable }: FileChange, hunks: StructuredPatchHunk[]): string {
  const mode = executable ? "100755" : "100644";
  return formatPatch({
    oldFileName: before === null ? "/dev/null" : `a/${path}`,
    newFileName: after === null ? "/dev/null" : `b/${path}`,
    oldHeader: undefined,
    newHeader: undefined,
    hunks,
    isGit: true,
    ...(before === null && { isCreate: true, newMode: mode }),
    ...(after === null && { isDelete: true, oldMode: mode }),
  });
}

/** The files as the patch leaves them; null when it does not apply to this tree. */
export async function resolvePatch(patch: Patch, read: ReadFile): Promise<FileChange[] | null> {
  const changes: FileChange[] = [];
  for (const section of sectionsOf(patch)) {
    for (const file of parsePatch(section)) {
      // The message above a mailed patch names no file.
      if (file.newFileName === undefined && file.hunks.length === 0 && section !== patch) continue;
      const path = (file.isDelete ? file.oldFileName : file.newFileName)?.slice("a/".length) ?? "";
      const source = await read(path);
      if (file.isBinary || source.kind !== (file.isCreate ? "missing" : "text")) return null;
      const { text = null, encoding = undefined } = source.kind === "text" ? source : {};
      const texts = isBinaryPatch(section)
        ? patchBytes(text, encoding, section)
        : patchLines(text, encoding, file);
      if (texts === null || (file.isDelete && texts.after !== "")) return null;
      const executable = source.kind === "text" ? source.executable : file.newMode === "100755";
      changes.push({ path, ...texts, ...(file.isDelete && { after: null }), executable });
    }
  }
  return changes;
}

function sectionsOf(patch: Patch): string[] {
  return patch.split(/(?<=\n)(?=diff --git )/);
}

function patchLines(before: string | null, encoding: Texts["encoding"], file: StructuredPatch): Texts | null {
  // git compares and writes the bytes of the patch, which is UTF-8 whatever the file is.
  const asSaved = (line: string): string => (encoding ? Buffer.from(line).toString(encoding) : line);
  const hunks = file.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(asSaved) }));
  const after = applyHunks(before ?? "", { ...file, hunks });
  return after === null ? null : { before, after, ...(encoding && { encoding }) };
}

function patchBytes(before: string | null, known: Texts["encoding"], section: string): Texts | null {
  const old = before === null ? null : Buffer.from(before, known);
  const bytes = applyBinaryPatch(section, old);
  if (bytes === null || bytes.includes(0)) return null;
  const encoding = known ?? (isUtf8(bytes) ? undefined : "latin1");
  return {
    before: old?.toString(encoding) ?? null,
    after: bytes.toString(encoding),
    ...(encoding && { encoding }),
  };
}

export function applyHunks(text: string, file: StructuredPatch): string | null {
  const result = applyPatch(text, file, { autoConvertLineEndings: false });
  return result === false ? null : result;
}

export function changedLineCount(patch: Patch): number {
  const counts = sectionsOf(patch).map((section) => {
    if (isBinaryPatch(section)) return binaryLineCount(section);
    const lines = parsePatch(section).flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines));
    return lines.filter((line) => line.startsWith("+") || line.startsWith("-")).length;
  });
  return counts.reduce((sum, count) => sum + count, 0);
}
