import type { FileChange, FileDiff } from "../core/change.ts";
import type { CommandRequest } from "../core/command.ts";
import type { Config, ConfigResult } from "../core/config.ts";
import type { RoundEvent } from "../core/events.ts";
import type { History, Sha } from "../core/history.ts";
import type { Model } from "../core/model.ts";
import type { Persona, PersonaFiles } from "../core/persona.ts";
import type { BaseMerge, CheckRunner, LogArchive, Outcome, RepoReader, Workspace } from "../core/ports.ts";
import type { Tree } from "../core/round.ts";
import type { CandidateEntry, Ledger } from "./ledger.ts";
import type { Decision, Facts } from "./plan.ts";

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

export type Pinning =
  { state: "pinned"; tree: Tree } | { state: "pending" } | { state: "impossible"; reason: string };

/** The rules that a pull request is judged by. They come from where it cannot change them. */
export interface SettingsReader {
  config(): Promise<ConfigResult>;
  personaFiles(): Promise<PersonaFiles>;
}

/** The pull request and its branch. */
export interface PullRequestHost {
  pullRequest(): Promise<PullRequest>;
  /** Finds the tree that the head's failed checks ran on. */
  pinTree(): Promise<Pinning>;
  mergeBase(tree: Tree): Promise<BaseMerge>;
  /** Adds one commit to the branch, only if it still stands at `head`. */
  apply?(head: Sha, changes: FileChange[], message: string): Promise<Outcome>;
  /** False when a commit that `apply` adds starts no CI by itself. */
  startsCi?: boolean;
  /** Requests left to the platform, and when they are renewed; null where it does not say. */
  quota(): { remaining: number; resetAt: number } | null;
}

/** The checks that ran on the pull request. */
export interface CiProvider extends LogArchive {
  /** `everyCheck` lists the head's jobs even when nothing is red. */
  history(config: Config, everyCheck: boolean): Promise<History>;
  retry?(runId: number): Promise<Outcome>;
}

/** Where Lateral keeps its ledger, shows its report and takes commands. */
export interface Board {
  /** In characters: one patch, and the encoded ledger past which no patch is taken. */
  readonly room: { patch: number; ledger: number };
  /** `posted` says whether there is a comment to edit. Commands are the unacknowledged ones, oldest first. */
  load(): Promise<{ ledger: Ledger; posted: boolean; commands: CommandRequest[] }>;
  /** Whether a comment was ever posted, which outlives the comment. */
  wasEverPosted(): Promise<boolean>;
  /** Stores the ledger and shows the facts. It writes nothing when neither has changed. */
  save(facts: Facts, config: Config): Promise<void>;
  acknowledge(request: CommandRequest): Promise<Outcome>;
  /** Offers a suggestion's one change for one click, if it lies within `diff`. A head gets one such offer. */
  offer?(suggestion: CandidateEntry, change: FileChange, diff: FileDiff[]): Promise<Outcome>;
}

/** What an entry point gives a tick for one pull request. */
export interface Ports {
  settings: SettingsReader;
  host: PullRequestHost;
  ci: CiProvider;
  board: Board;
  reader: RepoReader;
  checks: CheckRunner;
  /** Null where there is no machine for the pull request's code. */
  workspace: Workspace | null;
  model: Model | null;
  personas: Persona[];
  /** Whether rounds run the experiments. */
  experiments: boolean;
  /** How long to wait before each new try when the model answers nobody. */
  outagePausesMs: number[];
  signal?: AbortSignal;
  now(): number;
  onDecision(decision: Decision, facts: Facts): void;
  onEvent(event: RoundEvent): void;
  onSaved?(before: Ledger, after: Ledger): void;
}
