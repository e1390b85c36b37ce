import type { FileDiff } from "../core/change.ts";
import type { Check, History, PullRequest, Push } from "../core/history.ts";
import type { Tree } from "../core/ledger.ts";
import type { Source } from "../core/ports.ts";
import { failedChecks } from "../loop/pushes.ts";

const PUSHES_SHOWN = 5;

/** The facts of a dead end, from which both the briefing and the experiments start. */
export interface Dossier {
  pullRequest: PullRequest;
  tree: Tree;
  failed: Check[];
  /** Oldest first. `changes` is null for the first push known, and where GitHub no longer has the commit. */
  pushes: { push: Push; changes: FileDiff[] | null }[];
  diff: FileDiff[];
  base: History["base"];
}

export async function compileDossier(
  source: Source,
  pullRequest: PullRequest,
  history: History,
  tree: Tree,
): Promise<Dossier> {
  const diff = (await source.diff(tree.base, tree.commit)) ?? [];
  const ownPaths = new Set(diff.map(({ path }) => path));
  const known = [...history.earlier, history.head]
    .filter((push) => push.state === "red" || push.state === "green")
    .slice(-PUSHES_SHOWN);
  const pushes = await Promise.all(
    known.map(async (push, index) => {
      const previous = known[index - 1];
      const changes = previous ? await source.diff(previous.sha, push.sha) : null;
      // A rebase or a merge also brings the base branch's changes, which were not the author's attempt.
      return { push, changes: changes?.filter(({ path }) => ownPaths.has(path)) ?? null };
    }),
  );
  return { pullRequest, tree, failed: failedChecks(history.head), pushes, diff, base: history.base };
}

/** All that the failed checks printed about their failures, for looking names up in. */
export function failureText({ failed }: Dossier): string {
  return failed
    .flatMap(({ reading }) => (reading ? [reading.excerpt, ...reading.failures.map(({ id }) => id)] : []))
    .join("\n");
}
