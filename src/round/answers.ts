import type { Round } from "../core/round.ts";
import { isPlainFix } from "../core/round.ts";
import type { Thought } from "../personas/agent.ts";
import { redactedLine } from "../redact/redact.ts";
import { admit } from "./admit.ts";
import type { RoundContext } from "./context.ts";

/** Enters a persona's answer in the round, whoever ran the persona. */
export function enter(persona: string, thought: Thought, context: RoundContext): void {
  const { round, onEvent } = context;
  const { outcome } = thought;
  const proposed = outcome === "proposed";
  const detail = proposed ? redactedLine(thought.candidate.title, 100) : redactedLine(thought.detail, 400);
  onEvent({ type: "attempt", persona, outcome, detail });
  const questions = "questions" in thought ? thought.questions.slice(0, 2) : [];
  round.attempts.push({
    persona,
    outcome,
    candidate: proposed ? admit(persona, thought.candidate, "model", context) : null,
    detail,
    questions: questions.map((question) => redactedLine(question, 250)),
  });
}

/** A patch that only takes a part of the change away leaves the real fix to be found. */
export function hasFix({ candidates }: Round): boolean {
  return candidates.some((candidate) => isPlainFix(candidate) && !candidate.dropsChange);
}
