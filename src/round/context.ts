import type { Persona } from "../core/persona.ts";
import type { BaseMerge, Workspace } from "../core/ports.ts";
import type { Candidate, Round, Tree } from "../core/round.ts";
import type { Gate } from "../gate/gate.ts";
import type { EarlierAttempt } from "../personas/prompt.ts";

/** Stores a round, so that another process can resume it, and remembers the rounds before it. */
export interface Journal {
  maxPatchChars: number;
  /** Why the round could not be stored in this state; null if it could. */
  whyNoRoom(round: Round): string | null;
  save(round: Round): Promise<void>;
  /** Earlier rounds' candidates whose verdicts hold for this tree. */
  judged: Candidate[];
  earlierAttempts: EarlierAttempt[];
  /** How long to wait before each new try when the model answers nobody. */
  outagePausesMs: number[];
}

/** What a round works with: the gate's needs, and the proposers'. */
export interface RoundContext extends Gate {
  journal: Journal;
  mergeBase(tree: Tree): Promise<BaseMerge>;
  /** Null where there is no machine for the change's code. */
  workspace: Workspace | null;
  personas: Persona[];
  experiments: boolean;
}

/** For a round that lives and ends in one process. */
export const NO_JOURNAL: Journal = {
  maxPatchChars: 2_000_000,
  whyNoRoom: () => null,
  save: async () => undefined,
  judged: [],
  earlierAttempts: [],
  outagePausesMs: [],
};
