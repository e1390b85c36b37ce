import { z } from "zod";
import type { Api } from "./api.ts";
import { findForkPulls } from "./pull.ts";
import { pullNumberOfGateRun, pullNumberOfScratchRef } from "./trial-names.ts";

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

export type RunOrigin = z.infer<typeof runOriginSchema>;

/** The open pull requests that a run tests. Only a fork's run costs a request. */
export async function pullsOfRun(api: Api, run: RunOrigin): Promise<number[]> {
  const fork = forkOf(run);
  return fork ? findForkPulls(api, fork) : (pullsNamedBy(run) ?? []);
}

/** Null for a fork's run, which names none. */
export function pullsNamedBy(run: RunOrigin): number[] | null {
  if (run.event === "workflow_dispatch") {
    const number =
      pullNumberOfGateRun(run.display_title ?? "") ?? pullNumberOfScratchRef(run.head_branch ?? "");
    return number === null ? [] : [number];
  }
  if (!testsBranch(run)) return [];
  if (forkOf(run)) return null;
  // The list also names pull requests that this branch has open against other repositories.
  return (run.pull_requests ?? []).flatMap((pull) =>
    pull?.base.repo.id === run.repository.id ? [pull.number] : [],
  );
}

export function forkOf(run: RunOrigin): Parameters<typeof findForkPulls>[1] | null {
  const { repository, head_repository: source, head_branch: branch } = run;
  return testsBranch(run) && source?.owner && source.id !== repository.id && branch
    ? { owner: source.owner.login, branch, repositoryId: source.id }
    : null;
}

function testsBranch({ event }: RunOrigin): boolean {
  return event === "pull_request" || event === "push";
}
