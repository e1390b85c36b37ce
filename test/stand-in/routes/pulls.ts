import { commitsBetween } from "../git/commits.ts";
import { unifiedDiff } from "../git/diff.ts";
import { paged } from "../http/paging.ts";
import { type Call, found, ok, type Route, wants } from "../http/route.ts";
import type { PullRequest } from "../state/pull-request.ts";
import { commitView } from "../views/git.ts";
import { branchPoint, pullDetailView, pullView } from "../views/pulls.ts";

export function pullOf({ repository, params }: Call): PullRequest {
  const number = Number(params.pull_number ?? params.issue_number);
  return found(repository.pulls.find((pull) => pull.number === number));
}

export const pullRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/pulls",
    needs: "pull_requests=read",
    handle(call) {
      const { repository, query } = call;
      const { state = "open", head = "", base, sort = "created", direction } = Object.fromEntries(query);
      const pulls = repository.pulls
        .filter((pull) => state === "all" || pull.state === state)
        // GitHub silently ignores a head that lacks its owner.
        .filter((pull) => !head.includes(":") || head === `${pull.headRepository.owner}:${pull.branch}`)
        .filter(() => !base || base === repository.defaultBranch);
      if (sort === "updated") pulls.sort((left, right) => left.updatedAt.localeCompare(right.updatedAt));
      if (direction ? direction === "desc" : sort === "created") pulls.reverse();
      return paged(call, pulls, (page) => page.map(pullView));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/pulls/{pull_number}",
    needs: "pull_requests=read; contents=read",
    async handle(call) {
      const pull = pullOf(call);
      if (wants(call, "diff"))
        return ok(await unifiedDiff(call.repository.git, branchPoint(pull), pull.head));
      const view = await pullDetailView(pull);
      await pull.publishMerge();
      return ok(view);
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/pulls/{pull_number}/commits",
    needs: "pull_requests=read",
    handle(call) {
      const { repository, base, head } = pullOf(call);
      const commits = commitsBetween(repository.git.objects, base, head);
      return paged(call, commits, (page) => page.map((sha) => commitView(repository, sha)));
    },
  },
];
