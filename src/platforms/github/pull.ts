import { z } from "zod";
import type { Pinning, PullRequest } from "../../triage/ports.ts";
import { type Api, orNullOn } from "./api.ts";
import { fetchCommit, fetchRef } from "./commits.ts";
import { compare } from "./diffs.ts";

const pullSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullable(),
  state: z.string(),
  draft: z.boolean().optional(),
  created_at: z.string(),
  mergeable: z.boolean().nullable(),
  user: z.object({ login: z.string() }).nullable(),
  // The head repository is null once a fork has been deleted.
  head: z.object({ sha: z.string(), ref: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ ref: z.string(), repo: z.object({ id: z.number(), default_branch: z.string() }) }),
});

export type Pull = z.infer<typeof pullSchema>;

export function fetchPull(api: Api, number: number): Promise<Pull> {
  return api.get("/pulls/{pull_number}", { pull_number: number }, pullSchema);
}

export function isFork(pull: Pull): boolean {
  return pull.head.repo?.id !== pull.base.repo.id;
}

export function toPullRequest(pull: Pull): PullRequest {
  return {
    number: pull.number,
    title: pull.title,
    description: pull.body ?? "",
    open: pull.state === "open",
    draft: pull.draft ?? false,
    head: pull.head.sha,
    baseBranch: pull.base.ref,
    fromStranger: isFork(pull) || pull.user?.login === "dependabot[bot]",
  };
}

/** A `pull_request` run tests the merge with the base, although it reports the head. */
export async function pinMerge(api: Api, pull: Pull): Promise<Pinning> {
  if (pull.mergeable === false) {
    return {
      state: "impossible",
      reason: `The branch conflicts with \`${pull.base.ref}\`. Resolve that first.`,
    };
  }
  if (pull.mergeable === null) return { state: "pending" };
  const commit = await orNullOn([404], fetchRef(api, `pull/${pull.number}/merge`));
  const [base, head] = commit ? (await fetchCommit(api, commit)).parents : [];
  // For a while after a push, the ref still holds the merge of the previous head.
  if (!commit || !base || head?.sha !== pull.head.sha) return { state: "pending" };
  return { state: "pinned", tree: { commit, base: base.sha, merged: true } };
}

export async function pinHead(api: Api, pull: Pull): Promise<Pinning> {
  const comparison = await compare(api, pull.base.ref, pull.head.sha);
  return comparison
    ? { state: "pinned", tree: { commit: pull.head.sha, base: comparison.mergeBase, merged: false } }
    : { state: "impossible", reason: `GitHub cannot compare the branch with \`${pull.base.ref}\`.` };
}

/** A fork's runs name no pull request, so it is looked up by owner and branch. */
export async function findForkPulls(
  api: Api,
  head: { owner: string; branch: string; repositoryId: number },
): Promise<number[]> {
  const schema = z.array(pullSchema.pick({ number: true, head: true }));
  const pulls = await api.list("/pulls", { state: "open", head: `${head.owner}:${head.branch}` }, schema);
  return pulls.filter((pull) => pull.head.repo?.id === head.repositoryId).map(({ number }) => number);
}
