import type { FinishedRun } from "../core/evidence.ts";
import type { Baseline, Candidate, Target, Verdict } from "../core/round.ts";
import { clip, listSome, oneLine, shortHash, unique } from "../core/text.ts";
import type { Objection } from "./objections.ts";
import { caveatsOn, objectTo } from "./objections.ts";
import { objectToBend, runsWholePatch } from "./split.ts";

const EXCERPT_CHARS = 2_000;

/** The candidate after one more of its runs. `ciChecks` are those that ran on the change. */
export function afterRun(
  candidate: Candidate,
  run: FinishedRun,
  { baseline, control, ciChecks }: { baseline: Baseline; control?: FinishedRun; ciChecks: string[] },
): Candidate {
  const { split, passes } = candidate;
  const objection = runsTheRest(candidate)
    ? // The part that the verdict rests on has run the original tests. The rest need only break nothing.
      objectTo(run, { jobs: baseline.jobs.map(({ name }) => ({ name, tests: null })), tests: [] })
    : split?.part === "followed"
      ? // A test's name may hold the value or the name that was followed.
        objectTo(run, baseline.jobs.every(({ tests }) => tests) ? { ...baseline, tests: [] } : baseline)
      : objectTo(run, baseline, control);
  if (objection) {
    const isRedAlone = objection.kind === "failed" && passes === 0;
    if (isRedAlone && split?.canFollow)
      return { ...candidate, trial: null, split: { ...split, part: "followed" } };
    const { kind, reason } =
      isRedAlone && split?.bend
        ? objectToBend(split.bend, objection.reason)
        : { kind: objection.kind, reason: reasonAfter(candidate, objection) };
    const excerpt = run.jobs.find((job) => job.result === "failed" && job.reading)?.reading?.excerpt;
    return {
      ...settle(candidate, { kind, reason, url: run.url }),
      excerpt: excerpt ? clip(excerpt, EXCERPT_CHARS) : null,
    };
  }
  const passed = new Set(run.jobs.filter((job) => job.result === "passed").map((job) => job.name));
  const notRun = runsWholePatch(candidate) ? unique(ciChecks).filter((name) => !passed.has(name)) : [];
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
export function wavers(candidate: Candidate, run: FinishedRun, target: Target): boolean {
  const again = run.jobs.filter(({ name, result, reading }) => {
    if (result !== "failed") return false;
    if (target.failures.length === 0) return target.checks.includes(name);
    return reading?.failures.some(({ id }) => target.failures.includes(shortHash(id)));
  });
  return candidate.passes > 0 && !runsTheRest(candidate) && again.length > 0;
}

/** The run has edits to the judges that the one before it lacked. */
function runsTheRest(candidate: Candidate): boolean {
  return runsWholePatch(candidate) && !candidate.split?.isWhole;
}

function reasonAfter(candidate: Candidate, { reason }: Objection): string {
  if (runsTheRest(candidate))
    return `It passes the original tests, but not with its own edits to them. ${reason}`;
  return candidate.passes > 0 ? `It passed at first, but not when run again. ${reason}` : reason;
}

export function settle(candidate: Candidate, verdict: Verdict): Candidate {
  const review = candidate.review && { ...candidate.review, probe: [], trial: null };
  return {
    ...candidate,
    ...(review && { review }),
    trial: null,
    verdict: { ...verdict, reason: oneLine(verdict.reason, 400) },
  };
}
