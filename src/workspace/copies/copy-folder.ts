import { rmSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { foldersAbove, putFile, statOf } from "../files.ts";
import type { Mount } from "../sandbox/overlays.ts";
import type { WrittenTree } from "./trees.ts";

/** A place for one run at a time. */
export interface CopyFolder {
  /** Whatever is written here is part of the copy. */
  readonly folder: string;
  /** Makes the copy pristine: the tree, the installed files, and nothing from an earlier run. */
  reset(tree: WrittenTree): Promise<void>;
  /** Takes a file or folder out of the copy. */
  erase(path: string): void;
  /** The files that may have been written or removed since the reset. */
  touched(): Promise<string[]>;
  /** Shows the copy at a path in the sandbox. */
  mountAt(path: string): Mount;
}

export function writeChanges(
  copy: CopyFolder,
  tree: WrittenTree,
  changes: FileChange[],
  fixtures: string[],
): void {
  const deleted = new Set(changes.filter(({ after }) => after === null).map(({ path }) => path));
  const written = changes.filter(({ after }) => after !== null);
  const kept =
    deleted.size === 0
      ? []
      : [...tree.listing.entries.keys(), ...fixtures].filter((path) => !deleted.has(path));
  const erased = new Set(withEmptiedFolders([...deleted], [...kept, ...written.map(({ path }) => path)]));
  // A link would lead out of the copy, and an overlay marks a deleted file with one of its own.
  function clearWayTo(path: string): string {
    for (const folder of foldersAbove(path).map((at) => join(copy.folder, at)))
      if (statOf(folder)?.isDirectory() === false) rmSync(folder);
    return path;
  }
  for (const path of erased) copy.erase(clearWayTo(path));
  for (const { path, after, executable, encoding } of written) {
    putFile(join(copy.folder, clearWayTo(path)), Buffer.from(after ?? "", encoding ?? "utf8"), executable);
  }
}

/** Git leaves no empty folder behind, so a file stands for the highest folder that holds nothing else. */
export function withEmptiedFolders(gone: string[], kept: string[]): string[] {
  const needed = new Set(kept.flatMap(foldersAbove));
  return [...new Set(gone.map((path) => foldersAbove(path).find((folder) => !needed.has(folder)) ?? path))];
}
