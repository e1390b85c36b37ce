import type { Candidate } from "../core/ledger.ts";
import { changedLineCount } from "../core/patch.ts";

/** Best first: whole fixes, then removals, then changed expectations; within each, agreement and then brevity. */
export function ranked(candidates: Candidate[]): Candidate[] {
  const size = (candidate: Candidate): number => changedLineCount(candidate.patch ?? "");
  return candidates.toSorted(
    (a, b) =>
      Number(a.changesExpectations) - Number(b.changesExpectations) ||
      Number(a.dropsChange) - Number(b.dropsChange) ||
      b.personas.length - a.personas.length ||
      size(a) - size(b),
  );
}
