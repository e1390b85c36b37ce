import { setMaxListeners } from "node:events";
import type { Sha } from "../core/history.ts";
import { once } from "../core/memo.ts";
import type { RepoReader } from "../core/ports.ts";
import { changesFromPatch, type PatchResult } from "./git/apply-patch.ts";
import { type Merge, mergeBaseTip } from "./git/merge.ts";
import { localReader } from "./git/reader.ts";
import { findBase, findRepository, type Repository, readIntent } from "./git/repository.ts";
import { type Snapshot, takeSnapshot } from "./git/snapshot.ts";
import { Store } from "./git/store.ts";
import { makeScratch, removeSoon } from "./scratch.ts";

/** What the workshop makes its copies from. */
export interface Materials {
  repository: Repository;
  store: Store;
  snapshot: Snapshot;
}

export interface Checkout {
  root: string;
  /** Where in the repository the user is; empty at the root. */
  subfolder: string;
  /** The working tree as a private commit, or the branch's own last commit if that is the same. */
  head: Sha;
  baseName: string;
  mergeBase: Sha;
  baseTip: Sha;
  title: string;
  description: string;
  reader: RepoReader;
  materials: Materials;
  mergeBaseTip(): Promise<Merge>;
  changesFromPatch(patch: Uint8Array): Promise<PatchResult>;
  close(): Promise<void>;
}

/** Takes the working tree as a pull request. Nothing is ever written in the user's repository. */
export async function openCheckout(options: { cwd: string; base?: string }): Promise<Checkout> {
  const repository = await findRepository(options.cwd);
  const { root, subfolder } = repository;
  const base = await findBase(repository, options.base);
  const scratch = await makeScratch(root);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const close = (): Promise<void> => {
    closing.abort();
    return removeSoon(scratch);
  };
  try {
    const store = new Store(repository, scratch, closing.signal);
    const [snapshot, intent] = await Promise.all([
      takeSnapshot(repository, store),
      readIntent(repository, base.mergeBase),
    ]);
    return {
      root,
      subfolder,
      head: snapshot.head,
      ...base,
      ...intent,
      reader: localReader(store, snapshot),
      materials: { repository, store, snapshot },
      mergeBaseTip: once(() => mergeBaseTip(store, snapshot, base)),
      changesFromPatch: (patch) => changesFromPatch(store, snapshot, subfolder, patch),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
