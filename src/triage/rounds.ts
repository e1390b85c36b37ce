import type { Limits } from "../core/config.ts";
import type { PullRequest } from "../core/history.ts";
import {
  type Candidate,
  type Ledger,
  type Round,
  type RoundEnd,
  totalUsage,
  type Usage,
} from "../core/ledger.ts";
import { settle } from "../gate/verdict.ts";

type RoundPlan = Pick<Round, "automatic" | "personas" | "hint" | "target" | "gated">;

export function newRound(ledger: Ledger, pullRequest: PullRequest, plan: RoundPlan, now: number): Round {
  return {
    ...plan,
    number: ledger.folded.rounds + ledger.rounds.length + 1,
    startedAt: now,
    head: pullRequest.head,
    baseBranch: pullRequest.baseBranch,
    tree: null,
    controls: [],
    steadiness: { red: 0, other: 0, wavered: false },
    baseline: null,
    experimented: false,
    findings: [],
    unrecordedFanOuts: 0,
    outage: null,
    lostRequests: 0,
    attempts: [],
    usage: totalUsage([]),
    end: null,
  };
}

/** Only the latest round can be open. */
export function openRound(ledger: Ledger): Round | null {
  const latest = ledger.rounds.at(-1);
  return latest && latest.end === null ? latest : null;
}

/** Whether a round or a verdict still speaks of the pull request as it stands. */
export function isCurrent(work: Round | Candidate, pullRequest: PullRequest): boolean {
  return work.head === pullRequest.head && work.baseBranch === pullRequest.baseBranch;
}

export function isVerified(candidate: Candidate): boolean {
  return candidate.verdict?.kind === "verified";
}

/** Includes an earlier round's patch that a persona has reached again. */
export function candidatesOf(ledger: Ledger, round: Round): Candidate[] {
  return ledger.candidates.filter(
    ({ key, round: number }) =>
      number === round.number || round.attempts.some(({ candidate }) => candidate === key),
  );
}

export function endRound(ledger: Ledger, end: RoundEnd): Ledger {
  const unjudged = {
    kind: "inconclusive",
    reason: "The round ended before its verdict.",
    url: null,
  } as const;
  return {
    ...ledger,
    rounds: ledger.rounds.map((round) => (round.end ? round : { ...round, controls: [], end })),
    candidates: ledger.candidates
      .map((candidate) => (candidate.verdict ? candidate : settle(candidate, unjudged)))
      .map((candidate) => (isVerified(candidate) ? candidate : { ...candidate, patch: null, excerpt: null })),
  };
}

/** A round is not used up if it had no gate, the model never answered, or a push overtook it at its start. */
export function countsAsAutomatic(round: Round): boolean {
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

export function allowance(
  ledger: Ledger,
  round: Round,
  limits: Limits,
): { requests: number; tokens: number } {
  const { requests, inputTokens, outputTokens } = round.usage;
  return {
    requests: limits.requestsPerRound - (requests - round.lostRequests),
    tokens: Math.min(
      limits.tokensPerRound - inputTokens - outputTokens,
      tokensLeftForPullRequest(ledger, limits),
    ),
  };
}
