import type { FileChange, Patch } from "../core/change.ts";
import { toPatch } from "../core/patch.ts";
import { isBinaryPatch } from "../core/patch-binary.ts";
import type { Candidate } from "../core/round.ts";
import type { NewCandidate } from "../core/task.ts";
import { plural, shortHash, unique } from "../core/text.ts";
import { REVIEW_DUE } from "../gate/review/review.ts";
import { keep } from "../gate/trials.ts";
import { settle } from "../gate/verdict.ts";
import { redactedLine } from "../redact/redact.ts";
import type { RoundContext } from "./context.ts";

/**
 * Enters a candidate in the round, or credits its persona on the same patch, and returns its key. It makes no
 * request, as a failed one would lose answers that were paid for.
 */
export function admit(
  persona: string,
  given: NewCandidate,
  author: "model" | "experiment",
  context: RoundContext,
): string {
  const { round, task, journal } = context;
  const result = given.changes.map(({ path, after, executable }) => [path, after, executable]);
  const key = shortHash(JSON.stringify([task.history.head.sha, task.baseName, result]));
  const twin = [...round.candidates, ...journal.judged].find((candidate) => candidate.key === key);
  // An experiment cannot aim at a test, so its patches need no reviewer.
  const fresh = author === "model" ? forReview(blank(key, given), context) : blank(key, given);
  const candidate = twin ?? written(fresh, given.changes, context);
  keep({ ...candidate, personas: unique([...candidate.personas, persona]) }, context);
  return key;
}

export function admitSupplied(changes: FileChange[], context: RoundContext): void {
  const given = { title: "your patch", diagnosis: "", assumption: "", changes, dropsChange: false };
  keep(forReview(blank("supplied", given), context), context);
}

function forReview(candidate: Candidate, { model, rules }: RoundContext): Candidate {
  return model && rules.review ? { ...candidate, review: REVIEW_DUE } : candidate;
}

function blank(key: string, given: NewCandidate): Candidate {
  const paths = given.changes.map(({ path }) => path);
  return {
    key,
    personas: [],
    title: redactedLine(given.title, 100) || redactedLine(`Change ${paths.join(", ")}`, 100),
    diagnosis: redactedLine(given.diagnosis, 600),
    assumption: redactedLine(given.assumption, 250),
    paths,
    patch: null,
    caveats: given.caveats ?? [],
    changesExpectations: false,
    dropsChange: given.dropsChange,
    passes: 0,
    greenUrl: null,
    trial: null,
    verdict: null,
    excerpt: null,
  };
}

/** The candidate with its changes as a patch, which must be fit to store and to show. */
function written(candidate: Candidate, changes: FileChange[], context: RoundContext): Candidate {
  const { round, journal } = context;
  const patch = toPatch(changes, journal.maxPatchChars);
  const noRoom = journal.whyNoRoom({ ...round, candidates: [...round.candidates, { ...candidate, patch }] });
  const kept = noRoom ? { ...candidate, paths: [] } : { ...candidate, patch };
  if (patch === null) {
    const reason = `It is over the limit of ${plural(journal.maxPatchChars, "character")} for a patch.`;
    return settle(kept, { kind: "rejected", reason, url: null });
  }
  const obstacle = round.gated ? noRoom : "There is no gate that may run it.";
  if (obstacle) return settle(kept, { kind: "inconclusive", reason: obstacle, url: null });
  return { ...kept, caveats: [...kept.caveats, ...caveatsOnText(patch)] };
}

function caveatsOnText(patch: Patch): string[] {
  return [
    ...(isBinaryPatch(patch)
      ? ["A file is not UTF-8, so its change is in git's binary form. Read it after applying."]
      : []),
    ...(patch.includes("\r") ? ["It has CRLF line ends, which copying from this page loses."] : []),
  ];
}
