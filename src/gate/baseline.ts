import type { FileDiff } from "../core/change.ts";
import type { FinishedRun, JobEvidence } from "../core/evidence.ts";
import type { LogReading, TestCount } from "../core/failure.ts";
import type { Check } from "../core/history.ts";
import { chooseLogs } from "../core/jobs.ts";
import { isTestPath } from "../core/paths.ts";
import type { Baseline, Target } from "../core/round.ts";
import { listSome, shortHash, unique } from "../core/text.ts";
import { fingerprintOf } from "../logs/fingerprint.ts";

export const CHECK_POLICIES =
  "Check that the Actions policies let Lateral start the gate workflow, as its self-test does.";

/** The ledger keeps a sample of the failures and failing tests; the fingerprint covers the rest. */
const SAMPLE_SIZE = 40;

export type ControlResult = { faithful: true; baseline: Baseline } | { faithful: false; reason: string };

export function targetOf(failed: Pick<Check, "name" | "reading">[], flakes: string[]): Target {
  const read = failed.filter((check) => check.reading !== null);
  const ids = unique(read.flatMap((check) => check.reading?.failures.map(({ id }) => id) ?? []));
  return {
    fingerprint: fingerprintOf(ids),
    checks: unique(chooseLogs(read.length > 0 ? read : failed).map((check) => check.name)),
    failures: loggedHashes(read.map(({ reading }) => reading))
      .sort()
      .slice(0, SAMPLE_SIZE),
    flakes: flakes.map(shortHash).sort().slice(0, SAMPLE_SIZE),
    partial: read.length < failed.length,
  };
}

/** The runs of one check are compared by their logs, since not every runner can read the reports. */
function loggedHashes(readings: (LogReading | null)[]): string[] {
  return unique(
    readings.flatMap((one) => (one?.logged ?? one)?.failures.map(({ id }) => shortHash(id)) ?? []),
  );
}

/** A green trial proves something only if the same runner is red, in the same way, without the patch. */
export function judgeControl(target: Target, run: FinishedRun): ControlResult {
  const unfaithful = (reason: string): ControlResult => ({ faithful: false, reason });
  const failed = run.jobs.filter((job) => job.result === "failed");
  if (failed.length === 0) {
    // A run that GitHub refuses has no job of its own.
    if (run.jobs.some((job) => job.result === "cancelled"))
      return unfaithful(
        run.jobs.length > 1
          ? "The control run was cancelled."
          : `The control run was cancelled, or never started. ${CHECK_POLICIES}`,
      );
    if (!run.jobs.some((job) => job.result === "passed" && target.checks.includes(job.name))) {
      return unfaithful(
        `The gate did not run ${listSome(target.checks, 3)}. Add that job to the gate workflow, under the same name.`,
      );
    }
    return unfaithful(
      "The unpatched code passed this time. The failure is flaky, or the gate does not run the check as it ran before.",
    );
  }
  const read = failed.flatMap(({ name, reading }) => (reading ? [{ name, ...reading }] : []));
  if (read.length === 0) return unfaithful("The control run's log could not be read.");

  const failures = read.flatMap((job) => job.failures);
  const seen = new Set(loggedHashes(read));
  const isAlike = fingerprintOf(failures.map(({ id }) => id)) === target.fingerprint;
  const showsAll = target.failures.every((hash) => seen.has(hash) || target.flakes.includes(hash));
  const showsSome = target.failures.some((hash) => seen.has(hash));
  const showsNoOther =
    isAlike || [...seen].every((hash) => target.failures.includes(hash) || target.flakes.includes(hash));
  // Failures without an identity can only be matched by the job that they are in.
  const sameJobs = target.checks.every((name) => failed.some((job) => job.name === name));
  const same = target.failures.length > 0 ? isAlike || (showsAll && showsSome) : sameJobs;
  if (!same || !(showsNoOther || target.partial)) {
    const instead =
      failures.length > 0 ? ` It shows ${listSome(unique(failures.map(({ id }) => id)), 2)}.` : "";
    return unfaithful(
      `The unpatched code failed in another way this time.${instead} The failure is unsteady, or the gate does not run the check as it ran before.`,
    );
  }
  return {
    faithful: true,
    baseline: {
      jobs: read.map((job) => ({ name: job.name, tests: job.tests })),
      tests: unique(failures.flatMap(({ test }) => test ?? [])).slice(0, SAMPLE_SIZE),
    },
  };
}

/** A control that broke off before its tests, as on a compile error, gives no count worth holding a trial to. */
export function ranItsTests({ reading }: JobEvidence): boolean {
  return reading?.tests != null && reading.failures.every(({ test }) => test !== null);
}

/** Raises a job's count to that of its last green run, unless the change itself has taken tests away. */
export function withGreenCount(
  baseline: Baseline,
  job: string,
  green: TestCount | null,
  diff: FileDiff[],
): Baseline {
  const removesTests = diff.some(({ path, hunks }) =>
    (isTestPath(path) ? /^-/m : /^-.*(?:#\[[\w:]*test\b|```|>>>)/m).test(hunks ?? "-"),
  );
  if (green === null || removesTests) return baseline;
  const jobs = baseline.jobs.map((entry) =>
    entry.name === job && green.run > (entry.tests?.run ?? 0) ? { ...entry, tests: green } : entry,
  );
  return { ...baseline, jobs };
}
