import type { FileChange } from "./change.ts";
import type { Failure, LogReading, TestIds } from "./failure.ts";
import type { Sha } from "./history.ts";

/** One run of the checks on one tree. */
export interface Trial {
  /** Unique within the repository, so that a run can be found again after a crash. */
  key: string;
  commit: Sha;
  /** Empty for the control. */
  changes: FileChange[];
  /** The checks to run; null for all of them. */
  checks: string[] | null;
  /** Failures that the runner may look for first. If one is still there, it need run nothing else. */
  lookFirstFor?: Failure[];
}

/** What the gate needs to know from a trial's logs. */
export interface EvidenceQuery {
  key: string;
  /** No run of this trial is older. */
  since: number;
  /** What starting or polling it has given. */
  runIds?: number[];
  /** Checks whose logs matter even when they pass. */
  checks: string[];
  tests: string[];
}

export interface JobEvidence {
  name: string;
  result: "passed" | "failed" | "skipped" | "cancelled";
  reading: LogReading | null;
  /** Why the runner ended a job that failed, such as "it ran for over 30 minutes". */
  stoppedBecause?: string;
  /** The tests in the JUnit reports that the job wrote, where the runner can read them. */
  reported?: TestIds | null;
  /** The tree's test files that the job itself changed, where the runner can see that. */
  rewritten?: string[];
}

export interface FinishedRun {
  state: "finished";
  url: string | null;
  seconds: number;
  jobs: JobEvidence[];
}

export type Evidence = { state: "absent" } | { state: "running"; runIds?: number[] } | FinishedRun;

export type GateStatus =
  | { state: "ready"; unsafeForStrangers: string[] }
  | { state: "missing" }
  | { state: "unsafe"; problems: string[] };
