import { z } from "zod";
import type { Api } from "./api.ts";
import { pullNumberOfBranch } from "./dispatch-runner.ts";
import { findForkPulls } from "./pull.ts";
import { pullNumberOfGateRun } from "./runner.ts";

/** What says where a run came from, in an event's payload and in a list of runs alike. */
export const runOriginSchema = z.object({
  event: z.string(),
  display_title: z.string().nullish(),
  head_branch: z.string().nullable(),
  repository: z.object({ id: z.number() }),
  head_repository: z.object({ id: z.number(), owner: z.object({ login: z.string() }).nullable() }).nullish(),
  pull_requests: z
    .array(
      z.object({ number: z.number(), base: z.object({ repo: z.object({ id: z.number() }) }) }).nullable(),
    )
    .nullable(),
});

/** The open pull requests that a run tests. Only a fork's run costs a request. */
export async function pullsOfRun(api: Api, run: z.infer<typeof runOriginSchema>): Promise<number[]> {
  const { event, repository, head_repository: source, head_branch: branch } = run;
  if (event === "workflow_dispatch") {
    const number = pullNumberOfGateRun(run.display_title ?? "") ?? pullNumberOfBranch(branch ?? "");
    return number === null ? [] : [number];
  }
  if (event !== "pull_request" && event !== "push") return [];
  if (source?.owner && source.id !== repository.id && branch) {
    return findForkPulls(api, { owner: source.owner.login, branch, repositoryId: source.id });
  }
  // The list also names pull requests that this branch has open against other repositories.
  return (run.pull_requests ?? []).flatMap((pull) =>
    pull?.base.repo.id === repository.id ? [pull.number] : [],
  );
}
