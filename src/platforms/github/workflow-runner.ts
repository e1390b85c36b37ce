import { z } from "zod";
import type { GateStatus, Trial } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import { memoize, once } from "../../core/memo.ts";
import type { CheckRunner } from "../../core/ports.ts";
import { shortHash } from "../../core/text.ts";
import { type Api, attempt, orNullOn } from "./api.ts";
import { createCommit } from "./commits.ts";
import { readWorkflowFile } from "./files.ts";
import type { Logs } from "./logs.ts";
import type { Pull } from "./pull.ts";
import { listRuns, type Run } from "./runs.ts";
import { gateKey, gateRunTitle, pullNumberOfGateRun, scratchFolder } from "./trial-names.ts";
import { clearAway, createdSince, evidenceOf, refsUnder } from "./trial-runs.ts";
import { auditGateWorkflow } from "./workflows/audit.ts";
import { gateInputs } from "./workflows/inputs.ts";

/** Runs trials in the repository's gate workflow. An instance lasts one tick, and reads each list once. */
export function workflowRunner(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
  workflow: () => Promise<string>,
): CheckRunner {
  const defaultBranch = async (): Promise<string> => (await pull()).base.repo.default_branch;
  // Outside refs/heads, so that no other workflow starts and no branch appears.
  const refPrefix = async (): Promise<string> => scratchFolder((await pull()).number);

  /** Only runs from the default branch count: on another branch, the workflow could be anything. */
  async function gateRuns(filter: Record<string, string>, most: number): Promise<Run[]> {
    const params = { event: "workflow_dispatch", branch: await defaultBranch(), ...filter };
    const runs = await orNullOn([404], listRuns(api, await workflow(), params, most));
    const { number } = await pull();
    return (runs ?? []).filter((run) => pullNumberOfGateRun(run.display_title) === number);
  }
  const runsSince = memoize((created: string) => gateRuns({ created }, 1_000));

  async function findRun(key: string, since: number): Promise<Run | undefined> {
    const runs = await runsSince(createdSince(since));
    const title = gateRunTitle((await pull()).number, key);
    return runs.find((run) => run.display_title.startsWith(title));
  }

  const listRefs = async (): Promise<Map<string, Sha>> => refsUnder(api, await refPrefix());
  let scratchRefs = once(listRefs);

  /** A patch's trial and its confirmation run on one commit. */
  async function publish({ commit, changes }: Trial): Promise<Sha> {
    const ref = `${await refPrefix()}${shortHash(JSON.stringify([commit, changes]))}`;
    const known = (await scratchRefs()).get(ref);
    if (known) return known;
    const sha = changes.length === 0 ? commit : await createCommit(api, commit, changes, "Lateral trial");
    await api.postOnce("/git/refs", { ref: `refs/${ref}`, sha }, z.unknown());
    (await scratchRefs()).set(ref, sha);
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
      attempt(async () => {
        if (await findRun(trial.key, since)) return;
        const file = await gateFile();
        const inputs = {
          key: gateKey((await pull()).number, trial.key),
          sha: await publish(trial),
          ...gateInputs("text" in file ? file.text : "", trial.checks),
        };
        const params = { workflow_id: await workflow(), ref: await defaultBranch(), inputs };
        await api.postOnce("/actions/workflows/{workflow_id}/dispatches", params, z.unknown());
      }),

    async poll(query) {
      const run = await findRun(query.key, query.since);
      return evidenceOf(api, logs, run ? [run] : [], query);
    },

    async cleanup() {
      await clearAway(api, await gateRuns({}, 100), await refPrefix());
      scratchRefs = once(listRefs);
    },
  };
}
