import type { Limits } from "../core/config.ts";
import type { Round, RoundEnd } from "../core/round.ts";
import { allowance, isSuggestion } from "../core/round.ts";
import { plural } from "../core/text.ts";
import type { RoundRules } from "../gate/gate.ts";

/** A new patch is worth asking for only if there is room for its trial and its confirmation. */
const TRIALS_PER_CANDIDATE = 2;

export type Move =
  | { do: "control" }
  /** Runs the experiments if they are still to do, and asks these personas. `again` is for a new generation. */
  | { do: "propose"; personas: string[]; again: boolean }
  | { do: "judge" }
  | { do: "wait"; until: number }
  | { do: "end"; end: RoundEnd };

/** What an open round does next. It depends on the round's state alone, so any process comes to the same move. */
export function nextMove(round: Round, rules: RoundRules, now: number): Move {
  const { candidates, attempts, outage } = round;
  if (round.gated && round.baseline === null) return { do: "control" };

  const unasked = round.personas.filter((name) => !attempts.some(({ persona }) => persona === name));
  const first = rules.oneAtATime ? unasked.slice(0, 1) : unasked;
  // Experiments and the first fan-out belong together, also when a restart came between them.
  const awaitsFirstFanOut = attempts.length === 0 && outage === null && first.length > 0;
  if (!round.experimented || awaitsFirstFanOut) return { do: "propose", personas: first, again: false };
  if (candidates.some(({ verdict }) => verdict === null)) return { do: "judge" };

  const suggestions = candidates.filter(isSuggestion).length;
  const unheard = attempts.filter(({ outcome }) => outcome === "over-budget");
  if (unheard[0] && unheard.length === attempts.length && suggestions === 0)
    return end("over-budget", unheard[0].detail);

  const isSolved = suggestions > 0 && attempts.length > 0;
  const due = isSolved ? [] : first.length > 0 ? first : evolving(round, rules);
  if (due.length === 0 || outage?.retryAt === null) {
    const tried = plural(candidates.length, "patch", "patches");
    return end(
      "finished",
      candidates.length > 0 ? `${suggestions} of ${tried} passed the gate.` : "No patch was found to try.",
    );
  }
  const limit = limitReached(round, rules.limits);
  if (limit) return end("over-budget", `The round stopped at its limit of ${limit}.`);
  if (outage && outage.retryAt > now) return { do: "wait", until: outage.retryAt };
  return { do: "propose", personas: due, again: first.length === 0 };
}

function end(kind: RoundEnd["kind"], reason: string): Move {
  return { do: "end", end: { kind, reason, url: null } };
}

/** Personas with a generation left and a result to learn from. "No honest fix" is taken at its word. */
function evolving(round: Round, { generations }: RoundRules): string[] {
  if (!round.gated) return [];
  return round.personas.filter((name) => {
    const attempts = round.attempts.filter(({ persona }) => persona === name);
    const last = attempts.at(-1);
    const candidate = round.candidates.find(({ key }) => key === last?.candidate);
    const verdict = candidate?.verdict?.kind;
    const wasBent = verdict === "inconclusive" && candidate?.split?.bend && candidate.excerpt !== null;
    const canLearn =
      last?.outcome === "unusable" || verdict === "failed" || verdict === "rejected" || wasBent;
    return canLearn && attempts.length < generations;
  });
}

function limitReached(round: Round, limits: Limits): string | null {
  const left = allowance(round, limits);
  if (left.requests <= 0) return plural(limits.requestsPerRound, "model request");
  if (left.tokens <= 0) return "tokens";
  const noRoom = round.gated && round.usage.trials + TRIALS_PER_CANDIDATE > limits.trialsPerRound;
  return noRoom ? plural(limits.trialsPerRound, "trial") : null;
}
