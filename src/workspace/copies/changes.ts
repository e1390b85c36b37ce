import { dirname, join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import { plural } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import { foldersAbove, plainFileIn, statOf } from "../files.ts";
import { changeBetween, storedVersion, versionIn } from "../git/file-change.ts";
import { obstacleAt } from "../git/obstacles.ts";
import type { Listing } from "../git/store.ts";
import { megabytes } from "../process/limits.ts";
import type { CopyFolder } from "./copy-folder.ts";

export interface ChangeOptions {
  /** Which of these paths a command in the copy would not find. An overlay needs it to see every deletion. */
  missing?: (paths: string[]) => Promise<string[]>;
  /** More than this throws, before any file is read. Both sides of a change count. */
  most?: { files: number; bytes: number };
}

/** How the files that git does not ignore differ from the listing. */
export async function changesOn(
  copy: CopyFolder,
  listing: Listing,
  { store, snapshot }: Materials,
  { missing, most }: ChangeOptions,
): Promise<FileChange[]> {
  const { entries } = listing;
  const remade = missing ? (await missing(witnessesIn(copy, listing))).map(dirname) : [];
  const written = await copy.touched();
  const nowFolders = written.flatMap(foldersAbove).filter((path) => entries.has(path));
  const touched = new Set([...written, ...nowFolders, ...remade]);
  // An overlay has one mark for a whole folder that was removed.
  const inRemoved = [...entries.keys()].filter((path) => foldersAbove(path).some((at) => touched.has(at)));
  const possible = [...touched.union(new Set(inRemoved))].filter(
    (path) => obstacleAt(path, listing) === null,
  );
  const ignored = await snapshot.ignored(possible.filter((path) => !entries.has(path)));
  const paths = possible.filter((path) => !ignored.has(path)).sort();
  const shas = paths.flatMap((path) => entries.get(path)?.sha ?? []);
  if (most) {
    if (paths.length > most.files) throw new Error(`it changed over ${plural(most.files, "file")}`);
    const before = await store.sizes(shas);
    const bytes = [
      ...shas.map((sha) => before.get(sha)),
      ...paths.map((path) => plainFileIn(copy.folder, path)?.size),
    ].reduce((all: number, size = 0) => all + size, 0);
    if (bytes > most.bytes) throw new Error(`it changed over ${megabytes(most.bytes)} of files`);
  }
  const blobs = await store.blobs(shas);
  return paths.flatMap((path) =>
    changeBetween(path, storedVersion(entries.get(path), blobs), versionIn(copy.folder, path)),
  );
}

/**
 * A folder that was removed and made again hides what it held, by an extended attribute that Node cannot read. For each
 * folder that was written to, this gives one untouched path in it, which is missing in just that case.
 */
function witnessesIn({ folder }: CopyFolder, { entries, folders }: Listing): string[] {
  const written = new Set([...folders].filter((path) => statOf(join(folder, path))?.isDirectory()));
  return [...entries.keys(), ...folders].filter(
    (path) => written.has(dirname(path)) && !statOf(join(folder, path)) && written.delete(dirname(path)),
  );
}
