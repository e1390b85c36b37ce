import type { FileChange, FileDiff, SourceFile } from "./change.ts";
import type { Evidence, EvidenceQuery, FinishedRun, GateStatus, Trial } from "./evidence.ts";
import type { LogStream } from "./failure.ts";
import type { Check, Sha } from "./history.ts";
import type { Usage } from "./round.ts";

/** A refusal that trying again will not change. Transient trouble is thrown instead. */
export type Outcome = { ok: true } | { ok: false; reason: string };

/** `runIds` are the runner's own names for a trial's runs, where it has any. */
export type Started = { ok: true; runIds?: number[] } | { ok: false; reason: string };

/** What merging the base branch's tip into a tree gives. `moved`: there is a newer tip, but no merge with it. */
export type BaseMerge =
  | { state: "up-to-date" | "conflict" | "unknown" }
  | { state: "merged"; commit: Sha }
  | { state: "moved"; tip: Sha };

/** Whole logs, for the few questions that a reading does not answer. */
export interface LogArchive {
  /** Null when the log is gone. */
  openLog(logId: string): Promise<LogStream | null>;
  /** The latest run in which this check passed: with an earlier form of the change, or else on the base branch. */
  lastGreen(check: Check): Promise<{ logId: string; url: string | null } | null>;
}

export interface Hit {
  path: string;
  line: number;
  text: string;
}

export interface TextFile {
  path: string;
  text: string;
}

/** The repository's files at any commit. */
export interface RepoReader {
  paths(at: Sha): Promise<string[]>;
  read(at: Sha, path: string): Promise<SourceFile>;
  /** The wanted text files, for going through many at little cost. Very large files and trees are cut. */
  texts(at: Sha, isWanted: (path: string) => boolean): AsyncIterable<TextFile>;
  /** Finds literal text. `complete` is false when hits may be missing. */
  grep(at: Sha, text: string): Promise<{ hits: Hit[]; complete: boolean }>;
  /** What `to` has changed since it parted from `from`; null when that cannot be had. */
  diff(from: Sha, to: Sha): Promise<FileDiff[] | null>;
}

/** Runs a tree's checks, here or in CI. It judges nothing. */
export interface CheckRunner {
  status(): Promise<GateStatus>;
  /** Starting a trial twice runs it once. */
  start(trial: Trial, since: number): Promise<Started>;
  poll(query: EvidenceQuery): Promise<Evidence>;
  /** Stops running trials and removes whatever they left. */
  cleanup(): Promise<void>;
}

/** A check runner on this machine, where runs are cheap enough to wait for. */
export interface LocalCheckRunner extends CheckRunner {
  command: string[];
  run(tree: PatchedCommit, watch: string[]): Promise<FinishedRun>;
  /** Resolves once there is a result that nobody has polled, or nothing is running. */
  nextResult(): Promise<void>;
  /** Every run since the last call, whoever started it and why. */
  takeUsage(): Pick<Usage, "runs" | "runnerSeconds">;
  /** Reasons why a run would not see changes to these files. */
  blindSpots(paths: string[]): string[];
  /** What the failed first run on this commit did to the files that git does not ignore. */
  leftBy?(commit: Sha): FileChange[] | undefined;
  /** Why a model's patch may not run here, where the experiments' patches may. */
  barsModels?: string;
}

export function isLocal(checks: CheckRunner): checks is LocalCheckRunner {
  return "run" in checks;
}

/** A commit with changes on top. */
export interface PatchedCommit {
  commit: Sha;
  changes: FileChange[];
}

export interface CommandRun {
  ended: "passed" | "failed" | "not-started" | "timed-out" | "too-much-output" | "stopped";
  /** Why it did not end by itself: `it ran for over 60 seconds`. */
  stoppedBecause?: string;
  exitCode: number | null;
  seconds: number;
  /** Standard output and error, in order. The file lasts until the workspace closes. */
  logPath: string;
}

/** A private copy of the project, with its dependencies installed. Nothing done in it reaches the user's files. */
export interface WorkingCopy {
  /** Runs a command without a shell, in the folder that the user is in. */
  run(argv: string[]): Promise<CommandRun>;
  /** Runs a tool in a folder, and looks for it among the project's dependencies first. */
  runTool(argv: string[], folder: string): Promise<CommandRun>;
  /** How the files that git does not ignore now differ from the commit. */
  changes(): Promise<FileChange[]>;
  /** The text of each file with this ending that was written here, ignored by git or not. */
  written(ending: string): Promise<Iterable<AsyncIterable<string>>>;
}

export interface Workspace {
  /** Lends a pristine copy. Callers queue for their turn. */
  withCopy<T>(tree: PatchedCommit, use: (copy: WorkingCopy) => Promise<T>): Promise<T>;
  /** Absent without a sandbox. */
  shell?: Shell;
  /** Absent without a sandbox, and where it is switched off. */
  resolve?: Resolve;
}

/** Runs a package manager with the network and no secrets, on a few of the head's files. Null if it fails. */
export type Resolve = (request: {
  argv: string[];
  folder: string;
  env: Record<string, string>;
  /** Chooses the files that it sees. `files` come on top, by path. */
  shows(path: string): boolean;
  files: Record<string, string>;
  /** The paths whose changes are wanted. */
  takes: string[];
}) => Promise<FileChange[] | null>;

export interface ShellRun {
  /** How it ended, in words that follow "The command": `exited with 1`, `was stopped: it ran out of memory`. */
  ending: string;
  /** The start and the end of what it printed, redacted. */
  output: string;
  /** How the files that git does not ignore now differ from the commit. */
  changes: FileChange[];
}

/** Runs a model's shell line on a pristine copy of the tree, with no network, no keys and nothing of the user's home. */
export type Shell = (
  tree: PatchedCommit,
  line: string,
  limits: { outputChars: number /** Ends this command alone, which is no error. */; stop: AbortSignal },
) => Promise<ShellRun>;

/** Where the commits that a shallow checkout lacks can be read. */
export interface Remote {
  /** Every file, link and submodule of a commit. */
  entries(commit: Sha): Promise<{ path: string; mode: string; sha: Sha }[]>;
  /** The contents of the missing ones, which are paths by hash. Each leaves the map as it arrives. */
  contents(commit: Sha, missing: ReadonlyMap<Sha, string>): AsyncIterable<Uint8Array>;
}
