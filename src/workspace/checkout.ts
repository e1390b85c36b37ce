import { setMaxListeners } from "node:events";
import type { Sha } from "../core/history.ts";
import { once } from "../core/memo.ts";
import type { RepoReader } from "../core/ports.ts";
import type { Task } from "../core/task.ts";
import { changesFromPatch, type PatchResult } from "./git/apply-patch.ts";
import { ciTarget } from "./git/ci-base.ts";
import { gitHasEnded } from "./git/git.ts";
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

export interface Checkout extends Pick<Task, "title" | "description" | "commits"> {
  root: string;
  /** Where in the repository the user is; empty at the root. */
  subfolder: string;
  /** The working tree as a private commit, or the branch's own last commit if that is the same. */
  head: Sha;
  baseName: string;
  mergeBase: Sha;
  baseTip: Sha;
  baseWarning?: string;
  reader: RepoReader;
  materials: Materials;
  mergeBaseTip(): Promise<Merge>;
  changesFromPatch(patch: Uint8Array): Promise<PatchResult>;
  close(): Promise<void>;
}

export interface CheckoutOptions {
  cwd: string;
  base?: string;
  anyBase?: boolean;
  /** Ends all work on the checkout, which then rejects with its reason. */
  signal?: AbortSignal;
}

/** Takes the working tree as a pull request. Nothing is ever written in the user's repository. */
export async function openCheckout(options: CheckoutOptions): Promise<Checkout> {
  const closing = new AbortController();
  const signal = AbortSignal.any([closing.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  let scratch: string | undefined;
  async function close(): Promise<void> {
    closing.abort(new Error("the run was stopped"));
    await gitHasEnded(signal);
    if (scratch !== undefined) await removeSoon(scratch);
  }
  try {
    const repository = await findRepository(options.cwd, signal);
    const { root, subfolder } = repository;
    const target = ciTarget(process.env) ?? (options.anyBase ? { branch: undefined, commits: [] } : null);
    const base = await findBase(repository, options.base, target);
    scratch = await makeScratch(root);
    const store = new Store(repository, scratch, signal);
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
