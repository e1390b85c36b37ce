import type { Probot } from "probot";
import type { RepositoryName } from "../adapters/github/api.ts";
import type { GitHubConnector } from "../adapters/github/connect.ts";
import { pullsOfRun, runOriginSchema } from "../adapters/github/pulls-of-run.ts";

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
    const run = runOriginSchema.parse(context.payload.workflow_run);
    for (const number of await pullsOfRun(github.api(context.octokit, context.repo()), run))
      lookAt(context, number);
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
