import type { Limits } from "../core/config.ts";
import { isLocal } from "../core/ports.ts";
import type { Round } from "../core/round.ts";
import { addUsage, allowance, totalUsage } from "../core/round.ts";
import type { Dossier } from "../core/task.ts";
import { lastingTrouble } from "../gate/trouble.ts";
import { prepareBriefing } from "../personas/briefing.ts";
import type { PersonaThought } from "../personas/fan-out.ts";
import { fanOut } from "../personas/fan-out.ts";
import { estimateTokens, Meter } from "../personas/meter.ts";
import { redactedLine } from "../redact/redact.ts";
import { admit } from "./admit.ts";
import type { RoundContext } from "./context.ts";
import { sharpenExcerpts } from "./dossier.ts";

/** A fan-out lost to a crash is repeated once. More would be spending that nobody can see. */
const MOST_UNRECORDED_FAN_OUTS = 2;

/** Asks the personas, each in a context of its own, and enters every answer in the round. */
export async function askPersonas(names: string[], dossier: Dossier, context: RoundContext): Promise<void> {
  const { round, model, reader, journal, signal, onEvent } = context;
  const { limits } = context.rules;
  if (!model || round.unrecordedFanOuts >= MOST_UNRECORDED_FAN_OUTS) {
    const detail = model
      ? "Lateral was interrupted twice while it waited for the answer."
      : "No model is set.";
    const thought = { outcome: "unanswered", detail, transient: false } as const;
    for (const persona of names) enter({ persona, thought }, context);
    return;
  }

  const briefing = await prepareBriefing(await sharpened(dossier, context), reader, round);
  const personas = names.flatMap((name) => context.personas.filter((persona) => persona.name === name));
  await journal.save(chargedInAdvance(round, personas.length, limits));
  onEvent({ type: "personas", personas: names });

  const meter = new Meter(allowance(round, limits), limits.replyTokens, personas.length);
  const own = round.attempts.map((attempt) => ({
    attempt,
    candidate: round.candidates.find(({ key }) => key === attempt.candidate),
  }));
  const setting = { model, meter, reader, commit: dossier.tree.commit, briefing, limits, signal };
  const thoughts = await fanOut(personas, [...journal.earlierAttempts, ...own], setting);
  round.unrecordedFanOuts = 0;
  addUsage(round, meter.used);
  signal?.throwIfAborted();

  round.outage = outageIn(thoughts, context);
  if (round.outage) round.lostRequests += meter.used.requests;
  else for (const thought of thoughts) enter(thought, context);
}

/** On this machine a green log costs a run of the base, which is one of the experiments. */
async function sharpened(dossier: Dossier, context: RoundContext): Promise<Dossier> {
  if (!context.experiments && isLocal(context.checks)) return dossier;
  return sharpenExcerpts(dossier, context.logs).catch((error: unknown) => {
    const message = `The briefing was made without the last green log: ${lastingTrouble(error, context)}`;
    context.onEvent({ type: "warning", message });
    return dossier;
  });
}

/** What is stored before a fan-out is all that a crash leaves, so it is charged one full request for each persona. */
function chargedInAdvance(round: Round, personas: number, limits: Limits): Round {
  const left = allowance(round, limits);
  const each = estimateTokens([{ content: " ".repeat(limits.briefingChars) }]) + limits.replyTokens;
  const charge = {
    requests: Math.max(0, Math.min(personas, left.requests)),
    inputTokens: Math.max(0, Math.min(personas * each, left.tokens)),
  };
  return {
    ...round,
    unrecordedFanOuts: round.unrecordedFanOuts + 1,
    usage: totalUsage([round.usage, charge]),
  };
}

/** Silence from every persona is the model's fault, not an answer. */
function outageIn(thoughts: PersonaThought[], { round, journal, now }: RoundContext): Round["outage"] {
  const silences = thoughts.flatMap(({ thought }) => (thought.outcome === "unanswered" ? [thought] : []));
  if (!silences[0] || silences.length < thoughts.length) return null;
  const times = round.outage?.times ?? 0;
  const pause = silences.some(({ transient }) => transient) ? journal.outagePausesMs[times] : undefined;
  return {
    times: times + 1,
    detail: redactedLine(silences[0].detail, 300),
    retryAt: pause === undefined ? null : now() + pause,
  };
}

function enter({ persona, thought }: PersonaThought, context: RoundContext): void {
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
