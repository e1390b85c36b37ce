import { changedLineCount } from "../core/patch.ts";
import type { Candidate } from "../core/round.ts";

/** Best first: whole fixes, then removals, then changed expectations; within each, no caveat, agreement, brevity. */
export function ranked<C extends Candidate>(candidates: C[]): C[] {
  const size = (candidate: Candidate): number => changedLineCount(candidate.patch ?? "");
  return candidates.toSorted(
    (a, b) =>
      Number(a.changesExpectations) - Number(b.changesExpectations) ||
      Number(a.dropsChange) - Number(b.dropsChange) ||
      Number(a.caveats.length > 0) - Number(b.caveats.length > 0) ||
      b.personas.length - a.personas.length ||
      size(a) - size(b),
  );
}
