import type { Candidate, Steadiness, Target } from "../core/round.ts";
import { extraRuns } from "./split.ts";

/**
 * How often the failure must be seen without a patch, by the checks themselves and then by the controls. After its
 * first failure, a test that passes with chance p fails three more times and then lets a useless patch pass twice
 * with chance (1 - p)^3 * p^2, which is at most 3.5%. With one red fewer it would be 6.3%.
 */
export const REDS_NEEDED = 4;
const FALSE_PASS_RISK = 0.05;
/** A few runs say little about a pass rate, so it is never taken to be less than a coin's. */
const LOWEST_PASS_RATE = 0.5;

export function isIntermittent(target: Target, { other, wavered }: Steadiness): boolean {
  return other > 0 || wavered || target.failures.some((hash) => target.flakes.includes(hash));
}

/** A trial and its confirmation; for an intermittent failure, enough straight passes that luck is unlikely. */
export function passesNeeded(target: Target, steadiness: Steadiness, candidates: number): number {
  const passRate = Math.max(LOWEST_PASS_RATE, steadiness.other / (steadiness.red + steadiness.other + 1));
  let passes = 2;
  while (isIntermittent(target, steadiness) && candidates * passRate ** passes >= FALSE_PASS_RISK)
    passes += 1;
  return passes;
}

export interface RunPlan {
  launch: Candidate[];
  /** They could not finish within the runs that are left. */
  giveUp: Candidate[];
}

/** Spends the runs that are left on patches that can still finish, those furthest on first. `pending` is ranked. */
export function planRuns(pending: Candidate[], needed: number, runsLeft: number): RunPlan {
  const owed = (one: Candidate): number =>
    Math.max(0, needed + extraRuns(one) - one.passes - (one.trial ? 1 : 0));
  // Most first runs fail, so runs are set aside only for a patch that has passed one.
  let free = pending.reduce((left, one) => (one.trial && one.passes > 0 ? left - owed(one) : left), runsLeft);
  const idle = pending.filter((one) => !one.trial && owed(one) > 0).sort((a, b) => b.passes - a.passes);
  const launch: Candidate[] = [];
  for (const candidate of idle) {
    if (owed(candidate) > free) continue;
    launch.push(candidate);
    free -= candidate.passes > 0 ? owed(candidate) : 1;
  }
  // While anything runs, its failure may yet free runs for the others.
  const busy = launch.length > 0 || pending.some(({ trial }) => trial !== null);
  return { launch, giveUp: busy ? [] : idle };
}
