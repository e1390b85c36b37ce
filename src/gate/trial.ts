import type { FinishedRun, JobEvidence } from "../core/evidence.ts";
import type { Baseline, Candidate, Target, Verdict } from "../core/ledger.ts";
import { clip, listSome, oneLine, unique } from "../core/text.ts";

const EXCERPT_CHARS = 2_000;
const FALSE_PASS_RISK = 0.05;
/** A known flake's true pass rate is unknown, so it is taken to be a coin. */
const FLAKE_PASS_RATE = 0.5;

type Objection = Omit<Verdict, "url">;

export interface TrialContext {
  baseline: Baseline;
  passesNeeded: number;
  /** Every check that ran on the pull request, so that those the gate lacks can be named. */
  ciChecks: string[];
}

/** A trial and its confirmation; for an intermittent failure, enough passes that luck is unlikely. */
export function passesNeeded(target: Target, candidates: number): number {
  const intermittent = target.failures.some((hash) => target.flakes.includes(hash));
  let passes = 2;
  while (intermittent && candidates * FLAKE_PASS_RATE ** passes >= FALSE_PASS_RISK) passes += 1;
  return passes;
}

/** The first run repeats only what failed. The second confirms it, through every job that the gate has. */
export function runsEveryCheck(candidate: Candidate): boolean {
  return candidate.passes === 1;
}

/** The candidate after one more of its runs has finished. */
export function afterRun(candidate: Candidate, run: FinishedRun, context: TrialContext): Candidate {
  const objection = objectTo(run, context.baseline);
  if (objection) {
    const history = candidate.passes > 0 ? "It passed at first, but not when run again. " : "";
    const excerpt = run.jobs.find((job) => job.result === "failed" && job.reading)?.reading?.excerpt;
    return {
      ...settle(candidate, { kind: objection.kind, reason: history + objection.reason, url: run.url }),
      excerpt: excerpt ? clip(excerpt, EXCERPT_CHARS) : null,
    };
  }
  const passed = new Set(run.jobs.filter((job) => job.result === "passed").map((job) => job.name));
  const notRun = runsEveryCheck(candidate) ? context.ciChecks.filter((name) => !passed.has(name)) : [];
  const caveats = notRun.length > 0 ? [`The gate did not run ${listSome(unique(notRun), 8)}.`] : [];
  const next = {
    ...candidate,
    trial: null,
    passes: candidate.passes + 1,
    caveats: [...candidate.caveats, ...caveats],
  };
  if (next.passes < context.passesNeeded) return next;
  return settle(next, { kind: "verified", reason: `It passed ${next.passes} runs in a row.`, url: run.url });
}

export function settle(candidate: Candidate, verdict: Verdict): Candidate {
  return { ...candidate, trial: null, verdict: { ...verdict, reason: oneLine(verdict.reason, 400) } };
}

/** Null only when the run is green and shows that what failed in the control really ran. */
function objectTo(run: FinishedRun, baseline: Baseline): Objection | null {
  const failed = run.jobs.filter((job) => job.result === "failed");
  if (failed.length > 0) return describeFailure(failed);
  if (run.jobs.some((job) => job.result === "cancelled")) {
    return { kind: "inconclusive", reason: "Its run was cancelled." };
  }
  const readings = [];
  for (const { name, testsRun } of baseline.jobs) {
    const job = run.jobs.find((other) => other.name === name && other.result === "passed");
    if (!job) return { kind: "inconclusive", reason: `The job ${name} did not run.` };
    if (!job.reading) return { kind: "inconclusive", reason: `The log of ${name} could not be read.` };
    const ran = job.reading.tests?.run;
    if (testsRun !== null && ran === undefined) {
      return {
        kind: "inconclusive",
        reason: `${name} was green, but its log does not show that the tests ran.`,
      };
    }
    if (testsRun !== null && ran !== undefined && ran < testsRun) {
      return { kind: "rejected", reason: `${name} ran ${ran} tests, against ${testsRun} without the patch.` };
    }
    readings.push(job.reading);
  }
  const watched = readings.flatMap((reading) => reading.watched);
  const counted = baseline.jobs.some((job) => job.testsRun !== null);
  for (const test of baseline.tests) {
    const outcomes = watched.filter((seen) => seen.test === test).map((seen) => seen.outcome);
    if (outcomes.includes("failed"))
      return { kind: "rejected", reason: `The job was green, but ${test} failed.` };
    if (outcomes.includes("passed")) continue;
    if (outcomes.includes("skipped")) return { kind: "rejected", reason: `${test} was skipped.` };
    // Many runners name only the tests that fail. The count then has to stand in.
    if (!counted) return { kind: "inconclusive", reason: `Nothing in the log shows that ${test} ran.` };
  }
  return null;
}

function describeFailure(failed: JobEvidence[]): Objection {
  const jobs = listSome(
    failed.map((job) => job.name),
    3,
  );
  if (failed.every((job) => job.reading?.kind === "transient")) {
    return { kind: "inconclusive", reason: `${jobs} ran into an infrastructure error.` };
  }
  const ids = unique(failed.flatMap((job) => job.reading?.failures.map(({ id, test }) => test ?? id) ?? []));
  return { kind: "failed", reason: `${jobs} was red${ids.length > 0 ? `: ${listSome(ids, 2)}` : ""}.` };
}
