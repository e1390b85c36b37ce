import type { Sha } from "../../core/history.ts";
import type { Remote } from "../../core/ports.ts";
import { listSome } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import { type Entry, MODE } from "./store.ts";

/** A shallow clone hides a commit's parents from `git log`, but the commit itself still names them. */
export async function parentsOf({ store }: Materials, commit: Sha): Promise<Sha[]> {
  const [header = ""] = (await store.reader.text(["cat-file", "commit", commit])).split("\n\n");
  return header.split("\n").flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
}

/**
 * Makes a private commit: the working tree as it would be with `commit` checked out. Whatever was generated or
 * edited since the checkout stays, so that it never counts as part of the difference between the two.
 */
export async function rebuildCommit(materials: Materials, commit: Sha, remote: Remote): Promise<Sha> {
  const { repository, store, snapshot } = materials;
  const isHere = (await store.sizes([commit])).has(commit);
  const wanted = isHere
    ? (await store.list(commit)).entries
    : new Map(
        (await remote.entries(commit)).map(({ path, mode, sha }) => [
          path,
          { name: Buffer.from(path).toString("latin1"), mode, sha },
        ]),
      );
  const tip = (await store.list(repository.tip)).entries;
  const differing = [...new Set([...tip.keys(), ...wanted.keys()])].filter(
    (path) => tip.get(path)?.sha !== wanted.get(path)?.sha || tip.get(path)?.mode !== wanted.get(path)?.mode,
  );
  const blobs = differing.flatMap((path) => {
    const entry = wanted.get(path);
    return entry && entry.mode !== MODE.submodule ? [{ path, sha: entry.sha }] : [];
  });
  const present = await store.sizes(blobs.map(({ sha }) => sha));
  const missing = new Map(blobs.filter(({ sha }) => !present.has(sha)).map(({ sha, path }) => [sha, path]));
  for await (const bytes of remote.contents(commit, missing)) missing.delete(store.put("blob", bytes));
  if (missing.size > 0) throw new Error(`${listSome([...missing.values()], 2)} could not be fetched.`);

  const stored = store.putCommit(await store.putTree(wanted.values()), [], "As stored");
  const onDisk = (await store.list(await snapshot.onDisk(stored))).entries;
  const entries = new Map<string, Entry>((await store.list(snapshot.head)).entries);
  for (const path of differing) {
    const entry = onDisk.get(path);
    if (entry) entries.set(path, entry);
    else entries.delete(path);
  }
  return snapshot.commit(await store.putTree(entries.values()), [], `The files of ${commit}`);
}

/** The working tree as a child of a rebuilt commit, which gives the two the common history that a diff needs. */
export async function headOnTopOf({ store, snapshot }: Materials, rebuilt: Sha): Promise<Sha> {
  return snapshot.commit(await store.treeOf(snapshot.head), [rebuilt], "The working tree");
}
