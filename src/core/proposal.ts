import type { FileChange } from "./change.ts";

/** An idea on its way to the gate, from a persona or from an experiment. */
export interface Proposal {
  title: string;
  diagnosis: string;
  /** The belief that the idea gives up. */
  assumption: string;
  changes: FileChange[];
  /** It gets to green by leaving out part of the pull request. */
  dropsChange: boolean;
  caveats?: string[];
}
