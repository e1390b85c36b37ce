import type { CommandRequest } from "../core/command.ts";
import type { GateStatus } from "../core/evidence.ts";
import type { History } from "../core/history.ts";
import type { Persona } from "../core/persona.ts";
import type { RoundEnd } from "../core/round.ts";
import type { Move } from "../round/next-move.ts";
import type { CandidateEntry, Ledger, Notice, RoundEntry } from "./ledger.ts";
import type { PullRequest } from "./ports.ts";

export type Directive =
  "CANCEL" | "CONVERGE" | "COMPACT" | "EVALUATE" | "EVOLVE" | "UNSTUCK" | "WAIT" | "RETRY" | "CONTINUE";

/** Everything that a decision may depend on. */
export interface Facts {
  pullRequest: PullRequest;
  history: History;
  ledger: Ledger;
  commands: CommandRequest[];
  configProblems: string[];
  /** Null when nothing depends on it, so that it was not looked up. */
  gate: GateStatus | null;
  /** Whether Lateral can commit a suggestion to the branch. */
  canApply: boolean;
  personas: Persona[];
  /** The model's name; null when there is none. */
  model: string | null;
  quota: { remaining: number; resetAt: number } | null;
}

export type Step =
  | { do: "answer"; request: CommandRequest; notice: Notice | null; off: boolean }
  | { do: "apply"; request: CommandRequest; suggestion: CandidateEntry }
  | { do: "open-round"; round: RoundEntry; request: CommandRequest | null }
  | { do: "pin" }
  | { do: "move"; move: Move }
  | { do: "end-round"; end: RoundEnd }
  | { do: "offer"; suggestion: CandidateEntry }
  | { do: "retry"; runId: number }
  | { do: "compact" }
  | { do: "cleanup" };

export interface Decision {
  directive: Directive;
  reason: string;
  steps: Step[];
  /** When to look again if no event comes first. */
  wakeAt: number | null;
}

export function decision(
  directive: Directive,
  reason: string,
  steps: Step[] = [],
  wakeAt: number | null = null,
): Decision {
  return { directive, reason, steps, wakeAt };
}

/** Whether a decision is about a round in progress, which the round's own events tell of. */
export function movesRound({ steps }: Decision): boolean {
  return steps.some((step) => step.do === "pin" || (step.do === "move" && step.move.do !== "end"));
}
