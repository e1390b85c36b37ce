import { z } from "zod";
import type { GateStatus } from "../../core/evidence.ts";
import { memoize, once } from "../../core/memo.ts";
import type { CheckRunner } from "../../core/ports.ts";
import { unique } from "../../core/text.ts";
import { canWrite } from "./access.ts";
import { type Api, attempt } from "./api.ts";
import { createCommit } from "./commits.ts";
import { readWorkflowFile } from "./files.ts";
import type { Logs } from "./logs.ts";
import { type Pull, toPullRequest } from "./pull.ts";
import type { RunGroup } from "./run-groups.ts";
import { hasFailed, listRuns, type Run, workflowFile } from "./runs.ts";
import { scratchFolder } from "./trial-names.ts";
import { clearAway, createdSince, evidenceOf, refsUnder } from "./trial-runs.ts";
import { whyNotDispatchable } from "./workflows/dispatchable.ts";

/**
 * Runs trials in the workflows that failed, on a scratch branch each. They get the repository's secrets, so this
 * is opt-in, and only for people who could push such a branch themselves. An instance lasts one tick.
 */
export function dispatchRunner(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
  pushes: () => RunGroup[],
): CheckRunner {
  const prefix = async (): Promise<string> => scratchFolder((await pull()).number);
  const dispatched = (filter: Record<string, string>, most: number): Promise<Run[]> =>
    listRuns(api, null, { event: "workflow_dispatch", ...filter }, most);
  const runsSince = memoize((created: string) => dispatched({ created }, 1_000));

  /** A run that someone has started again may be hiding a failure, so it stays in. */
  async function workflows(): Promise<string[]> {
    const { head } = await pull();
    const runs = pushes().findLast(({ sha }) => sha === head.sha)?.runs ?? [];
    return unique(
      runs
        .filter((run) => hasFailed(run) || (run.conclusion === null && run.run_attempt > 1))
        .map(workflowFile),
    );
  }

  /** The first run of each workflow on the trial's branch. */
  async function runsOf(key: string, since: number): Promise<Run[]> {
    const branch = `${await prefix()}${key}`;
    const runs = (await runsSince(createdSince(since))).filter((run) => run.head_branch === branch);
    return [...Map.groupBy(runs, workflowFile).values()].flatMap((same) => same.slice(0, 1));
  }

  return {
    status: once(async (): Promise<GateStatus> => {
      const current = await pull();
      if (toPullRequest(current).fromStranger || !(await canWrite(api, current.user?.login ?? "ghost"))) {
        return {
          state: "unsafe",
          problems: ["It runs only pull requests from this repository by people with write access."],
        };
      }
      const problems: string[] = [];
      for (const name of await workflows()) {
        const file = await readWorkflowFile(api, name);
        const problem =
          file.kind === "text" ? whyNotDispatchable(file.text) : "cannot be read on the default branch.";
        if (problem) problems.push(`\`${name}\` ${problem}`);
      }
      return problems.length > 0 ? { state: "unsafe", problems } : { state: "ready", unsafeForStrangers: [] };
    }),

    start: ({ key, commit, changes }, since) =>
      attempt(async () => {
        const branch = `${await prefix()}${key}`;
        if (!(await refsUnder(api, `heads/${await prefix()}`)).has(`heads/${branch}`)) {
          // The marker keeps the new branch from starting the repository's push workflows too.
          const sha = await createCommit(api, commit, changes, "Lateral trial [skip ci]");
          await api.postOnce("/git/refs", { ref: `refs/heads/${branch}`, sha }, z.unknown());
        }
        const started = (await runsOf(key, since)).map(workflowFile);
        for (const workflow_id of (await workflows()).filter((name) => !started.includes(name))) {
          await api.postOnce(
            "/actions/workflows/{workflow_id}/dispatches",
            { workflow_id, ref: branch },
            z.unknown(),
          );
        }
      }),

    async poll(query) {
      const runs = await runsOf(query.key, query.since);
      const allThere = (await workflows()).every((name) => runs.some((run) => workflowFile(run) === name));
      return evidenceOf(api, logs, allThere ? runs : [], query);
    },

    async cleanup() {
      const own = await prefix();
      const runs = (await dispatched({}, 100)).filter((run) => run.head_branch?.startsWith(own));
      await clearAway(api, runs, `heads/${own}`);
    },
  };
}
