import type { CommandRequest } from "../core/command.ts";
import type { GateStatus } from "../core/evidence.ts";
import type { History, PullRequest } from "../core/history.ts";
import type { Candidate, Ledger, Notice, Round, RoundEnd } from "../core/ledger.ts";
import type { Persona } from "../core/persona.ts";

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
  /** Whether Lateral can commit an idea to the branch. */
  canApply: boolean;
  personas: Persona[];
  /** The model's name; null when there is none. */
  model: string | null;
  quota: { remaining: number; resetAt: number } | null;
}

export type Step =
  | { do: "answer"; request: CommandRequest; notice: Notice | null; off: boolean }
  | { do: "apply"; request: CommandRequest; idea: Candidate }
  | { do: "open-round"; round: Round; request: CommandRequest | null }
  | { do: "control" }
  | { do: "think"; personas: string[] }
  | { do: "evaluate" }
  | { do: "end-round"; end: RoundEnd }
  | { do: "suggest"; idea: Candidate }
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
