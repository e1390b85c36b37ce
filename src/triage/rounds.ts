import type { Config, Limits } from "../core/config.ts";
import type { Round, RoundEnd, Usage } from "../core/round.ts";
import { isSuggestion, totalUsage } from "../core/round.ts";
import { unique } from "../core/text.ts";
import type { RoundRules } from "../gate/gate.ts";
import { ranked } from "../gate/ranking.ts";
import { endRound } from "../round/round.ts";
import type { CandidateEntry, Ledger, RoundEntry } from "./ledger.ts";
import type { PullRequest } from "./ports.ts";

/** Only the latest round can be open. */
export function openRound(ledger: Ledger): RoundEntry | null {
  const latest = ledger.rounds.at(-1);
  return latest && latest.end === null ? latest : null;
}

/** Whether a round or a verdict still speaks of the pull request as it stands. */
export function isCurrent(work: RoundEntry | CandidateEntry, pullRequest: PullRequest): boolean {
  return work.head === pullRequest.head && work.baseBranch === pullRequest.baseBranch;
}

/** The round of an entry, to be worked on. It includes an earlier round's patch that a persona has reached again. */
export function roundOf(ledger: Ledger, entry: RoundEntry): Round {
  const candidates = ledger.candidates.filter(
    ({ key, round }) => round === entry.number || entry.attempts.some(({ candidate }) => candidate === key),
  );
  return structuredClone({ ...entry, candidates });
}

/** A verdict is reused unless the base has moved under it, its round could not reach one, or it was a pass that no split has checked. */
export function holdsFor(candidate: CandidateEntry, { number, tree }: RoundEntry): boolean {
  const isSplit = candidate.split !== undefined || !isSuggestion(candidate);
  return (
    candidate.round === number ||
    (candidate.tree.commit === tree?.commit && candidate.verdict?.kind !== "inconclusive" && isSplit)
  );
}

/** The ledger with this state of its latest round. New suggestions get the next numbers, best first. */
export function withRound(ledger: Ledger, entry: RoundEntry, round: Round): Ledger {
  const { candidates, ...state } = structuredClone(round);
  const { number, head, baseBranch, tree } = entry;
  const entries = new Map(ledger.candidates.map((candidate) => [candidate.key, candidate]));
  for (const candidate of candidates) {
    const known = entries.get(candidate.key);
    const personas = unique([...(known?.personas ?? []), ...candidate.personas]);
    if (known && holdsFor(known, entry))
      entries.set(known.key, { ...known, ...candidate, personas, number: known.number });
    else if (tree)
      entries.set(candidate.key, {
        ...candidate,
        personas,
        round: number,
        head,
        baseBranch,
        tree,
        number: null,
      });
  }
  let { nextIdeaNumber } = ledger;
  const unnumbered = [...entries.values()].filter((one) => isSuggestion(one) && one.number === null);
  for (const one of ranked(unnumbered)) entries.set(one.key, { ...one, number: nextIdeaNumber++ });
  const rounds = ledger.rounds.with(-1, { ...entry, ...state });
  return { ...ledger, nextIdeaNumber, rounds, candidates: [...entries.values()] };
}

export function endOpenRound(ledger: Ledger, end: RoundEnd): Ledger {
  const entry = openRound(ledger);
  if (!entry) return ledger;
  const round = roundOf(ledger, entry);
  endRound(round, end);
  return withRound(ledger, entry, round);
}

/** A round is not used up if it had no gate, the model never answered, or a push overtook it at its start. */
export function countsAsAutomatic(round: RoundEntry): boolean {
  const unanswered = round.outage !== null && round.attempts.length === 0;
  const stillborn = round.end?.kind === "overtaken" && !round.experimented;
  return round.automatic && round.gated && !unanswered && !stillborn;
}

export function automaticFingerprints(ledger: Ledger): (string | null)[] {
  return [
    ...ledger.folded.fingerprints,
    ...ledger.rounds.filter(countsAsAutomatic).map((r) => r.target.fingerprint),
  ];
}

export function spent(ledger: Ledger): Usage {
  return totalUsage([ledger.folded.usage, ...ledger.rounds.map((round) => round.usage)]);
}

export function tokensLeftForPullRequest(ledger: Ledger, limits: Limits): number {
  const { inputTokens, outputTokens } = spent(ledger);
  return limits.tokensPerPullRequest - inputTokens - outputTokens;
}

/** `tokensLeft` is what earlier rounds have left of the pull request's budget. */
export function rulesFor(
  { limits, generations, protectedPaths, fanOut, review }: Config,
  { automatic = false, tokensLeft = limits.tokensPerPullRequest } = {},
): RoundRules {
  return {
    limits: { ...limits, tokensPerRound: Math.min(limits.tokensPerRound, tokensLeft) },
    generations,
    protectedPaths,
    review,
    oneAtATime: automatic && fanOut === "one-at-a-time",
  };
}

export function rulesForEntry(ledger: Ledger, { automatic, usage }: RoundEntry, config: Config): RoundRules {
  const tokensLeft = tokensLeftForPullRequest(ledger, config.limits) + usage.inputTokens + usage.outputTokens;
  return rulesFor(config, { automatic, tokensLeft });
}
