import type { Persona } from "../core/persona.ts";
import { messageOf } from "../core/text.ts";
import { converse, type Setting, type Thought } from "./conversation.ts";
import type { EarlierAttempt } from "./prompt.ts";

export interface PersonaThought {
  persona: string;
  thought: Thought;
}

/** Asks all personas at once. Whatever becomes of one, the others' answers are kept. */
export function fanOut(
  personas: Persona[],
  earlier: EarlierAttempt[],
  setting: Setting,
): Promise<PersonaThought[]> {
  return Promise.all(
    personas.map(async (persona) => ({
      persona: persona.name,
      thought: await converse(persona, ownAttempts(earlier, persona), setting).catch(
        (error: unknown): Thought => ({
          outcome: "unanswered",
          detail: `Its turn broke off: ${messageOf(error)}`,
          transient: true,
        }),
      ),
    })),
  );
}

function ownAttempts(earlier: EarlierAttempt[], { name }: Persona): EarlierAttempt[] {
  return earlier.filter(
    ({ attempt }) => attempt.persona === name && ["proposed", "no-fix", "unusable"].includes(attempt.outcome),
  );
}
