import { z } from "zod";
import type { PullRequestHost } from "../../triage/ports.ts";
import { type Api, attempt, orNullOn } from "./api.ts";
import { createCommit, fetchCommit, fetchRef } from "./commits.ts";
import { isFork, type Pull, pinHead, pinMerge, toPullRequest } from "./pull.ts";

/** `ranMerged` says whether CI ran on the merge with the base branch, or on the bare head. */
export function gitHubHost(api: Api, pull: () => Promise<Pull>, ranMerged: () => boolean): PullRequestHost {
  return {
    pullRequest: async () => toPullRequest(await pull()),

    pinTree: async () => (ranMerged() ? pinMerge : pinHead)(api, await pull()),

    async mergeBase(tree) {
      const current = await pull();
      const tip = await orNullOn([404], fetchRef(api, `heads/${current.base.ref}`));
      if (tip === tree.base) return { state: "up-to-date" };
      const merge = await pinMerge(api, current);
      if (merge.state === "impossible") return { state: "conflict" };
      if (merge.state === "pinned" && merge.tree.base === tip)
        return { state: "merged", commit: merge.tree.commit };
      // GitHub makes the merge again when the head moves, but only every twelve hours when the base does.
      return tip ? { state: "moved", tip } : { state: "unknown" };
    },

    async apply(head, changes, message) {
      const current = await pull();
      if (isFork(current)) return { ok: false, reason: "Lateral cannot push to a fork. Use `git apply`." };
      // The commit would start CI with the secrets that Dependabot's own commits do not get.
      if (toPullRequest(current).fromStranger)
        return { ok: false, reason: "Lateral does not push to Dependabot's branches. Use `git apply`." };
      const ref = `heads/${current.head.ref}`;
      // The pull request shows a push later than its branch does.
      const tip = await orNullOn([404], fetchRef(api, ref));
      if (!tip) return { ok: false, reason: "The branch is gone." };
      if (tip !== head || current.head.sha !== head) {
        const commit = await fetchCommit(api, tip);
        const wasApplied = commit.parents[0]?.sha === head && commit.message.trim() === message;
        return wasApplied
          ? { ok: true }
          : { ok: false, reason: "The branch has moved since it was verified." };
      }
      return attempt(async () => {
        const sha = await createCommit(api, head, changes, message);
        await api.write("PATCH", "/git/refs/{ref}", { ref, sha, force: false }, z.unknown());
      });
    },

    quota: () => api.quota,
  };
}
