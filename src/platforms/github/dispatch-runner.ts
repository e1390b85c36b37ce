import { z } from "zod";
import type { GateStatus, Trial } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import { once } from "../../core/memo.ts";
import type { CheckRunner } from "../../core/ports.ts";
import { SetupError } from "../../core/setup-error.ts";
import { unique } from "../../core/text.ts";
import { canWrite } from "./access.ts";
import { type Api, isForbidden, PAGE_SIZE } from "./api.ts";
import { createCommit } from "./commits.ts";
import type { Dispatches, Wanted } from "./dispatches.ts";
import { readWorkflowFile } from "./files.ts";
import type { Logs } from "./logs.ts";
import { type Pull, toPullRequest } from "./pull.ts";
import { listRuns, type Run, workflowFile } from "./runs.ts";
import { scratchFolder } from "./trial-names.ts";
import { clearAway, evidenceOf, refsUnder, starting } from "./trial-runs.ts";
import { whyNotDispatchable } from "./workflows/dispatchable.ts";

const NEEDS_WORKFLOWS =
  "GitHub wants the workflows permission for a branch on this commit. Update the branch from its base, or use the gate workflow in place of `gate: dispatch`.";
const NOTHING_TO_RUN = "No workflow of GitHub Actions has failed, so `gate: dispatch` has none to run.";

/**
 * Runs trials in the workflows that failed, on a scratch branch each. They get the repository's secrets, so this
 * is opt-in, and only for people who could push such a branch themselves. An instance lasts one tick.
 */
export function dispatchRunner(
  api: Api,
  logs: Logs,
  dispatches: Dispatches,
  pull: () => Promise<Pull>,
  failing: () => Run[],
): CheckRunner {
  const prefix = async (): Promise<string> => scratchFolder((await pull()).number);
  const workflows = (): string[] => unique(failing().map(workflowFile));

  /** A run of each workflow on the trial's branch. */
  async function runsOf(key: string, since: number): Promise<Wanted[]> {
    const branch = `${await prefix()}${key}`;
    return workflows().map((workflow) => ({
      key,
      since,
      workflow,
      matches: (run) => run.head_branch === branch,
    }));
  }

  async function publish({ commit, changes }: Trial, branch: string): Promise<Sha> {
    const known = (await refsUnder(api, `heads/${await prefix()}`)).get(`heads/${branch}`);
    if (known) return known;
    // The marker keeps the new branch from starting the repository's push workflows too.
    const sha = await createCommit(api, commit, changes, "Lateral trial [skip ci]");
    await api
      .postOnce("/git/refs", { ref: `refs/heads/${branch}`, sha }, z.unknown())
      .catch((error: unknown) => {
        // The commit has just shown that the token may write contents.
        throw isForbidden(error) ? new SetupError(NEEDS_WORKFLOWS) : error;
      });
    return sha;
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
      for (const name of workflows()) {
        const file = await readWorkflowFile(api, name);
        const problem =
          file.kind === "text" ? whyNotDispatchable(file.text) : "cannot be read on the default branch.";
        if (problem) problems.push(`\`${name}\` ${problem}`);
      }
      return problems.length > 0 ? { state: "unsafe", problems } : { state: "ready", unsafeForStrangers: [] };
    }),

    start: (trial, since) =>
      starting(async () => {
        if (workflows().length === 0) throw new SetupError(NOTHING_TO_RUN);
        const branch = `${await prefix()}${trial.key}`;
        const runIds: number[] = [];
        for (const wanted of await runsOf(trial.key, since)) {
          const started = await dispatches.start(wanted, async (mark) => {
            await dispatches.addRef(mark, await publish(trial, branch));
            return { ref: branch };
          });
          runIds.push(...started);
        }
        return runIds;
      }),

    async poll(query) {
      const wanted = await runsOf(query.key, query.since);
      const runs = await Promise.all(wanted.map((one) => dispatches.find(one, query.runIds)));
      return evidenceOf(api, logs, runs.every((run) => run !== undefined) ? runs : [], query);
    },

    async cleanup() {
      const own = await prefix();
      const runs = await listRuns(api, null, { event: "workflow_dispatch" }, PAGE_SIZE);
      await dispatches.clear(runs.filter((run) => run.head_branch?.startsWith(own)));
      await clearAway(api, [], `heads/${own}`);
    },
  };
}
