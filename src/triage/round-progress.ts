import type { Config } from "../core/config.ts";
import type { Round, RoundEnd } from "../core/ledger.ts";
import { plural } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import { type Decision, decision, type Facts, type Step } from "./plan.ts";
import { allowance, candidatesOf, isVerified } from "./rounds.ts";

/** A new patch is worth asking for only if there is room for its trial and its confirmation. */
const TRIALS_PER_IDEA = 2;

/** The next move of a round that is open on the current head. */
export function advanceRound(round: Round, facts: Facts, config: Config, now: number): Decision {
  if (round.tree === null) {
    const wakeAt = pollAt(round.startedAt, now, 2_000);
    return decision("UNSTUCK", "Pinning the tree that failed.", [{ do: "control" }], wakeAt);
  }
  if (round.gated && round.baseline === null) {
    const wakeAt = pollAt(round.controls[0]?.startedAt ?? now, now);
    return decision("UNSTUCK", "The control must fail in the same way.", [{ do: "control" }], wakeAt);
  }

  const candidates = candidatesOf(facts.ledger, round);
  const pending = candidates.filter((candidate) => candidate.verdict === null);
  const unasked = round.personas.filter((name) => !round.attempts.some(({ persona }) => persona === name));
  const first = config.fanOut === "one-at-a-time" && round.automatic ? unasked.slice(0, 1) : unasked;
  // Experiments and the first fan-out belong together, also when a restart came between them.
  const awaitsFirstFanOut = round.attempts.length === 0 && round.outage === null && first.length > 0;
  if (!round.experimented || awaitsFirstFanOut) return think("UNSTUCK", first, facts, round);

  if (pending.length > 0) {
    const since = Math.max(...pending.map(({ trial }) => trial?.startedAt ?? now));
    const reason = `${plural(pending.length, "patch awaits", "patches await")} a verdict.`;
    return decision("EVALUATE", reason, [{ do: "evaluate" }], pollAt(since, now));
  }

  const verified = candidates.filter(isVerified).length;
  const unheard = round.attempts.filter(({ outcome }) => outcome === "over-budget");
  if (unheard[0] && unheard.length === round.attempts.length && verified === 0) {
    const reason = unheard[0].detail;
    return decision("CANCEL", reason, closing({ kind: "over-budget", reason, url: null }));
  }
  const due =
    verified > 0 && round.attempts.length > 0
      ? []
      : first.length > 0
        ? first
        : evolving(round, facts, config);
  if (due.length === 0 || round.outage?.retryAt === null) {
    const tried = plural(candidates.length, "patch", "patches");
    const reason =
      candidates.length > 0 ? `${verified} of ${tried} passed the gate.` : "No patch was found to try.";
    const best = ranked(candidates.filter(isVerified)).slice(0, config.reviewSuggestion ? 1 : 0);
    const offers = best.map((idea): Step => ({ do: "suggest", idea }));
    // Nothing plans the offer again once the round has ended.
    return decision("EVALUATE", reason, [...offers, ...closing({ kind: "finished", reason, url: null })]);
  }
  const spentLimit = limitReached(round, facts, config);
  if (spentLimit) {
    const reason = `The round stopped at its limit of ${spentLimit}.`;
    return decision("CANCEL", reason, closing({ kind: "over-budget", reason, url: null }));
  }
  if (round.outage && round.outage.retryAt > now) {
    return decision("WAIT", "The model is not answering.", [], round.outage.retryAt);
  }
  return think(first.length > 0 ? "UNSTUCK" : "EVOLVE", due, facts, round);
}

function think(directive: "UNSTUCK" | "EVOLVE", personas: string[], facts: Facts, round: Round): Decision {
  if (facts.history.head.state !== "red") {
    if (facts.history.head.unfinished) return decision("WAIT", "The failed checks are running again.");
    const reason = "The failed checks were run again, and no longer show a failure.";
    return decision("WAIT", reason, closing({ kind: "overtaken", reason, url: null }));
  }
  const work = [
    ...(round.experimented ? [] : ["running the experiments"]),
    ...(personas.length > 0 ? [`asking ${personas.join(", ")}`] : []),
  ].join(" and ");
  const cause =
    directive === "EVOLVE" ? "Nothing passed" : round.gated ? "The failure is real" : "With no gate";
  return decision(directive, `${cause}: ${work}.`, [{ do: "think", personas }]);
}

/** Personas with a generation left and a result to learn from. "No honest fix" is taken at its word. */
function evolving(round: Round, facts: Facts, config: Config): string[] {
  if (!round.gated) return [];
  return round.personas.filter((name) => {
    const attempts = round.attempts.filter(({ persona }) => persona === name);
    const last = attempts.at(-1);
    const verdict = facts.ledger.candidates.find(({ key }) => key === last?.candidate)?.verdict?.kind;
    const canLearn = last?.outcome === "unusable" || verdict === "failed" || verdict === "rejected";
    return canLearn && attempts.length < config.generations;
  });
}

function limitReached(round: Round, facts: Facts, { limits }: Config): string | null {
  const left = allowance(facts.ledger, round, limits);
  if (left.requests <= 0) return plural(limits.requestsPerRound, "model request");
  if (left.tokens <= 0) return "tokens";
  const noRoom = round.gated && round.usage.trials + TRIALS_PER_IDEA > limits.trialsPerRound;
  return noRoom ? plural(limits.trialsPerRound, "trial") : null;
}

function closing(end: RoundEnd): Step[] {
  return [{ do: "end-round", end }, { do: "cleanup" }];
}

/** Polls less often the longer a wait has lasted, since every look costs quota. */
function pollAt(since: number, now: number, shortest = 20_000): number {
  return now + Math.min(120_000, Math.max(shortest, Math.round((now - since) / 3)));
}
