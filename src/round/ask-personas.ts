import { type Attempt, type Round, totalUsage } from "../core/ledger.ts";
import type { Model } from "../core/model.ts";
import { lastingTrouble } from "../gate/trouble.ts";
import { prepareBriefing } from "../personas/briefing.ts";
import { fanOut, type PersonaThought } from "../personas/fan-out.ts";
import { Meter } from "../personas/meter.ts";
import { redactedLine } from "../redact/redact.ts";
import { type Context, currentRound, type Ports, updateRound } from "../triage/context.ts";
import { allowance } from "../triage/rounds.ts";
import { admit } from "./admit.ts";
import { type Dossier, sharpenExcerpts } from "./dossier.ts";
import { experiment, openDossier } from "./experiment.ts";

/** A fan-out lost to a crash is repeated once. More would be spending that nobody can see. */
const MOST_UNRECORDED_FAN_OUTS = 2;

/** Runs the experiments if they are still to do, asks the personas, and enters every result in the ledger. */
export async function think(names: string[], context: Context): Promise<void> {
  const { ports } = context;
  const { experimented, unrecordedFanOuts } = currentRound(context);
  const dossier = await openDossier(context);
  if (!experimented) await experiment(dossier, context);
  if (names.length === 0) return;

  if (ports.model && unrecordedFanOuts < MOST_UNRECORDED_FAN_OUTS)
    return askPersonas(names, ports.model, dossier, context);
  const detail = ports.model
    ? "Lateral was interrupted twice while it waited for the answer."
    : "No model is set.";
  const thought = { outcome: "unanswered", detail, temporary: false } as const;
  enter(
    names.map((persona) => ({ persona, thought })),
    dossier,
    context,
  );
}

async function askPersonas(names: string[], model: Model, dossier: Dossier, context: Context): Promise<void> {
  const {
    ports,
    facts,
    config: { limits },
  } = context;
  const round = currentRound(context);
  const sharpened = await sharpenExcerpts(dossier, ports.logs).catch((error: unknown) => {
    ports.onWarning(`The briefing was made without the last green log: ${lastingTrouble(error, context)}`);
    return dossier;
  });
  const briefing = await prepareBriefing(sharpened, ports.reader, round);
  const personas = names.flatMap((name) => facts.personas.filter((persona) => persona.name === name));
  const meter = new Meter(allowance(facts.ledger, round, limits), limits.replyTokens, personas.length);
  updateRound(context, { unrecordedFanOuts: round.unrecordedFanOuts + 1 });
  await context.record();

  const setting = { model, meter, reader: ports.reader, commit: dossier.tree.commit, briefing, limits };
  const thoughts = await fanOut(personas, facts.ledger, setting);
  updateRound(context, { unrecordedFanOuts: 0, usage: totalUsage([round.usage, meter.used]) });

  const outage = outageIn(thoughts, round, ports);
  updateRound(context, { outage, lostRequests: round.lostRequests + (outage ? meter.used.requests : 0) });
  if (!outage) enter(thoughts, dossier, context);
}

/** Silence from every persona is the model's fault, not an answer. */
function outageIn(thoughts: PersonaThought[], round: Round, ports: Ports): Round["outage"] {
  const silences = thoughts.flatMap(({ thought }) => (thought.outcome === "unanswered" ? [thought] : []));
  if (!silences[0] || silences.length < thoughts.length) return null;
  const times = round.outage?.times ?? 0;
  const pause = silences.some(({ temporary }) => temporary) ? ports.outagePausesMs[times] : undefined;
  return {
    times: times + 1,
    detail: redactedLine(silences[0].detail, 300),
    retryAt: pause === undefined ? null : ports.now() + pause,
  };
}

function enter(thoughts: PersonaThought[], dossier: Dossier, context: Context): void {
  const attempts: Attempt[] = [];
  const bar = context.ports.lab?.barsModels;
  for (const { persona, thought } of thoughts) {
    const proposed = thought.outcome === "proposed";
    attempts.push({
      persona,
      outcome: thought.outcome,
      candidate: proposed ? admit(persona, thought.proposal, dossier, context, bar) : null,
      detail: proposed ? redactedLine(thought.proposal.title, 100) : redactedLine(thought.detail, 400),
      questions:
        "questions" in thought
          ? thought.questions.slice(0, 2).map((question) => redactedLine(question, 250))
          : [],
    });
  }
  updateRound(context, { attempts: [...currentRound(context).attempts, ...attempts] });
}
