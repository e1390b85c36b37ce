import { unreadable } from "../../../core/change.ts";
import type { Sha } from "../../../core/history.ts";
import { memoize } from "../../../core/memo.ts";
import type { BaseMerge, RepoReader } from "../../../core/ports.ts";
import type { Tree } from "../../../core/round.ts";
import { messageOf, shortSha } from "../../../core/text.ts";
import type { Api } from "../../../platforms/github/api.ts";
import { fetchRef } from "../../../platforms/github/commits.ts";
import { compare } from "../../../platforms/github/diffs.ts";
import { gitHubReader } from "../../../platforms/github/reader.ts";
import { gitHubRemote } from "../../../platforms/github/remote.ts";
import type { Checkout } from "../../../workspace/checkout.ts";
import { mergeBaseTip } from "../../../workspace/git/merge.ts";
import { headOnTopOf, parentsOf, rebuildCommit } from "../../../workspace/git/rebuild.ts";
import type { LocalWorkspace } from "../../../workspace/workspace.ts";
import type { Log } from "../log.ts";
import type { TolerantReads } from "./tolerant-reads.ts";
import type { TestedChange } from "./trigger.ts";

/** Whether the checkout is the head, or GitHub's merge of it with the base. */
export async function holdsHead({ materials }: Checkout, head: Sha): Promise<boolean> {
  const { tip } = materials.repository;
  return tip === head || (await parentsOf(materials, tip))[1] === head;
}

/** The tree that failed, by the names that GitHub has for it. With no base to be found, it is its own base. */
export async function findTree(
  { materials }: Checkout,
  change: TestedChange,
  api: Api,
  reads: TolerantReads,
): Promise<Tree> {
  const { tip: commit, git } = materials.repository;
  const [parent] = await parentsOf(materials, commit);
  if (parent && commit !== change.head) return { commit, base: parent, merged: true };
  const { comparedWith } = change;
  const base =
    (await reads.read("where the change starts", () => compare(api, comparedWith, commit)))?.mergeBase ??
    (await git.answer(["merge-base", `refs/remotes/origin/${comparedWith}`, commit]));
  return { commit, base: base ?? commit, merged: false };
}

/** The checkout, as a round and the ledger see it: under GitHub's names, and with the history that it lacks. */
export interface Commits {
  reader: RepoReader;
  workspace: LocalWorkspace;
  /** The private commit that the command can run on; null when it cannot be had. */
  runnable(commit: Sha): Promise<Sha | null>;
  mergeBase(): Promise<BaseMerge>;
}

export function bridgeCommits(
  checkout: Checkout,
  workspace: LocalWorkspace,
  { tree, baseBranch }: { tree: Tree; baseBranch: string },
  { api, reads, log }: { api: Api; reads: TolerantReads; log: Log },
): Commits {
  const { materials, reader: here } = checkout;
  const { shell } = workspace;
  const there = gitHubReader(api);
  const privateNames = new Map([[tree.commit, checkout.head]]);
  const local = (commit: Sha): Sha => privateNames.get(commit) ?? commit;

  const runnable = memoize(async (commit: Sha) => {
    if (privateNames.has(commit)) return local(commit);
    const isHere = (await materials.store.sizes([commit])).has(commit);
    const rebuild = (): Promise<Sha> => rebuildCommit(materials, commit, gitHubRemote(api));
    const what = `the base commit ${shortSha(commit)}, which \`fetch-depth: 0\` would put in the checkout`;
    const rebuilt = isHere
      ? await rebuild().catch(
          (error: unknown) => void log.warning(`Lateral could not read ${what}. ${messageOf(error)}`),
        )
      : await reads.read(what, rebuild);
    if (rebuilt) privateNames.set(commit, rebuilt);
    return rebuilt ?? null;
  });

  async function diff(from: Sha, to: Sha): ReturnType<RepoReader["diff"]> {
    if (from === to) return [];
    if (from === tree.commit && privateNames.has(to)) return here.diff(checkout.head, local(to));
    const base = from === tree.base && to === tree.commit ? await runnable(from) : null;
    return base
      ? here.diff(base, await headOnTopOf(materials, base))
      : reads.read("what a push changed", () => there.diff(from, to));
  }

  return {
    runnable,
    reader: {
      paths: (at) => here.paths(local(at)),
      grep: (at, text) => here.grep(local(at), text),
      diff: memoize(diff),
      async read(at, path) {
        if (privateNames.has(at)) return here.read(local(at), path);
        const file = await reads.read("a file of the pull request", () => there.read(at, path));
        return file ?? unreadable("GitHub did not give it");
      },
    },
    workspace: {
      ...workspace,
      withCopy: ({ commit, changes }, use) => workspace.withCopy({ commit: local(commit), changes }, use),
      shell: shell && ((tree, ...rest) => shell({ ...tree, commit: local(tree.commit) }, ...rest)),
    },
    async mergeBase() {
      const tip = await reads.read("the base branch", () => fetchRef(api, `heads/${baseBranch}`));
      if (!tip) return { state: "unknown" };
      if ([tree.base, tree.commit].includes(tip)) return { state: "up-to-date" };
      const [mergeBase, baseTip] = [await runnable(tree.base), await runnable(tip)];
      if (!mergeBase || !baseTip) return { state: "unknown" };
      const base = { baseName: baseBranch, baseTip, mergeBase };
      const merge = await mergeBaseTip(materials.store, materials.snapshot, base);
      if (merge.state === "merged") privateNames.set(merge.commit, merge.commit);
      return merge;
    },
  };
}
