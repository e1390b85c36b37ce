import type { FileChange, FileDiff } from "./change.ts";
import type { Check, History, Push } from "./history.ts";
import type { Tree } from "./round.ts";

/** What a round is given: a red tree, and what is known of how it got there. */
export interface Task {
  tree: Tree;
  /** What the change is for, in its author's words. */
  title: string;
  description: string;
  /** The branch that the change is meant for. */
  baseName: string;
  history: History;
  /** Where no CI has seen them, the change's commits stand for its pushes. Oldest first. */
  commits?: Pick<Push, "sha" | "title">[];
}

/** The task with its diffs read, from which the briefing and the experiments start. */
export interface Dossier extends Omit<Task, "history" | "commits"> {
  failed: Check[];
  /** Oldest first. `changes` is null for the oldest pushes, and where the commit can no longer be read. */
  pushes: { push: Push; changes: FileDiff[] | null }[];
  diff: FileDiff[];
  base: History["base"];
}

/** A candidate as a persona or an experiment hands it in. */
export interface NewCandidate {
  title: string;
  diagnosis: string;
  /** The belief that the patch gives up. */
  assumption: string;
  changes: FileChange[];
  /** It gets to green by leaving out part of the change. */
  dropsChange: boolean;
  caveats?: string[];
}
