import type { FileChange } from "../core/change.ts";
import type { Finding } from "../core/ledger.ts";
import type { Lab, LogArchive, RepoReader, Subject } from "../core/ports.ts";
import type { Proposal } from "../core/proposal.ts";
import type { Dossier } from "../round/dossier.ts";

/** What an experiment may use. Without a lab it runs nothing itself, and leaves the trying to the gate. */
export interface Kit {
  dossier: Dossier;
  subject: Pick<Subject, "mergeBase">;
  reader: RepoReader;
  logs: LogArchive;
  lab: Lab | null;
  isAllowed(changes: FileChange[]): boolean;
}

export type Observation = Omit<Finding, "persona">;

export interface ExperimentResult {
  findings: Observation[];
  proposals: Proposal[];
}

export type Experiment = (kit: Kit) => Promise<ExperimentResult>;

export const NOTHING: ExperimentResult = { findings: [], proposals: [] };

export function found(text: string, proposals: Proposal[] = [], url: string | null = null): ExperimentResult {
  return { findings: [{ text, url, notable: true }], proposals };
}

export function ruledOut(text: string): ExperimentResult {
  return { findings: [{ text, url: null, notable: false }], proposals: [] };
}
