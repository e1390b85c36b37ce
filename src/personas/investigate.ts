import type { Limits } from "../core/config.ts";
import type { RoundEvent } from "../core/events.ts";
import type { Message, Model } from "../core/model.ts";
import type { Persona } from "../core/persona.ts";
import type { RepoReader, Shell } from "../core/ports.ts";
import type { Dossier } from "../core/task.ts";
import { messageOf, shortHash } from "../core/text.ts";
import { redactedLine } from "../redact/redact.ts";
import { type Thought, work } from "./agent.ts";
import { ask } from "./ask.ts";
import type { Briefing } from "./briefing/briefing.ts";
import { Draft } from "./draft.ts";
import type { Meter } from "./meter.ts";
import { type EarlierAttempt, openingMessages } from "./prompt.ts";
import { whyRepeated } from "./repeats.ts";
import { describeCall } from "./tools.ts";
import { trajectoryOf } from "./trajectory.ts";
import type { Turn } from "./turn.ts";

const SMALLEST_BRIEFING = 2_000;
const TOO_LONG =
  "The briefing does not fit the model's context. Give the model a context of at least 8,000 tokens.";

/** What all personas of a round have in common. None of it holds anything that one of them said or did. */
export interface Setting {
  model: Model;
  meter: Meter;
  reader: RepoReader;
  shell: Shell | undefined;
  dossier: Dossier;
  briefing: Briefing;
  limits: Limits;
  signal?: AbortSignal;
  /** What the round has spent so far. */
  tokens(): number;
  onEvent(event: RoundEvent): void;
}

/** One persona's whole turn, in a context and a copy of its own. Whatever becomes of it, it does not throw. */
export async function investigate(
  persona: Persona,
  earlier: EarlierAttempt[],
  turn: Turn,
  setting: Setting,
): Promise<Thought> {
  const { model, meter, reader, shell, dossier, limits, onEvent } = setting;
  const signal = AbortSignal.any([turn.ended, ...(setting.signal ? [setting.signal] : [])]);
  const own = earlier.filter(
    ({ attempt }) =>
      attempt.persona === persona.name && ["proposed", "no-fix", "unusable"].includes(attempt.outcome),
  );
  let messages: Message[] = [];
  try {
    // No server says how large its context is, so an overflow is met by starting again with less.
    for (let size = limits.briefingChars; size >= SMALLEST_BRIEFING; ) {
      const briefing = setting.briefing(size);
      const cacheKey = shortHash(briefing);
      messages = openingMessages(briefing, persona, own);
      const thought = await work({
        messages,
        draft: new Draft(reader, dossier.tree.commit),
        turn,
        shell,
        resultChars: size / 2,
        ask: (question) => ask(model, meter, { ...question, cacheKey }, signal),
        // A repeat costs only a run, which is less than a paid answer that is lost to a failed read.
        objectTo: (changes) => whyRepeated(changes, dossier, reader).catch(() => null),
        onCall(call) {
          const doing = redactedLine(describeCall(call), 120);
          onEvent({ type: "step", persona: persona.name, doing, tokens: setting.tokens() });
        },
      });
      if (thought) return thought;
      size = Math.floor(briefing.length / 2);
    }
    return { outcome: "unanswered", detail: TOO_LONG, transient: false };
  } catch (error) {
    return { outcome: "unanswered", detail: `Its turn broke off: ${messageOf(error)}`, transient: true };
  } finally {
    turn.end();
    onEvent({ type: "trajectory", persona: persona.name, text: trajectoryOf(persona.name, messages) });
  }
}
