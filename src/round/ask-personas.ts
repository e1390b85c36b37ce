import { setTimeout as sleep } from "node:timers/promises";
import type { Limits } from "../core/config.ts";
import type { Model } from "../core/model.ts";
import { isLocal } from "../core/ports.ts";
import type { Round } from "../core/round.ts";
import { addUsage, allowance, totalUsage } from "../core/round.ts";
import type { Dossier } from "../core/task.ts";
import { advanceTrials } from "../gate/trials.ts";
import { lastingTrouble } from "../gate/trouble.ts";
import type { Thought } from "../personas/agent.ts";
import { prepareBriefing } from "../personas/briefing/briefing.ts";
import { investigate } from "../personas/investigate.ts";
import { estimateTokens, Meter } from "../personas/meter.ts";
import { shareTurns, type Turn } from "../personas/turn.ts";
import { redactedLine } from "../redact/redact.ts";
import { enter, hasFix } from "./answers.ts";
import type { RoundContext } from "./context.ts";
import { sharpenExcerpts } from "./dossier.ts";

/** A fan-out lost to a crash is repeated once. More would be spending that nobody can see. */
const MOST_UNRECORDED_FAN_OUTS = 2;
/** The part of the budget that the personas leave for the reviewer. */
const KEPT_FOR_REVIEWS = 0.1;
/** Requests that are sent together all miss a provider's cache, so the first gets this long to fill it. */
const HEAD_START_MS = 3_000;
const LOOK_EVERY_MS = 1_000;
const LOOKS_BETWEEN_POLLS_OF_CI = 30;

interface Seat {
  persona: string;
  turn: Turn;
  thought?: Thought;
}

/** Asks the personas, each in a context of its own, and enters every answer in the round. */
export async function askPersonas(names: string[], dossier: Dossier, context: RoundContext): Promise<void> {
  const { round, model, reader, workspace, checks, journal, signal, onEvent } = context;
  const { limits, review } = context.rules;
  const obstacle =
    round.unrecordedFanOuts >= MOST_UNRECORDED_FAN_OUTS
      ? "Lateral was interrupted twice while it waited for the answer."
      : isLocal(checks) && checks.barsModels;
  if (!model || obstacle) {
    const thought = {
      outcome: "unanswered",
      detail: obstacle || "No model is set.",
      transient: false,
    } as const;
    for (const persona of names) enter(persona, thought, context);
    return;
  }

  const briefing = await prepareBriefing(await sharpened(dossier, context), reader, round);
  const personas = names.flatMap((name) => context.personas.filter((persona) => persona.name === name));
  const unrecordedFanOuts = round.unrecordedFanOuts + 1;
  await journal.save({ ...chargedInAdvance(round, personas.length, limits), unrecordedFanOuts });
  round.unrecordedFanOuts = unrecordedFanOuts;
  onEvent({ type: "personas", personas: names });

  const [before, left, part] = [round.usage, allowance(round, limits), review ? 1 - KEPT_FOR_REVIEWS : 1];
  const turns = shareTurns(
    personas.length,
    { requests: left.requests * part, tokens: left.tokens * part },
    limits,
  );
  const meter = new Meter(left, limits.replyTokens, () => turns.filter(({ isOver }) => !isOver).length);
  const tokens = (): number =>
    [before, meter.used].reduce((sum, it) => sum + it.inputTokens + it.outputTokens, 0);
  const setting = {
    model: withHeadStart(model),
    meter,
    reader,
    dossier,
    briefing,
    limits,
    signal,
    tokens,
    onEvent,
  };
  const earlier = [
    ...journal.earlierAttempts,
    ...round.attempts.map((attempt) => ({
      attempt,
      candidate: round.candidates.find(({ key }) => key === attempt.candidate),
    })),
  ];
  const seats: Seat[] = [];
  const all = Promise.all(
    personas.map(async (persona, at) => {
      const seat: Seat = { persona: persona.name, turn: turns[at] as Turn };
      seats.push(seat);
      seat.thought = await investigate(persona, earlier, seat.turn, { ...setting, shell: workspace?.shell });
    }),
  );
  const rest = await judgeMeanwhile(all, seats, { ...context, meter });
  round.unrecordedFanOuts = 0;
  addUsage(round, meter.take());
  signal?.throwIfAborted();

  // With a fix in hand, nobody need wait for a model that is down.
  round.outage = rest.length === seats.length && !hasFix(round) ? outageIn(rest, context) : null;
  if (round.outage) round.lostRequests += meter.used.requests;
  else for (const { persona, thought } of rest) if (thought) enter(persona, thought, context);
}

/**
 * While some personas are at work, stores the answers of the others and gives them to the gate. This alone changes
 * the round meanwhile. It returns the seats that it has not entered.
 */
async function judgeMeanwhile(
  all: Promise<unknown>,
  seats: Seat[],
  context: RoundContext & { meter: Meter },
): Promise<Seat[]> {
  const { round, rules, checks, journal, meter } = context;
  const isOver = all.then(() => true);
  let [rest, isHurried] = [seats, false];
  for (let looks = 1; !(await Promise.race([isOver, sleep(LOOK_EVERY_MS, false, { ref: false })])); looks++) {
    // Silence is kept back, since it is an outage if it comes from all.
    const answered = rest.filter(({ thought }) => thought && thought.outcome !== "unanswered");
    rest = rest.filter((seat) => !answered.includes(seat));
    addUsage(round, meter.take());
    for (const { persona, thought } of answered) if (thought) enter(persona, thought, context);
    const isDue = isLocal(checks) || looks % LOOKS_BETWEEN_POLLS_OF_CI === 0;
    try {
      if (answered.length > 0) await journal.save(chargedInAdvance(round, rest.length, rules.limits));
      if (isDue && round.candidates.some(({ verdict }) => verdict === null)) await advanceTrials(context);
    } catch {
      // The answers still to come are paid for. What went wrong is met again by the round's next move.
      await all;
    }
    if (!isHurried && hasFix(round)) for (const { turn } of seats) turn.hurry();
    isHurried = hasFix(round);
  }
  return rest;
}

function withHeadStart(model: Model): Model {
  let first: Promise<unknown> | undefined;
  return {
    name: model.name,
    complete(request) {
      if (first) return first.then(() => model.complete(request));
      const reply = model.complete(request);
      first = Promise.race([reply, sleep(HEAD_START_MS, null, { ref: false })]);
      return reply;
    },
  };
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

/** What is stored is all that a crash leaves, so it is charged one full request for each persona at work. */
function chargedInAdvance(round: Round, personas: number, limits: Limits): Round {
  const left = allowance(round, limits);
  const each = estimateTokens([{ content: " ".repeat(limits.briefingChars) }]) + limits.replyTokens;
  const charge = {
    requests: Math.max(0, Math.min(personas, left.requests)),
    inputTokens: Math.max(0, Math.min(personas * each, left.tokens)),
  };
  return { ...round, usage: totalUsage([round.usage, charge]) };
}

/** Silence from every persona is the model's fault, not an answer. */
function outageIn(seats: Seat[], { round, journal, now }: RoundContext): Round["outage"] {
  const silences = seats.flatMap(({ thought }) => (thought?.outcome === "unanswered" ? [thought] : []));
  if (!silences[0] || silences.length < seats.length) return null;
  const times = round.outage?.times ?? 0;
  const pause = silences.some(({ transient }) => transient) ? journal.outagePausesMs[times] : undefined;
  return {
    times: times + 1,
    detail: redactedLine(silences[0].detail, 300),
    retryAt: pause === undefined ? null : now() + pause,
  };
}
