import type { FinishedRun } from "../core/evidence.ts";
import type { Baseline, Candidate, Target, Verdict } from "../core/round.ts";
import { clip, listSome, oneLine, shortHash, unique } from "../core/text.ts";
import { caveatsOn, objectTo, reasonAfter } from "./objections.ts";

const EXCERPT_CHARS = 2_000;

/** The first run repeats only what failed. The second confirms it, through every job that the gate has. */
export function runsEveryCheck(candidate: Candidate): boolean {
  return candidate.passes === 1;
}

/** The candidate after one more of its runs. `ciChecks` are those that ran on the change. */
export function afterRun(
  candidate: Candidate,
  run: FinishedRun,
  baseline: Baseline,
  ciChecks: string[],
): Candidate {
  const objection = objectTo(run, baseline);
  if (objection) {
    const excerpt = run.jobs.find((job) => job.result === "failed" && job.reading)?.reading?.excerpt;
    return {
      ...settle(candidate, {
        kind: objection.kind,
        reason: reasonAfter(candidate.passes, objection),
        url: run.url,
      }),
      excerpt: excerpt ? clip(excerpt, EXCERPT_CHARS) : null,
    };
  }
  const passed = new Set(run.jobs.filter((job) => job.result === "passed").map((job) => job.name));
  const notRun = runsEveryCheck(candidate) ? unique(ciChecks).filter((name) => !passed.has(name)) : [];
  const caveats = [
    ...caveatsOn(run, baseline),
    ...(notRun.length > 0 ? [`The gate did not run ${listSome(notRun, 8)}.`] : []),
  ];
  return {
    ...candidate,
    trial: null,
    passes: candidate.passes + 1,
    greenUrl: run.url,
    caveats: unique([...candidate.caveats, ...caveats]),
  };
}

/** The very failure that a patch had got past is back, so it comes and goes by itself. */
export function wavers(passes: number, run: FinishedRun, target: Target): boolean {
  const again = run.jobs.filter(({ name, result, reading }) => {
    if (result !== "failed") return false;
    if (target.failures.length === 0) return target.checks.includes(name);
    return reading?.failures.some(({ id }) => target.failures.includes(shortHash(id)));
  });
  return passes > 0 && again.length > 0;
}

export function settle(candidate: Candidate, verdict: Verdict): Candidate {
  return { ...candidate, trial: null, verdict: { ...verdict, reason: oneLine(verdict.reason, 400) } };
}
