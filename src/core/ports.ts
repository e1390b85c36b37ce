import type { FileChange, FileDiff, SourceFile } from "./change.ts";
import type { CommandRequest } from "./command.ts";
import type { Config, ConfigResult } from "./config.ts";
import type { Evidence, EvidenceQuery, FinishedRun, GateStatus, Trial } from "./evidence.ts";
import type { LogStream } from "./failure.ts";
import type { Check, History, PullRequest, Sha } from "./history.ts";
import type { Ledger, Tree } from "./ledger.ts";
import type { PersonaFiles } from "./persona.ts";

/** A refusal that trying again will not change. Passing trouble is thrown instead. */
export type Outcome = { ok: true } | { ok: false; reason: string };

export type Pinning =
  { state: "pinned"; tree: Tree } | { state: "pending" } | { state: "impossible"; reason: string };

/** What merging the base branch's tip into a tree that is not yet a merge gives. */
export type BaseMerge = { state: "up-to-date" | "conflict" | "unknown" } | { state: "merged"; commit: Sha };

/** The pull request and its CI. */
export interface Subject {
  config(): Promise<ConfigResult>;
  personaFiles?(): Promise<PersonaFiles>;
  pullRequest(): Promise<PullRequest>;
  /** `everyCheck` lists the head's jobs even when nothing is red. */
  history(config: Config, everyCheck: boolean): Promise<History>;
  /** Finds the tree that the head's failed checks ran on. */
  pinTree(): Promise<Pinning>;
  mergeBase(tree: Tree): Promise<BaseMerge>;
  retry?(runId: number): Promise<Outcome>;
  /** Adds one commit to the branch, only if it still stands at `head`. */
  apply?(head: Sha, changes: FileChange[], message: string): Promise<Outcome>;
  /** False when a commit that `apply` adds starts no CI by itself. */
  startsCi?: boolean;
  /** Requests left to the platform, and when they are renewed; null where it does not say. */
  quota(): { remaining: number; resetAt: number } | null;
}

/** Whole logs, for the few questions that a reading does not answer. */
export interface LogArchive {
  /** Null when the log is gone. */
  open(logId: string): Promise<LogStream | null>;
  /** The latest run in which this check passed: on the pull request, or else on the base branch. */
  lastGreen(check: Check): Promise<{ logId: string; url: string | null } | null>;
}

export interface Hit {
  path: string;
  line: number;
  text: string;
}

export interface RepoReader {
  paths(at: Sha): Promise<string[]>;
  read(at: Sha, path: string): Promise<SourceFile>;
  /** Finds literal text. `complete` is false when hits may be missing. */
  grep(at: Sha, text: string): Promise<{ hits: Hit[]; complete: boolean }>;
  /** What `to` has changed since it parted from `from`; null when that cannot be had. */
  diff(from: Sha, to: Sha): Promise<FileDiff[] | null>;
}

export interface CheckRunner {
  status(): Promise<GateStatus>;
  /** Starting a trial twice runs it once. */
  start(trial: Trial, since: number): Promise<Outcome>;
  poll(query: EvidenceQuery): Promise<Evidence>;
  /** Stops running trials and removes whatever they left. */
  cleanup(): Promise<void>;
}

/** Runs things and waits for them. Only a runner on which runs are cheap has one. */
export interface Lab {
  run(commit: Sha, changes: FileChange[], watch: string[]): Promise<FinishedRun>;
  /** Runs a tool on a copy of the head, and gives what it changed; null when it is not installed. */
  fix(argv: string[], folder: string): Promise<FileChange[] | null>;
  /** Reasons why a run would not see changes to these files. */
  blindSpots(paths: string[]): string[];
  /** Why a model's patch may not run here, where the experiments' patches may. */
  barsModels?: string;
}

export interface LineRange {
  path: string;
  first: number;
  last: number;
}

/** Where Lateral keeps its ledger, shows its report and takes commands. */
export interface Board {
  /** In characters: one patch, the encoded ledger past which no patch is taken, and the ledger with its report. */
  readonly room: { patch: number; ledger: number; total: number };
  /** `posted` says whether there is a comment to edit. Commands are the unacknowledged ones, oldest first. */
  load(): Promise<{ ledger: Ledger; posted: boolean; commands: CommandRequest[] }>;
  /** Whether a comment was ever posted, which outlives the comment. */
  wasEverPosted(): Promise<boolean>;
  /** Writes nothing when neither has changed. */
  save(ledger: Ledger, report: string): Promise<void>;
  acknowledge(request: CommandRequest): Promise<Outcome>;
  /** Offers new text for some lines of the head, for one click. A head gets one such offer. */
  suggest?(head: Sha, lines: LineRange, text: string): Promise<Outcome>;
}

/** A commit with changes on top. */
export interface PatchedCommit {
  commit: Sha;
  changes: FileChange[];
}

export interface CommandRun {
  ended: "passed" | "failed" | "not-started" | "timed-out" | "too-much-output";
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
  /** How the files that git does not ignore now differ from the head. */
  changes(): Promise<FileChange[]>;
}

export interface Workspace {
  /** Lends a pristine copy. Callers queue for their turn. */
  withCopy<T>(tree: PatchedCommit, use: (copy: WorkingCopy) => Promise<T>): Promise<T>;
}
