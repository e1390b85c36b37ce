import { z } from "zod";
import type { Evidence, EvidenceQuery, JobEvidence } from "../../core/evidence.ts";
import type { Sha } from "../../core/history.ts";
import type { Started } from "../../core/ports.ts";
import { SetupError } from "../../core/setup-error.ts";
import { type Api, attempt, GitHubError, orNullOn, timestampOf } from "./api.ts";
import type { Logs } from "./logs.ts";
import { hasFailed, isUnfinished, type Job, listJobs, type Run, secondsOf } from "./runs.ts";

const CLOCK_SKEW_MS = 10 * 60_000;
const refsSchema = z.array(z.object({ ref: z.string(), object: z.object({ sha: z.string() }) }));

/** The earliest `created_at` of a run that was started after a time on this machine's clock. */
export function earliestCreation(time: number): string {
  return timestampOf(time - CLOCK_SKEW_MS);
}

/** The `created` filter for such runs. */
export function createdSince(time: number): string {
  return `>=${earliestCreation(time)}`;
}

/** `prefix` ends in a slash. It and the names leave out `refs/`. */
export async function refsUnder(api: Api, prefix: string): Promise<Map<string, Sha>> {
  const refs = await api.get("/git/matching-refs/{ref}", { ref: prefix.slice(0, -1) }, refsSchema);
  const own = refs.filter(({ ref }) => ref.startsWith(`refs/${prefix}`));
  return new Map(own.map(({ ref, object }) => [ref.slice("refs/".length), object.sha]));
}

export async function clearAway(api: Api, runs: Run[], refPrefix: string): Promise<void> {
  for (const run of runs.filter(isUnfinished)) {
    await attempt(() => api.write("POST", "/actions/runs/{run_id}/cancel", { run_id: run.id }, z.unknown()));
  }
  for (const ref of (await refsUnder(api, refPrefix)).keys()) {
    await orNullOn([404, 422], api.write("DELETE", "/git/refs/{ref}", { ref }, z.unknown()));
  }
}

/** Turns a refusal to start a trial into an outcome. */
export async function starting(work: () => Promise<number[]>): Promise<Started> {
  try {
    return { ok: true, runIds: await work() };
  } catch (error) {
    if (error instanceof SetupError || (error instanceof GitHubError && error.refusal))
      return { ok: false, reason: error.message };
    throw error;
  }
}

/** What the runs of one trial show together. */
export async function evidenceOf(api: Api, logs: Logs, runs: Run[], query: EvidenceQuery): Promise<Evidence> {
  if (!runs[0]) return { state: "absent" };
  if (runs.some(isUnfinished)) return { state: "running", runIds: runs.map(({ id }) => id) };
  const evidence: JobEvidence[] = [];
  let seconds = 0;
  for (const run of runs) {
    // A person can re-run a red trial until it is lucky. Only the first attempt is evidence.
    const first = (await listJobs(api, run)).filter((job) => job.run_attempt === 1);
    const { jobs } = await logs.conclude(run, first);
    seconds += jobs.reduce((sum, job) => sum + secondsOf(job), 0);
    evidence.push(...(await evidenceFrom(run, jobs, query, logs)));
  }
  const shown = runs.find(({ conclusion }) => conclusion !== "success") ?? runs[0];
  return { state: "finished", url: shown.html_url, seconds, jobs: evidence };
}

async function evidenceFrom(run: Run, jobs: Job[], query: EvidenceQuery, logs: Logs): Promise<JobEvidence[]> {
  const failed = await logs.readFailures([jobs], query.checks, []);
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
