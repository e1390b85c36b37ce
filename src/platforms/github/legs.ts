import { familyOf } from "../../core/jobs.ts";
import { hasFailed, isUnfinished, type Job } from "./runs.ts";

/** What a running job knows of itself. GitHub does not tell it its display name. */
export interface JobIdentity {
  /** Its key under `jobs:`. */
  key: string;
  runner: string | undefined;
}

export function findOwnJob(jobs: Job[], { key, runner }: JobIdentity): Job | null {
  const running = jobs.filter(({ status }) => status === "in_progress");
  const onRunner = running.filter(({ runner_name }) => runner && runner_name === runner);
  const [job, rival] = onRunner.length > 0 ? onRunner : running.filter(({ name }) => familyOf(name) === key);
  return job && !rival ? job : null;
}

/**
 * The leg of the same matrix that failed first and has reached the step that `own` is in. A leg yields only to an
 * earlier one, so however stale the list is, some leg goes on.
 */
export function earlierLeg(jobs: Job[], own: Job): Job | null {
  const at = own.steps?.findIndex(({ status }) => status === "in_progress") ?? -1;
  const ownTurn = turnOf(own);
  if (at < 0 || ownTurn === null) return null;
  const stepsOf = ({ steps = [] }: Job): string =>
    JSON.stringify(steps.slice(0, at + 1).map(({ name }) => name));
  const earlier = jobs.filter((job) => {
    const step = job.steps?.[at];
    // In a re-run, a finished job may have been carried over from an earlier attempt.
    const gotThere =
      step?.status === "in_progress" || (step?.conclusion === "success" && own.run_attempt === 1);
    const isLeg = familyOf(job.name) === familyOf(own.name) || stepsOf(job) === stepsOf(own);
    return isLeg && gotThere && (turnOf(job) ?? ownTurn) < ownTurn;
  });
  return earlier.sort((a, b) => ((turnOf(a) ?? "") < (turnOf(b) ?? "") ? -1 : 1))[0] ?? null;
}

/** When this attempt of the run began, as far as its jobs show; null when they do not. */
export function attemptStart(jobs: Job[], attempt: number): number | null {
  const own = attempt === 1 ? jobs : jobs.filter(isUnfinished);
  return own.length > 0 ? Math.min(...own.map(({ created_at }) => Date.parse(created_at))) : null;
}

/** The jobs of another run that speak for the job with this name. `fail-fast` may have cancelled that very leg. */
export function counterparts(jobs: Job[], name: string): Job[] {
  const same = jobs.filter((job) => job.name === name);
  if (same.some((job) => hasFailed(job) || job.conclusion === "success")) return same;
  const family = jobs.filter((job) => familyOf(job.name) === familyOf(name));
  // Legs with names of their own can be told only by the one having been cancelled when the other failed.
  const isCutShort = same.some(({ conclusion }) => conclusion === "cancelled");
  return family.length > same.length || !isCutShort ? family : jobs.filter(hasFailed);
}

function turnOf({ id, steps }: Job): string | null {
  const failedAt = steps?.find(({ conclusion }) => conclusion === "failure")?.completed_at;
  return failedAt ? `${Date.parse(failedAt)} ${String(id).padStart(20, "0")}` : null;
}
