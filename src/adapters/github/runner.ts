import { z } from "zod";
import type { Evidence, EvidenceQuery, GateStatus, JobEvidence, Trial } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import type { Runner } from "../../core/ports.ts";
import { shortHash } from "../../core/text.ts";
import { auditGateWorkflow } from "../../gate/workflow-audit.ts";
import { memoize, once } from "../memo.ts";
import { type Api, attempt, orNullOn } from "./api.ts";
import { createCommit } from "./commits.ts";
import { readSettingsFile } from "./files.ts";
import type { Logs } from "./logs.ts";
import type { Pull } from "./pull.ts";
import { hasFailed, isUnfinished, type Job, listJobs, listRuns, type Run } from "./runs.ts";

const MAX_WORKFLOW_BYTES = 500_000;
const CLOCK_SKEW_MS = 10 * 60_000;
const refsSchema = z.array(z.object({ ref: z.string(), object: z.object({ sha: z.string() }) }));

/** The pull request that a run of the gate workflow belongs to, read from its title. */
export function pullNumberOfGateRun(title: string): number | null {
  const [, number] = /^lateral pr(\d+)-/.exec(title) ?? [];
  return number ? Number(number) : null;
}

/** Runs trials in the repository's gate workflow. An instance lasts one tick, and reads each list once. */
export function ciRunner(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
  workflow: () => Promise<string>,
): Runner {
  const defaultBranch = async (): Promise<string> => (await pull()).base.repo.default_branch;
  const keyPrefix = async (): Promise<string> => `pr${(await pull()).number}-`;
  // Outside refs/heads, so that no other workflow starts and no branch appears.
  const refPrefix = async (): Promise<string> => `lateral/pr-${(await pull()).number}/`;

  /** Only runs from the default branch count: on another branch, the workflow could be anything. */
  async function gateRuns(filter: Record<string, string>, most: number): Promise<Run[]> {
    const params = { event: "workflow_dispatch", branch: await defaultBranch(), ...filter };
    const runs = await orNullOn([404], listRuns(api, await workflow(), params, most));
    const prefix = `lateral ${await keyPrefix()}`;
    return (runs ?? []).filter((run) => run.display_title.startsWith(prefix));
  }
  const runsSince = memoize((time: string) => gateRuns({ created: `>=${time}` }, 1_000));

  async function findRun(key: string, since: number): Promise<Run | undefined> {
    const runs = await runsSince(new Date(since - CLOCK_SKEW_MS).toISOString().replace(/\.\d+Z$/, "Z"));
    const title = `lateral ${await keyPrefix()}${key} `;
    return runs.find((run) => run.display_title.startsWith(title));
  }

  async function listRefs(): Promise<Map<string, Sha>> {
    const prefix = await refPrefix();
    const refs = await api.get("/git/matching-refs/{ref}", { ref: prefix.slice(0, -1) }, refsSchema);
    const own = refs.filter(({ ref }) => ref.startsWith(`refs/${prefix}`));
    return new Map(own.map(({ ref, object }) => [ref.slice("refs/".length), object.sha]));
  }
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

  return {
    status: once(async (): Promise<GateStatus> => {
      const file = await readSettingsFile(api, `.github/workflows/${await workflow()}`, MAX_WORKFLOW_BYTES);
      if (file.kind === "missing") return { state: "missing" };
      if (file.kind === "unusable") return { state: "unsafe", problems: [file.problem] };
      const { problems, unsafeForStrangers } = auditGateWorkflow(file.text);
      return problems.length > 0 ? { state: "unsafe", problems } : { state: "ready", unsafeForStrangers };
    }),

    start: (trial, since) =>
      attempt(async () => {
        if (await findRun(trial.key, since)) return;
        const inputs = {
          key: `${await keyPrefix()}${trial.key}`,
          sha: await publish(trial),
          checks: trial.checks === null ? "" : JSON.stringify(trial.checks),
        };
        const params = { workflow_id: await workflow(), ref: await defaultBranch(), inputs };
        await api.postOnce("/actions/workflows/{workflow_id}/dispatches", params, z.unknown());
      }),

    async poll(query): Promise<Evidence> {
      const run = await findRun(query.key, query.since);
      if (!run) return { state: "absent" };
      if (isUnfinished(run)) return { state: "running" };
      // A person can re-run a red trial until it is lucky. Only the first attempt is evidence.
      const jobs = (await listJobs(api, run)).filter((job) => job.run_attempt === 1);
      const seconds = jobs.reduce((sum, job) => sum + secondsOf(job), 0);
      return {
        state: "finished",
        url: run.html_url,
        seconds,
        jobs: await evidenceFrom(run, jobs, query, logs),
      };
    },

    async cleanup() {
      for (const run of (await gateRuns({}, 100)).filter(isUnfinished)) {
        await attempt(() =>
          api.write("POST", "/actions/runs/{run_id}/cancel", { run_id: run.id }, z.unknown()),
        );
      }
      for (const ref of (await listRefs()).keys()) {
        await orNullOn([404, 422], api.write("DELETE", "/git/refs/{ref}", { ref }, z.unknown()));
      }
      scratchRefs = once(listRefs);
    },
  };
}

async function evidenceFrom(run: Run, jobs: Job[], query: EvidenceQuery, logs: Logs): Promise<JobEvidence[]> {
  const failed = await logs.readFailures([jobs], query.checks);
  const others = await Promise.all(
    jobs
      .filter((job) => !hasFailed(job))
      .map(async (job): Promise<JobEvidence> => {
        const result =
          job.conclusion === "success" ? "passed" : job.conclusion === "skipped" ? "skipped" : "cancelled";
        const matters = result === "passed" && failed.length === 0 && query.checks.includes(job.name);
        return { name: job.name, result, reading: matters ? await logs.read(job, query.tests) : null };
      }),
  );
  // A run can be stopped before some of its jobs exist. What is left of it must not read as a pass.
  const stopped = failed.length === 0 && run.conclusion !== "success" && run.conclusion !== "skipped";
  return [
    ...failed.map(({ job, reading }): JobEvidence => ({ name: job.name, result: "failed", reading })),
    ...others,
    ...(stopped ? [{ name: "the run", result: "cancelled" as const, reading: null }] : []),
  ];
}

function secondsOf({ started_at, completed_at }: Job): number {
  const seconds = (Date.parse(completed_at ?? "") - Date.parse(started_at ?? "")) / 1_000;
  return seconds > 0 ? Math.ceil(seconds) : 0;
}
