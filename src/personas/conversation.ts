import type { Limits } from "../core/config.ts";
import type { Sha } from "../core/history.ts";
import type { Message, Model } from "../core/model.ts";
import type { Persona } from "../core/persona.ts";
import type { RepoReader } from "../core/ports.ts";
import type { NewCandidate } from "../core/task.ts";
import { clip } from "../core/text.ts";
import { ask, withinSeconds } from "./ask.ts";
import type { Briefing } from "./briefing.ts";
import { applyEdits } from "./edits.ts";
import { lookUp, stillUnseen } from "./lookups.ts";
import type { Meter } from "./meter.ts";
import { type EarlierAttempt, openingMessages } from "./prompt.ts";
import { parseReply, REPLY_JSON_SCHEMA } from "./reply.ts";

const LOOKUP_TURNS = 3;
const SMALLEST_BRIEFING = 2_000;
/** A broken reply is shown back only in part, as it is often a runaway. */
const ECHO_CHARS = 1_500;

export interface Setting {
  model: Model;
  meter: Meter;
  reader: RepoReader;
  commit: Sha;
  briefing: Briefing;
  limits: Limits;
  signal?: AbortSignal;
}

export type Thought =
  | { outcome: "proposed"; candidate: NewCandidate; questions: string[] }
  | { outcome: "no-fix"; detail: string; questions: string[] }
  | { outcome: "unusable" | "refused" | "over-budget"; detail: string }
  | { outcome: "unanswered"; detail: string; transient: boolean };

/** One persona's whole turn, in a context of its own. */
export async function converse(
  persona: Persona,
  earlier: EarlierAttempt[],
  setting: Setting,
): Promise<Thought> {
  return withinSeconds(setting.limits.personaSeconds, setting.signal, (signal) =>
    talkWithinContext(persona, earlier, setting, signal),
  );
}

async function talkWithinContext(
  persona: Persona,
  earlier: EarlierAttempt[],
  setting: Setting,
  signal: AbortSignal,
): Promise<Thought> {
  // No server says how large its context is, so an overflow is met by starting again with less.
  for (let size = setting.limits.briefingChars; size >= SMALLEST_BRIEFING; ) {
    const briefing = setting.briefing(size);
    const thought = await talk(openingMessages(briefing, persona, earlier), size / 2, setting, signal);
    if (thought) return thought;
    size = Math.floor(briefing.length / 2);
  }
  const detail =
    "The briefing does not fit the model's context. Give the model a context of at least 8,000 tokens.";
  return { outcome: "unanswered", detail, transient: false };
}

/** Null when the conversation outgrows the model's context. */
async function talk(
  opening: Message[],
  lookupChars: number,
  setting: Setting,
  signal: AbortSignal,
): Promise<Thought | null> {
  const { model, meter, reader, commit } = setting;
  const messages = [...opening];
  const left = { lookups: LOOKUP_TURNS, rewrites: 1, editRepairs: 1 };
  for (;;) {
    const answer = await ask(model, meter, { messages, schema: REPLY_JSON_SCHEMA }, signal);
    if (answer.kind === "too-long") return null;
    if (answer.kind === "over-budget" || answer.kind === "refused")
      return { outcome: answer.kind, detail: answer.detail };
    if (answer.kind !== "text") {
      return { outcome: "unanswered", detail: answer.detail, transient: answer.kind === "unavailable" };
    }
    const goOn = (said: string, content: string): void => {
      messages.push({ role: "assistant", content: said || "(nothing)" }, { role: "user", content });
    };

    const parsed = parseReply(answer.text);
    if (!parsed.ok) {
      const problem = answer.truncated ? "it was cut off at the length limit" : parsed.problem;
      if (left.rewrites-- === 0)
        return { outcome: "unusable", detail: `The reply could not be read: ${problem}.` };
      goOn(
        clip(answer.text, ECHO_CHARS),
        `That reply could not be read: ${problem}. Send one short, complete JSON object.`,
      );
      continue;
    }

    const { reply } = parsed;
    const said = JSON.stringify(reply);
    const asksToSee = reply.read.length + reply.grep.length > 0;
    const unseen = stillUnseen(reply, messages.map(({ content }) => content).join("\n"));
    const hasNews = unseen.read.length + unseen.grep.length > 0;
    if (left.lookups > 0 && (hasNews || (asksToSee && reply.edits.length === 0))) {
      const next =
        --left.lookups === 0
          ? 'That was your last look. Answer now, with "read" and "grep" empty.'
          : "Reply with the JSON object.";
      const shown = hasNews
        ? await lookUp(reader, commit, unseen, lookupChars)
        : "All of that is shown above.";
      goOn(said, `${shown}\n\n${next}`);
      continue;
    }
    const { title, diagnosis, assumption, questions } = reply;
    if (reply.edits.length === 0) {
      if (!asksToSee) return { outcome: "no-fix", detail: diagnosis || title, questions };
      return { outcome: "unusable", detail: "It kept asking for files and gave no answer." };
    }

    const edited = await applyEdits(reply.edits, (path) => reader.read(commit, path));
    if (edited.ok) {
      const candidate = { title, diagnosis, assumption, changes: edited.changes, dropsChange: false };
      return { outcome: "proposed", candidate, questions };
    }
    if (left.editRepairs-- === 0)
      return { outcome: "unusable", detail: `The edits did not apply: ${edited.problem}.` };
    goOn(
      said,
      `None of your edits were applied: ${edited.problem}. Send the whole JSON object again, corrected.`,
    );
  }
}
