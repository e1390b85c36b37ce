import type { FileChange, FileDiff, SourceFile } from "./change.ts";
import type { CommandRequest } from "./command.ts";
import type { Config, ConfigResult } from "./config.ts";
import type { Evidence, EvidenceQuery, GateStatus, Trial } from "./evidence.ts";
import type { History, PullRequest, Sha } from "./history.ts";
import type { Ledger, Tree } from "./ledger.ts";

/** A refusal that trying again will not change. Passing trouble is thrown instead. */
export type Outcome = { ok: true } | { ok: false; reason: string };

export type Pinning =
  { state: "pinned"; tree: Tree } | { state: "pending" } | { state: "impossible"; reason: string };

/** The pull request and its CI. */
export interface Subject {
  config(): Promise<ConfigResult>;
  pullRequest(): Promise<PullRequest>;
  /** `everyCheck` lists the head's jobs even when nothing is red. */
  history(config: Config, everyCheck: boolean): Promise<History>;
  /** Finds the tree that the head's failed checks ran on. */
  pinTree(): Promise<Pinning>;
  retry(runId: number): Promise<Outcome>;
  /** Adds one commit to the branch, only if it still stands at `head`. */
  apply(head: Sha, changes: FileChange[], message: string): Promise<Outcome>;
  /** Requests left to the platform, and when they are renewed; null where it does not say. */
  quota(): { remaining: number; resetAt: number } | null;
}

export interface Hit {
  path: string;
  line: number;
  text: string;
}

export interface Source {
  paths(at: Sha): Promise<string[]>;
  read(at: Sha, path: string): Promise<SourceFile>;
  /** Finds literal text. `complete` is false when hits may be missing. */
  grep(at: Sha, text: string): Promise<{ hits: Hit[]; complete: boolean }>;
  /** What `to` has changed since it parted from `from`; null when that cannot be had. */
  diff(from: Sha, to: Sha): Promise<FileDiff[] | null>;
}

export interface Runner {
  status(): Promise<GateStatus>;
  /** Starting a trial twice runs it once. */
  start(trial: Trial, since: number): Promise<Outcome>;
  poll(query: EvidenceQuery): Promise<Evidence>;
  /** Stops running trials and removes whatever they left. */
  cleanup(): Promise<void>;
}

/** Where Lateral keeps its ledger, shows its report and takes commands. */
export interface Board {
  /** `posted` says whether there is a comment to edit. Commands are the unacknowledged ones, oldest first. */
  load(): Promise<{ ledger: Ledger; posted: boolean; commands: CommandRequest[] }>;
  /** Whether a comment was ever posted, which outlives the comment. */
  wasEverPosted(): Promise<boolean>;
  /** Writes nothing when neither has changed. */
  save(ledger: Ledger, report: string): Promise<void>;
  acknowledge(request: CommandRequest): Promise<Outcome>;
}
