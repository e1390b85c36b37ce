import { changedLineCount } from "../core/patch.ts";
import type { Candidate } from "../core/round.ts";

/** Best first: whole fixes, then removals, then changed expectations; within each, agreement and then brevity. */
export function ranked<C extends Candidate>(candidates: C[]): C[] {
  const size = (candidate: Candidate): number => changedLineCount(candidate.patch ?? "");
  return candidates.toSorted(
    (a, b) =>
      Number(a.changesExpectations) - Number(b.changesExpectations) ||
      Number(a.dropsChange) - Number(b.dropsChange) ||
      b.personas.length - a.personas.length ||
      size(a) - size(b),
  );
}
