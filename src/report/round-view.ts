import type { History } from "../core/history.ts";
import { blankHistory } from "../core/history.ts";
import type { Round, Usage } from "../core/round.ts";
import { isSuggestion } from "../core/round.ts";
import type { Task } from "../core/task.ts";
import { ranked } from "../gate/ranking.ts";
import type { CandidateEntry } from "../triage/ledger.ts";
import type { Facts } from "../triage/plan.ts";
import { isCurrent, spent } from "../triage/rounds.ts";

/** The rounds on one head, as a report shows them. */
export interface RoundView {
  history: History;
  /** Oldest first. */
  rounds: Omit<Round, "candidates">[];
  candidates: CandidateEntry[];
  /** With the rounds on other heads. */
  total: { rounds: number; usage: Usage };
  /** Whether `/lateral apply` works. */
  canApply: boolean;
  model: string | null;
}

export function viewOfLedger({ ledger, pullRequest, history, canApply, model }: Facts): RoundView {
  return {
    history,
    rounds: ledger.rounds.filter((round) => isCurrent(round, pullRequest)),
    candidates: ledger.candidates.filter((candidate) => isCurrent(candidate, pullRequest)),
    total: { rounds: ledger.folded.rounds + ledger.rounds.length, usage: spent(ledger) },
    canApply,
    model,
  };
}

/** For a round that no ledger holds. */
export function viewOfRound(
  round: Round,
  { tree, baseName, history }: Task,
  model: string | null,
): RoundView {
  const best = ranked(round.candidates.filter(isSuggestion));
  const place = { round: round.number, head: history.head.sha, baseBranch: baseName, tree };
  return {
    history,
    rounds: [round],
    candidates: round.candidates.map((one) => ({ ...one, ...place, number: best.indexOf(one) + 1 || null })),
    total: { rounds: 1, usage: round.usage },
    canApply: false,
    model,
  };
}

/** For work that ended before any round, with nothing red. */
export function viewOfNothing(usage: Usage, model: string | null): RoundView {
  const history = blankHistory("", "silent");
  return { history, rounds: [], candidates: [], total: { rounds: 0, usage }, canApply: false, model };
}
