import type { Failure, LogReading } from "./failure.ts";

export type Sha = string;

/** One job's latest result on one commit. */
export interface Check {
  /** Names the job across pushes: its workflow and its display name. */
  id: string;
  name: string;
  /** `silent` is a skipped or cancelled job, which says nothing. */
  result: "passed" | "failed" | "pending" | "silent";
  url: string | null;
  /** What `LogArchive.openLog` takes. */
  logId: string;
  /** What `CiProvider.retry` takes to run this check again. */
  runId: number;
  /** How often its run has been started again. */
  retries: number;
  /** Null when the check did not fail, or its log was not read. */
  reading: LogReading | null;
  /** Another CI system reported it, so it has no log and cannot be run again. */
  elsewhere?: boolean;
}

/** One head commit, with its latest results across the watched workflows. */
export interface Push {
  sha: Sha;
  title: string;
  /** Equal for pushes that leave the pull request's diff the same; null when the diff is unknown. */
  diffId: string | null;
  /** `silent` when nothing failed but some run was cancelled, or none has started. */
  state: "green" | "red" | "pending" | "silent";
  /** A red push can still have runs going. */
  unfinished: boolean;
  /** Passing runs are listed job by job only on the head, and only when something depends on it. */
  checks: Check[];
}

export interface History {
  /** Oldest first. It stops at the last green push, or once it is long enough to show any pattern. */
  earlier: Push[];
  head: Push;
  /** Failures that have both failed and passed on one commit. */
  flakes: string[];
  /** The base branch's latest results in the workflows that are red on the head; null when it has none. */
  base: { green: boolean; url: string | null; failures: string[] } | null;
}

export function failedChecks(push: Push): Check[] {
  return push.checks.filter((check) => check.result === "failed");
}

export function failuresIn(checks: Check[]): Failure[] {
  return distinctFailures(checks.flatMap((check) => check.reading?.failures ?? []));
}

export function distinctFailures(failures: Failure[]): Failure[] {
  return [...new Map(failures.map((failure) => [failure.id, failure])).values()];
}

export function failsOnBase({ reading }: Check, base: History["base"]): boolean {
  const failures = reading?.failures ?? [];
  return failures.length > 0 && failures.every(({ id }) => base?.failures.includes(id));
}

/** The history of a change that is known by one failed check alone. */
export function historyOf(
  head: Pick<Push, "sha" | "title">,
  check: Check,
  base: Check | null = null,
): History {
  const push: Push = { ...head, diffId: null, state: "red", unfinished: false, checks: [check] };
  return { earlier: [], head: push, flakes: [], base: base && asBaseResult(base) };
}

export function asBaseResult({ result, reading }: Check): History["base"] {
  return { green: result === "passed", url: null, failures: reading?.failures.map(({ id }) => id) ?? [] };
}

/** The history of a commit about whose checks nothing is known. */
export function blankHistory(sha: Sha, state: "silent" | "pending"): History {
  const head = { sha, title: "", diffId: null, state, unfinished: state === "pending", checks: [] };
  return { earlier: [], head, flakes: [], base: null };
}
