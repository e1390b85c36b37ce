import type { LogReading } from "./failure.ts";

export type Sha = string;

export interface PullRequest {
  number: number;
  title: string;
  description: string;
  open: boolean;
  draft: boolean;
  head: Sha;
  baseBranch: string;
  /** From a fork or from Dependabot, so its code runs in the gate only when a maintainer asks. */
  fromStranger: boolean;
}

/** One job's latest result on one commit. */
export interface Check {
  /** Names the job across pushes: its workflow and its display name. */
  id: string;
  name: string;
  /** `silent` is a skipped or cancelled job, which says nothing. */
  result: "passed" | "failed" | "pending" | "silent";
  url: string | null;
  /** What `LogArchive.open` takes. */
  logId: string;
  /** What `Subject.retry` takes to run this check again. */
  runId: number;
  /** How often its run has been started again. */
  retries: number;
  /** Null when the check did not fail, or its log was not read. */
  reading: LogReading | null;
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
