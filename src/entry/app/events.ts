import type { Probot } from "probot";
import { z } from "zod";
import { commitReportedOn } from "../../platforms/github/other-ci.ts";
import { forkOf, pullsNamedBy, runOriginSchema } from "../../platforms/github/pulls-of-run.ts";
import type { RepositoryAddress } from "./database/repositories.ts";
import type { Job } from "./jobs.ts";

const originSchema = z.object({
  installation: z.object({ id: z.number() }).optional(),
  repository: z.object({ id: z.number(), name: z.string(), owner: z.object({ login: z.string() }) }),
});

/** Turns webhooks into jobs, without a request to GitHub. Of a payload, only the address is kept. */
export function onEvents(probot: Probot, store: (jobs: Job[]) => Promise<void>): void {
  const storeFor = async (payload: unknown, jobs: (address: RepositoryAddress) => Job[]): Promise<void> => {
    const { installation, repository } = originSchema.parse(payload);
    if (!installation) return;
    const { id: repositoryId, name: repo, owner } = repository;
    await store(jobs({ installationId: installation.id, repositoryId, owner: owner.login, repo }));
  };
  const lookAt = (payload: unknown, numbers: number[]): Promise<void> =>
    storeFor(payload, (address) => numbers.map((number) => ({ kind: "pull", ...address, number })));

  probot.on("workflow_run.completed", ({ payload }) => {
    const run = runOriginSchema.parse(payload.workflow_run);
    const fork = forkOf(run);
    return fork
      ? storeFor(payload, (address) => [{ kind: "fork-run", ...address, fork }])
      : lookAt(payload, pullsNamedBy(run) ?? []);
  });

  probot.on(["check_run.completed", "status"], async ({ payload }) => {
    const sha = commitReportedOn(payload);
    if (sha) await storeFor(payload, (address) => [{ kind: "commit", ...address, sha }]);
  });

  probot.on(["issue_comment.created", "issue_comment.edited"], async ({ payload }) => {
    const { issue, comment } = payload;
    if (issue.pull_request && comment.user?.type !== "Bot" && /\/lateral/i.test(comment.body)) {
      await lookAt(payload, [issue.number]);
    }
  });

  probot.on(
    [
      "pull_request.synchronize",
      "pull_request.closed",
      "pull_request.reopened",
      "pull_request.ready_for_review",
    ],
    ({ payload }) => lookAt(payload, [payload.pull_request.number]),
  );

  probot.on("pull_request.edited", async ({ payload }) => {
    if (payload.changes.base) await lookAt(payload, [payload.pull_request.number]);
  });

  probot.on("installation.deleted", ({ payload }) =>
    store([{ kind: "uninstall", installationId: payload.installation.id }]),
  );

  probot.on(
    [
      "installation.created",
      "installation.unsuspend",
      "installation_repositories.added",
      "installation_repositories.removed",
    ],
    ({ payload }) => store([{ kind: "sweep-installation", installationId: payload.installation.id }]),
  );
}
