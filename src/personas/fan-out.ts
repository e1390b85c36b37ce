import type { Ledger } from "../core/ledger.ts";
import type { Persona } from "../core/persona.ts";
import { messageOf } from "../core/text.ts";
import { converse, type Setting, type Thought } from "./conversation.ts";
import type { EarlierAttempt } from "./prompt.ts";

export interface PersonaThought {
  persona: string;
  thought: Thought;
}

/** Asks all personas at once. Whatever becomes of one, the others' answers are kept. */
export function fanOut(personas: Persona[], ledger: Ledger, setting: Setting): Promise<PersonaThought[]> {
  return Promise.all(
    personas.map(async (persona) => ({
      persona: persona.name,
      thought: await converse(persona, ownAttempts(ledger, persona), setting).catch(
        (error: unknown): Thought => ({
          outcome: "unanswered",
          detail: `Its turn broke off: ${messageOf(error)}`,
          temporary: true,
        }),
      ),
    })),
  );
}

function ownAttempts(ledger: Ledger, { name }: Persona): EarlierAttempt[] {
  return ledger.rounds
    .flatMap((round) => round.attempts)
    .filter(
      ({ persona, outcome }) => persona === name && ["proposed", "no-fix", "unusable"].includes(outcome),
    )
    .map((attempt) => ({
      attempt,
      candidate: ledger.candidates.find(({ key }) => key === attempt.candidate),
    }));
}
