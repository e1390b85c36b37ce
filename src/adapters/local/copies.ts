import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../memo.ts";
import { type Bench, writeChanges } from "./bench.ts";
import type { Materials } from "./checkout.ts";
import { CopyBench } from "./copy-bench.ts";
import { changeBetween, storedVersion, versionIn } from "./file-change.ts";
import { foldersAbove, putFile } from "./files.ts";
import type { Leftovers } from "./leftovers.ts";
import { obstacleAt } from "./obstacles.ts";
import { coverUserFiles, OverlayBench } from "./overlay-bench.ts";
import { Pool } from "./pool.ts";
import type { Sandbox } from "./sandbox.ts";
import { addGitDir, writeOutTree } from "./trees.ts";

/** Without overlays, each run that goes on at once needs its own copy of the dependencies. */
const MOST_COPIES = 2;

export interface Job {
  commit: Sha;
  changes: FileChange[];
}

export interface CopyOptions {
  scratch: string;
  sandbox: Sandbox | null;
  leftovers: Leftovers;
  parallel: number;
  signal: AbortSignal;
}

/** Waits for a free bench, and sets the job up on it. */
export type LendCopy = <T>(job: Job, use: (bench: Bench) => Promise<T>) => Promise<T>;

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

  const treeAt = memoize(async (commit: Sha) => {
    const tree = await writeOutTree(materials, commit, scratch);
    const isFree = (path: string): boolean =>
      [...foldersAbove(path), path].every((at) => !tree.listing.entries.has(at));
    for (const [path, text] of scrubbed) if (isFree(path)) putFile(join(tree.folder, path), text);
    if (isFree(subfolder)) mkdirSync(join(tree.folder, subfolder), { recursive: true });
    if (sandbox?.overlays) await coverUserFiles(materials, tree, hidden, fixtures);
    return tree;
  });
  const benches = new Pool<Bench>(sandbox?.overlays ? parallel : Math.min(parallel, MOST_COPIES), () => {
    const place = mkdtempSync(join(scratch, "bench-"));
    if (sandbox?.overlays) return new OverlayBench(place, root);
    return new CopyBench(place, { root, installed, hidden, isMoved: sandbox === null, signal });
  });

  return ({ commit, changes }, use) =>
    benches.lend(async (bench) => {
      signal.throwIfAborted();
      const tree = await treeAt(commit);
      for (const { path } of changes) {
        const obstacle = obstacleAt(path, tree.listing);
        if (obstacle !== null) throw new Error(`${path} ${obstacle}`);
      }
      signal.throwIfAborted();
      await bench.reset(tree);
      writeChanges(bench, tree, changes, fixtures);
      await addGitDir(
        materials,
        tree,
        bench.folder,
        changes,
        sandbox?.objects ?? [repository.objects, store.objects],
      );
      return use(bench);
    });
}

/** What a run on the head has done to the files that git does not ignore. */
export async function changesOn(bench: Bench, { store, snapshot }: Materials): Promise<FileChange[]> {
  const listing = await store.list(snapshot.head);
  const touched = new Set((await bench.touched()).filter((path) => obstacleAt(path, listing) === null));
  // An overlay has one mark for a whole folder that was removed.
  const inRemoved = [...listing.entries.keys()].filter((path) =>
    foldersAbove(path).some((at) => touched.has(at)),
  );
  const paths = [
    ...touched.union(new Set(inRemoved)).difference(await snapshot.ignored([...touched])),
  ].sort();
  const blobs = await store.blobs(paths.flatMap((path) => listing.entries.get(path)?.sha ?? []));
  return paths.flatMap((path) =>
    changeBetween(path, storedVersion(listing.entries.get(path), blobs), versionIn(bench.folder, path)),
  );
}
