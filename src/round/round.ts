import type { Round, RoundEnd } from "../core/round.ts";
import { isSuggestion, totalUsage } from "../core/round.ts";
import { settle } from "../gate/verdict.ts";

export type RoundPlan = Pick<Round, "number" | "startedAt" | "personas" | "hint" | "target" | "gated">;

export function newRound(plan: RoundPlan): Round {
  return {
    ...plan,
    controls: [],
    steadiness: { red: 0, other: 0, wavered: false },
    baseline: null,
    experimented: false,
    findings: [],
    unrecordedFanOuts: 0,
    outage: null,
    lostRequests: 0,
    attempts: [],
    candidates: [],
    usage: totalUsage([]),
    end: null,
  };
}

/** Only a suggestion keeps its patch, so that nothing which did not pass can ever be shown. */
export function endRound(round: Round, end: RoundEnd): void {
  const unjudged = {
    kind: "inconclusive",
    reason: "The round ended before its verdict.",
    url: null,
  } as const;
  round.end = end;
  round.controls = [];
  round.candidates = round.candidates
    .map((candidate) => (candidate.verdict ? candidate : settle(candidate, unjudged)))
    .map((candidate) => (isSuggestion(candidate) ? candidate : { ...candidate, patch: null, excerpt: null }));
}
