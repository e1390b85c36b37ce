import type { FileChange } from "../core/change.ts";
import type { BaseMerge, LocalCheckRunner, LogArchive, RepoReader, Workspace } from "../core/ports.ts";
import type { Finding, Tree } from "../core/round.ts";
import type { Dossier, NewCandidate } from "../core/task.ts";

/** What an experiment may use. With no machine it runs nothing itself, and leaves the trying to the gate. */
export interface Kit {
  dossier: Dossier;
  reader: RepoReader;
  logs: LogArchive;
  checks: LocalCheckRunner | null;
  workspace: Workspace | null;
  mergeBase(tree: Tree): Promise<BaseMerge>;
  /** Whether the gate would run this. */
  isAllowed(changes: FileChange[]): Promise<boolean>;
  /** An earlier experiment has a patch that was seen to pass. */
  isSolved: boolean;
  /** Tells the user that it starts to run something. */
  announce(): void;
}

export type Observation = Omit<Finding, "persona">;

export interface ExperimentResult {
  findings: Observation[];
  candidates: NewCandidate[];
  /** One of the candidates was seen to pass. */
  isSolved?: boolean;
}

export type Experiment = (kit: Kit) => Promise<ExperimentResult>;

export const NOTHING: ExperimentResult = { findings: [], candidates: [] };

export function found(
  text: string,
  candidates: NewCandidate[] = [],
  url: string | null = null,
): ExperimentResult {
  return { findings: [{ text, url, notable: true }], candidates };
}

export function ruledOut(text: string): ExperimentResult {
  return { findings: [{ text, url: null, notable: false }], candidates: [] };
}
