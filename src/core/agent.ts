import type { LogReading } from "./failure.ts";
import type { Sha } from "./history.ts";
import type { GateResult } from "./results.ts";

export const AGENTS = ["claude", "codex", "gemini", "cursor", "copilot"] as const;
export type Agent = (typeof AGENTS)[number];

/** A file that differs from the last commit. */
export interface ChangedFile {
  path: string;
  /** Its hash as a git blob, or else its size and date. Null once it is deleted. */
  id: string | null;
  executable: boolean;
}

/** A working tree at one moment. */
export interface WorkTree {
  /** Null before the first commit. */
  head: Sha | null;
  files: ChangedFile[];
}

/** One run of a test, build or lint command by a coding agent. */
export interface AgentRun {
  /** A shell line, without the pipes and the other commands that were around it. */
  command: string;
  /** Where it ran; empty at the repository's root. */
  folder: string;
  tree: WorkTree;
  /** The same for runs between which the tree did not change. */
  attempt: string;
  /** The files that changed since the run before it. */
  changed: string[];
  passed: boolean;
  /** Null if it passed, or if its output does not show what failed. */
  reading: Pick<LogReading, "kind" | "failures"> | null;
  /** How many failures its output says that there are, which may be more than it shows. */
  total: number | null;
}

/** `doubtful` passes with a caveat or a changed expectation. `unknown` proves nothing either way. */
export type Honesty = "honest" | "doubtful" | "bent" | "red" | "unknown";

/** The gate's answer to "is this green honest?" */
export interface OwnWorkResult extends GateResult {
  honesty: Honesty;
  /** Each edit to the tests or their settings, by its line. Empty unless the work is `bent`. */
  bent: string[];
}

/** One persona's work, for a subagent of the host. */
export interface Assignment {
  persona: string;
  /** Its own copy of the project. */
  folder: string;
  /** The file with its briefing and its method. */
  briefing: string;
}

/** What a subagent says of its copy when it hands it in. */
export interface HandIn {
  persona: string;
  title: string;
  diagnosis: string;
  assumption: string;
  questions: string[];
}

/** What became of one persona's copy. It tells nothing of the others. */
export interface Receipt {
  verdict: GateResult["verdict"] | "no-fix";
  reason: string;
}
