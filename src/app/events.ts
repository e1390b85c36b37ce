import type { Context, Probot } from "probot";
import type { RepositoryName } from "../adapters/github/api.ts";
import type { GitHubConnector } from "../adapters/github/connect.ts";
import { pullNumberOfBranch } from "../adapters/github/dispatch-runner.ts";
import { findForkPulls } from "../adapters/github/pull.ts";
import { pullNumberOfGateRun } from "../adapters/github/runner.ts";

export interface PullAddress extends RepositoryName {
  installationId: number;
  number: number;
}

/** Turns webhooks into "look at this pull request". Nothing else is taken from a payload. */
export function onPullActivity(
  app: Probot,
  github: GitHubConnector,
  look: (pull: PullAddress) => void,
): void {
  const lookAt = (
    context: { payload: { installation?: { id: number } }; repo(): RepositoryName },
    number: number,
  ): void => {
    const installationId = context.payload.installation?.id;
    if (installationId !== undefined) look({ ...context.repo(), installationId, number });
  };

  app.on("workflow_run.completed", async (context) => {
    for (const number of await pullsOfRun(context, github)) lookAt(context, number);
  });

  app.on(["issue_comment.created", "issue_comment.edited"], (context) => {
    const { issue, comment } = context.payload;
    if (issue.pull_request && comment.user?.type !== "Bot" && /\/lateral/i.test(comment.body)) {
      lookAt(context, issue.number);
    }
  });

  app.on(
    [
      "pull_request.synchronize",
      "pull_request.closed",
      "pull_request.reopened",
      "pull_request.ready_for_review",
    ],
    (context) => lookAt(context, context.payload.pull_request.number),
  );

  app.on("pull_request.edited", (context) => {
    if (context.payload.changes.base) lookAt(context, context.payload.pull_request.number);
  });
}

async function pullsOfRun(
  context: Context<"workflow_run.completed">,
  github: GitHubConnector,
): Promise<number[]> {
  const { workflow_run: run, repository } = context.payload;
  if (run.event === "workflow_dispatch") {
    const number = pullNumberOfGateRun(run.display_title ?? "") ?? pullNumberOfBranch(run.head_branch ?? "");
    return number === null ? [] : [number];
  }
  if (run.event !== "pull_request" && run.event !== "push") return [];
  const owner = run.head_repository?.owner?.login;
  if (run.head_repository?.id === repository.id || !owner || !run.head_branch) {
    // The list also names pull requests that this branch has open against other repositories.
    return run.pull_requests.flatMap((pull) => (pull?.base.repo.id === repository.id ? [pull.number] : []));
  }
  const head = { owner, branch: run.head_branch, repositoryId: run.head_repository.id };
  return findForkPulls(github.api(context.octokit, context.repo()), head);
}
