import type { GateStatus, Trial } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import { once } from "../../core/memo.ts";
import type { CheckRunner } from "../../core/ports.ts";
import { shortHash } from "../../core/text.ts";
import { type Api, isForbidden, orNullOn, PAGE_SIZE } from "./api.ts";
import { createCommit, fetchRef } from "./commits.ts";
import type { Dispatches, Wanted } from "./dispatches.ts";
import { readWorkflowFile } from "./files.ts";
import type { Logs } from "./logs.ts";
import type { Pull } from "./pull.ts";
import { listRuns } from "./runs.ts";
import { gateKey, gateRunTitle, pullNumberOfGateRun } from "./trial-names.ts";
import { evidenceOf, starting } from "./trial-runs.ts";
import { auditGateWorkflow } from "./workflows/audit.ts";
import { gateInputs } from "./workflows/inputs.ts";

/** Runs trials in the repository's gate workflow. An instance lasts one tick. */
export function workflowRunner(
  api: Api,
  logs: Logs,
  dispatches: Dispatches,
  pull: () => Promise<Pull>,
  workflow: () => Promise<string>,
): CheckRunner {
  const defaultBranch = async (): Promise<string> => (await pull()).base.repo.default_branch;

  /** Only a run from the default branch counts: on another branch, the workflow could be anything. */
  async function runOf(key: string, since: number): Promise<Wanted> {
    const [title, branch] = [gateRunTitle((await pull()).number, key), await defaultBranch()];
    return {
      key,
      since,
      workflow: await workflow(),
      matches: (run) => run.head_branch === branch && run.display_title.startsWith(title),
    };
  }

  /** A patch's trial and its confirmation run on one commit. */
  async function publish({ commit, changes }: Trial, mark: string): Promise<Sha> {
    const content = shortHash(JSON.stringify([commit, changes]));
    const sha =
      (await dispatches.commitUnder(content)) ??
      (changes.length === 0 ? commit : await createCommit(api, commit, changes, "Lateral trial"));
    await dispatches.addRef(`${content}-${mark}`, sha).catch(async (error: unknown) => {
      if (!isForbidden(error)) throw error;
      // A ref on a commit with other workflows can take the workflows permission. The gate fetches by hash anyway.
      await dispatches.addRef(mark, await fetchRef(api, `heads/${await defaultBranch()}`));
    });
    return sha;
  }

  const gateFile = once(async () => readWorkflowFile(api, await workflow()));

  return {
    status: once(async (): Promise<GateStatus> => {
      const file = await gateFile();
      if (file.kind === "missing") return { state: "missing" };
      if (file.kind === "unusable") return { state: "unsafe", problems: [file.problem] };
      const { problems, unsafeForStrangers } = auditGateWorkflow(file.text);
      return problems.length > 0 ? { state: "unsafe", problems } : { state: "ready", unsafeForStrangers };
    }),

    start: (trial, since) =>
      starting(async () =>
        dispatches.start(await runOf(trial.key, since), async (mark) => {
          const file = await gateFile();
          const inputs = {
            key: gateKey((await pull()).number, trial.key),
            sha: await publish(trial, mark),
            ...gateInputs("text" in file ? file.text : "", trial.checks),
          };
          return { ref: await defaultBranch(), inputs };
        }),
      ),

    async poll(query) {
      const run = await dispatches.find(await runOf(query.key, query.since), query.runIds);
      return evidenceOf(api, logs, run ? [run] : [], query);
    },

    async cleanup() {
      const runs = (await orNullOn([404], listRuns(api, await workflow(), {}, PAGE_SIZE))) ?? [];
      const { number } = await pull();
      await dispatches.clear(runs.filter((run) => pullNumberOfGateRun(run.display_title) === number));
    },
  };
}
