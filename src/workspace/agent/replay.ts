import type { WorkTree } from "../../core/agent.ts";
import type { FileChange } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine, unique } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import { changeBetween, storedVersion } from "../git/file-change.ts";
import { isFile, MODE } from "../git/store.ts";
import { isByProduct, seeTree } from "./work-tree.ts";

/** Makes a private commit of an earlier working tree. `contentOf` gives the files that were kept of it. */
export async function replay(
  { repository, store, snapshot }: Materials,
  tree: WorkTree,
  contentOf: (id: string) => Buffer | null,
  parents: Sha[] = [],
): Promise<Sha> {
  const gone = (what: string): SetupError =>
    new SetupError(`the tree that failed cannot be rebuilt, since ${what}. Compare with a commit instead.`);
  if (tree.head === null || (await store.sizes([tree.head])).size === 0) throw gone("its commit is gone");
  const [then, now, tip, seen] = await Promise.all([
    snapshot.onDisk(tree.head).then(store.list),
    store.list(snapshot.head),
    store.list(repository.tip),
    seeTree(repository.root),
  ]);
  const entries = new Map(then.entries);
  for (const [path, entry] of now.entries)
    if (isByProduct(path) && !tip.entries.has(path)) entries.set(path, entry);
  for (const { path, id, executable } of tree.files) {
    const bytes = id && contentOf(id);
    const isAsNow = seen.tree.files.some((file) => file.path === path && file.id === id);
    if (id !== null && !bytes && !isAsNow) throw gone(`'${oneLine(path, 100)}' was too large to keep`);
    const mode = executable ? MODE.executable : MODE.file;
    const entry = bytes
      ? { name: Buffer.from(path).toString("latin1"), mode, sha: store.put("blob", bytes) }
      : id && now.entries.get(path);
    if (entry) entries.set(path, entry);
    else entries.delete(path);
  }
  return snapshot.commit(
    await store.putTree(entries.values()),
    [...parents, tree.head],
    "An earlier attempt",
  );
}

/** The patch that leads from one commit to another. */
export async function changesBetween(
  { store, snapshot }: Materials,
  from: Sha,
  to: Sha,
): Promise<FileChange[]> {
  const [{ entries: then }, { entries: now }] = await Promise.all([
    snapshot.onDisk(from).then(store.list),
    store.list(to),
  ]);
  const differing = unique([...then.keys(), ...now.keys()])
    .map((path) => ({ path, before: then.get(path), after: now.get(path) }))
    .filter(({ before, after }) => before?.sha !== after?.sha || before?.mode !== after?.mode);
  const special = differing.find(({ before, after }) => [before, after].some((one) => one && !isFile(one)));
  if (special) {
    const path = oneLine(special.path, 100);
    throw new SetupError(`'${path}' is a link or a submodule, and the gate cannot judge a change to one.`);
  }
  const blobs = await store.blobs(
    differing.flatMap(({ before, after }) => [before?.sha ?? [], after?.sha ?? []].flat()),
  );
  return differing.flatMap(({ path, before, after }) =>
    changeBetween(path, storedVersion(before, blobs), storedVersion(after, blobs)),
  );
}
