import { isSuggestion, totalUsage } from "../core/round.ts";
import type { Ledger } from "./ledger.ts";
import { encodeLedger, MAX_LEDGER_CHARS } from "./ledger-block.ts";
import { countsAsAutomatic } from "./rounds.ts";

/** Enough to remember a turn of every persona, asked one by one. */
const MAX_ROUNDS = 6;

export function needsCompacting(ledger: Ledger): boolean {
  return ledger.rounds.length > MAX_ROUNDS || (ledger.rounds.length > 1 && isCrowded(ledger));
}

/** Folds the oldest rounds into counters and fingerprints. Suggestions verified on the latest round's head stay. */
export function compact(ledger: Ledger): Ledger {
  const [oldest, ...rounds] = ledger.rounds;
  if (!oldest || !needsCompacting(ledger)) return ledger;
  const { folded } = ledger;
  return compact({
    ...ledger,
    rounds,
    candidates: ledger.candidates.filter(
      (candidate) =>
        candidate.round > oldest.number ||
        (isSuggestion(candidate) && candidate.head === rounds.at(-1)?.head),
    ),
    folded: {
      rounds: folded.rounds + 1,
      fingerprints: [
        ...folded.fingerprints,
        ...(countsAsAutomatic(oldest) ? [oldest.target.fingerprint] : []),
      ],
      usage: totalUsage([folded.usage, oldest.usage]),
    },
  });
}

function isCrowded(ledger: Ledger): boolean {
  return encodeLedger(ledger).length > MAX_LEDGER_CHARS / 2;
}
