import type { Grounds } from "../core/results.ts";
import type { Candidate } from "../core/round.ts";
import { basisOf } from "../core/round.ts";
import { reviewEnd } from "../gate/review/review.ts";

const REVIEW_WORDS = {
  read: " A reviewer read it and did not object.",
  probed: " A reviewer did not object, and its probe with other inputs passed.",
  unanswered: " The reviewer did not answer.",
};

export const DECISION_HEADING = "Your decision: should the tests expect something else?";

export function groundsOf(candidate: Candidate): Grounds {
  const { expectations = [], caveats } = candidate;
  return { basis: basisOf(candidate), expectations, review: reviewEnd(candidate), caveats };
}

/** One line on what a verdict rests on; none for a suggestion that does not say. */
export function restsOn({ basis, review }: Grounds): string[] {
  if (basis === null) return [];
  const tests =
    basis === "original-tests"
      ? "The verdict rests on the tests as they were: the patch needs no change to what they check."
      : "The verdict rests on expected values that the patch itself changes.";
  return [tests + (review ? REVIEW_WORDS[review] : "")];
}
