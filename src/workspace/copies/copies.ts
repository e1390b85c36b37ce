import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import type { PatchedCommit } from "../../core/ports.ts";
import type { Materials } from "../checkout.ts";
import { foldersAbove, putFile } from "../files.ts";
import { obstacleAt } from "../git/obstacles.ts";
import { findInstalled } from "../git/snapshot.ts";
import type { Listing } from "../git/store.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { ClonedFolder } from "./cloned-folder.ts";
import { type CopyFolder, writeChanges } from "./copy-folder.ts";
import type { Leftovers } from "./leftovers.ts";
import { coverUserFiles, OverlayFolder } from "./overlay-folder.ts";
import { Pool } from "./pool.ts";
import { addGitDir, writeOutTree } from "./trees.ts";

/** Without overlays, each run that goes on at once needs its own copy of the dependencies. */
const MOST_COPIES = 2;

export interface CopyOptions {
  scratch: string;
  sandbox: Sandbox | null;
  leftovers: Leftovers;
  parallel: number;
  signal: AbortSignal;
}

/** Waits for a free folder, and writes the tree into it. */
export type LendCopy = <T>(
  tree: PatchedCommit,
  use: (copy: CopyFolder, listing: Listing) => Promise<T>,
  stop?: AbortSignal,
) => Promise<T>;

export function copiesOf(
  materials: Materials,
  { scratch, sandbox, leftovers, parallel, signal }: CopyOptions,
): LendCopy {
  const { repository, store, snapshot } = materials;
  const { root, subfolder } = repository;
  const { installed } = snapshot;
  const { hidden, scrubbed } = leftovers;
  // Their folders stay, even where a commit or a patch has no file left in them.
  const fixtures = [...installed.filter((path) => !hidden.has(path)), `${subfolder}/`];

  /** The user goes on working, and an overlay would show their new files to every run. */
  async function newcomers({ entries, folders }: Listing): Promise<string[]> {
    const known = new Set([...installed, ...entries.keys(), ...folders]);
    return findInstalled(root, await store.list(snapshot.head)).filter(
      (path) => !known.has(path) && foldersAbove(path).every((folder) => folders.has(folder)),
    );
  }

  const treeAt = memoize(async (commit: Sha) => {
    const tree = await writeOutTree(materials, commit, scratch);
    const isFree = (path: string): boolean =>
      [...foldersAbove(path), path].every((at) => !tree.listing.entries.has(at));
    for (const [path, text] of scrubbed) if (isFree(path)) putFile(join(tree.folder, path), text);
    if (isFree(subfolder)) mkdirSync(join(tree.folder, subfolder), { recursive: true });
    if (sandbox?.overlays) await coverUserFiles(materials, tree, hidden, fixtures);
    return tree;
  });
  const folders = new Pool<CopyFolder>(sandbox?.overlays ? parallel : Math.min(parallel, MOST_COPIES), () => {
    const place = mkdtempSync(join(scratch, "copy-"));
    if (sandbox?.overlays) return new OverlayFolder(place, root);
    return new ClonedFolder(place, { root, installed, hidden, isMoved: sandbox === null, signal });
  });

  return ({ commit, changes }, use, stop) =>
    folders.lend(async (copy) => {
      signal.throwIfAborted();
      const tree = await treeAt(commit);
      for (const { path } of changes) {
        const obstacle = obstacleAt(path, tree.listing);
        if (obstacle !== null) throw new Error(`${path} ${obstacle}`);
      }
      signal.throwIfAborted();
      await copy.reset(tree);
      if (sandbox?.overlays) for (const path of await newcomers(tree.listing)) copy.erase(path);
      writeChanges(copy, tree, changes, fixtures);
      await addGitDir(
        materials,
        tree,
        copy.folder,
        changes,
        sandbox?.objects ?? [repository.objects, store.objects],
      );
      return use(copy, tree.listing);
    }, stop);
}
