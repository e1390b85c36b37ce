import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Sha } from "../../core/history.ts";
import { SetupError } from "../../core/setup-error.ts";
import { unique } from "../../core/text.ts";
import { remove } from "../scratch.ts";
import { complaint, records } from "./git.ts";
import type { Base } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";
import { AUTHOR, type Store } from "./store.ts";

export type Merge =
  | { state: "up-to-date" }
  | { state: "conflict"; commits: number; paths: string[] }
  | { state: "merged"; commits: number; commit: Sha };

/** Merges the base's tip into the snapshot. Git writes as it merges, so it gets its own copy of the three trees. */
export async function mergeBaseTip(
  store: Store,
  snapshot: Snapshot,
  { baseName, baseTip, mergeBase }: Base,
): Promise<Merge> {
  if (baseTip === mergeBase) return { state: "up-to-date" };
  const commits = Number(
    await store.reader.text(["rev-list", "--count", `${snapshot.head}..${baseTip}`, "--"]),
  );
  const treeOf = async (commit: Sha): Promise<Sha> => store.treeOf(await snapshot.onDisk(commit));
  const trees = await Promise.all([treeOf(mergeBase), treeOf(snapshot.head), treeOf(baseTip)]);
  const pack = ["pack-objects", "-q", "--revs", "--window=0", join(store.objects, "pack/pack")];
  await store.reader.bytes(pack, `${trees.join("\n")}\n`);
  const fork = store.putCommit(trees[0], [], "Fork");
  const ours = store.putCommit(trees[1], [fork], "Ours");
  const theirs = store.putCommit(trees[2], [fork], "Theirs");

  const folder = mkdtempSync(join(store.scratch, "merge-"));
  const git = store.writer.with({ cwd: folder, env: { GIT_WORK_TREE: folder } });
  try {
    await git.bytes(["checkout", "-q", "-f", "--detach", ours]);
    const identity = ["-c", `user.name=${AUTHOR.name}`, "-c", `user.email=${AUTHOR.email}`];
    const { ok, stderr } = await git.attempt([...identity, "merge", "-q", "--no-commit", "--no-ff", theirs]);
    if (ok) {
      const commit = snapshot.commit(
        await git.text(["write-tree"]),
        [snapshot.head, baseTip],
        `Merge ${baseName}`,
      );
      return { state: "merged", commits, commit };
    }
    const unmerged = records(await git.bytes(["ls-files", "-z", "--unmerged"]));
    if (unmerged.length === 0)
      throw new SetupError(`git cannot merge '${baseName}': ${complaint(stderr)}. Try the merge by hand.`);
    return {
      state: "conflict",
      commits,
      paths: unique(unmerged.map((line) => line.slice(line.indexOf("\t") + 1))),
    };
  } finally {
    await remove(folder);
  }
}
