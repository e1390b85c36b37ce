import type { FinishedRun, JobEvidence } from "../core/evidence.ts";
import type { LogReading, TestCount, WatchedOutcome } from "../core/failure.ts";
import type { Baseline, Verdict } from "../core/round.ts";
import { listSome, plural, unique } from "../core/text.ts";
import { isVouchedByReport, objectToIds } from "./test-ids.ts";

export type Objection = Omit<Verdict, "url">;

const UNNAMED = "The log shows that the suite passed, but it neither names nor counts its tests.";

const inconclusive = (reason: string): Objection => ({ kind: "inconclusive", reason });
const rejected = (reason: string): Objection => ({ kind: "rejected", reason });

/** Null only when the run is green and shows that the tests of the control really ran. */
export function objectTo(run: FinishedRun, baseline: Baseline, control?: FinishedRun): Objection | null {
  const failed = run.jobs.filter((job) => job.result === "failed");
  if (failed.length > 0) return describeFailure(failed);
  if (run.jobs.some((job) => job.result === "cancelled")) return inconclusive("Its run was cancelled.");

  for (const { name, tests } of baseline.jobs) {
    const job = run.jobs.find((other) => other.name === name && other.result === "passed");
    if (!job) return inconclusive(`The job \`${name}\` did not run.`);
    if (!job.reading) return inconclusive(`The log of \`${name}\` could not be read.`);
    const before = control?.jobs.find((other) => other.name === name);
    const objection =
      (tests && objectToCount(name, tests, job.reading)) ?? (before && objectToIds(job, before));
    if (objection) return objection;
  }
  const counted =
    baseline.jobs.some((job) => job.tests !== null) ||
    run.jobs.some((job) =>
      isVouchedByReport(
        job,
        control?.jobs.find(({ name }) => name === job.name),
      ),
    );
  for (const test of baseline.tests) {
    const outcomes = outcomesOf(run, test);
    if (outcomes.includes("failed")) return rejected(`The run was green, but \`${test}\` failed in it.`);
    if (outcomes.includes("passed") || outcomes.includes("suite-passed")) continue;
    if (outcomes.includes("skipped")) return rejected(`\`${test}\` was skipped.`);
    if (outcomes.includes("vanished")) return rejected(`\`${test}\` did not run.`);
    // Many runners name only the tests that fail. The count then has to stand in.
    if (!counted)
      return inconclusive(`Nothing in the log shows that \`${test}\` ran. Make the runner list its tests.`);
  }
  return null;
}

/** What a reader should know about the strength of a green run's evidence. */
export function caveatsOn(run: FinishedRun, baseline: Baseline): string[] {
  const counted = run.jobs.some(({ reading, reported }) => reading?.tests ?? reported);
  return !counted && baseline.tests.some((test) => outcomesOf(run, test).includes("suite-passed"))
    ? [UNNAMED]
    : [];
}

function outcomesOf(run: FinishedRun, test: string): WatchedOutcome[] {
  return run.jobs
    .flatMap(({ reading }) => reading?.watched.filter((seen) => seen.test === test) ?? [])
    .map(({ outcome }) => outcome);
}

function objectToCount(
  job: string,
  before: TestCount,
  { tests: after, watched, failures }: LogReading,
): Objection | null {
  if (after === null) {
    if (watched.some(({ outcome }) => outcome === "suite-passed")) return null;
    return inconclusive(`\`${job}\` was green, but its test runner did not reach its summary.`);
  }
  if (after.run < before.run) {
    return rejected(`\`${job}\` ran ${plural(after.run, "test")}, against ${before.run} without the patch.`);
  }
  // A runner that stopped at its first failure finds more tests of both kinds once it gets further.
  if (after.run === before.run && after.skipped > before.skipped) {
    return rejected(
      `\`${job}\` skipped ${plural(after.skipped, "test")}, against ${before.skipped} without the patch.`,
    );
  }
  const ignored = failures.find(({ test }) => test !== null);
  return ignored ? rejected(`\`${job}\` was green, but \`${ignored.test}\` failed in it.`) : null;
}

function describeFailure(failed: JobEvidence[]): Objection {
  const jobs = listSome(
    failed.map(({ name }) => `\`${name}\``),
    3,
  );
  const stopped = failed.find((job) => job.stoppedBecause)?.stoppedBecause;
  if (stopped) return { kind: "failed", reason: `${jobs} was stopped: ${stopped}.` };
  if (failed.every((job) => job.reading?.kind === "transient")) {
    return inconclusive(`${jobs} ran into an infrastructure error.`);
  }
  const ids = unique(failed.flatMap((job) => job.reading?.failures.map(({ id, test }) => test ?? id) ?? []));
  return { kind: "failed", reason: `${jobs} was red${ids.length > 0 ? `: ${listSome(ids, 2)}` : ""}.` };
}
