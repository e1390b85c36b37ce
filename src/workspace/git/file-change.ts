import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { plainFileIn } from "../files.ts";
import { type Entry, MODE } from "./store.ts";

export interface Version {
  bytes: Buffer;
  executable: boolean;
}

export function storedVersion(entry: Entry | undefined, blobs: Map<string, Buffer>): Version | null {
  const bytes = entry && blobs.get(entry.sha);
  return bytes ? { bytes, executable: entry.mode === MODE.executable } : null;
}

export function versionIn(folder: string, path: string): Version | null {
  const stats = plainFileIn(folder, path);
  return stats ? { bytes: readFileSync(join(folder, path)), executable: (stats.mode & 0o100) !== 0 } : null;
}

/** Empty when the two are the same. */
export function changeBetween(path: string, before: Version | null, after: Version | null): FileChange[] {
  const last = after ?? before;
  if (
    last === null ||
    (before && after?.bytes.equals(before.bytes) && after.executable === before.executable)
  )
    return [];
  const isText = [before, after].every(
    (side) => side === null || (isUtf8(side.bytes) && !side.bytes.includes(0)),
  );
  const text = (side: Version | null): string | null =>
    side?.bytes.toString(isText ? "utf8" : "latin1") ?? null;
  const change = { path, before: text(before), after: text(after), executable: last.executable };
  return [isText ? change : { ...change, encoding: "latin1" }];
}
