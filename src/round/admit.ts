import type { FileChange, Patch } from "../core/change.ts";
import { toPatch } from "../core/patch.ts";
import { isBinaryPatch } from "../core/patch-binary.ts";
import type { Candidate } from "../core/round.ts";
import type { Dossier, NewCandidate } from "../core/task.ts";
import { plural, shortHash, unique } from "../core/text.ts";
import type { Gate } from "../gate/gate.ts";
import { screen } from "../gate/screen.ts";
import { keep } from "../gate/trials.ts";
import { settle } from "../gate/verdict.ts";
import { redactedLine } from "../redact/redact.ts";
import type { RoundContext } from "./context.ts";

/**
 * Enters a candidate in the round, or credits its persona on the same patch, and returns its key. `bar` is a reason
 * not to run a new patch. It makes no request, as a failed one would lose answers that were paid for.
 */
export function admit(
  persona: string,
  given: NewCandidate,
  dossier: Dossier,
  context: RoundContext,
  bar?: string,
): string {
  const { round, task, journal } = context;
  const result = given.changes.map(({ path, after, executable }) => [path, after, executable]);
  const key = shortHash(JSON.stringify([task.history.head.sha, task.baseName, result]));
  const twin = [...round.candidates, ...journal.judged].find((candidate) => candidate.key === key);
  const candidate = twin ?? written(blank(key, given), given.changes, dossier, context, bar);
  keep({ ...candidate, personas: unique([...candidate.personas, persona]) }, context);
  return key;
}

export function admitSupplied(changes: FileChange[], dossier: Dossier, context: RoundContext): void {
  const given = { title: "your patch", diagnosis: "", assumption: "", changes, dropsChange: false };
  keep(screened(blank("supplied", given), changes, dossier, context), context);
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

function screened(candidate: Candidate, changes: FileChange[], dossier: Dossier, gate: Gate): Candidate {
  const result = screen(changes, dossier, gate);
  return "kind" in result
    ? settle(candidate, { ...result, url: null })
    : { ...candidate, ...result, caveats: [...candidate.caveats, ...result.caveats] };
}

/** The candidate with its changes as a patch, which must be fit to store and to show. */
function written(
  candidate: Candidate,
  changes: FileChange[],
  dossier: Dossier,
  context: RoundContext,
  bar: string | undefined,
): Candidate {
  const { round, journal } = context;
  const patch = toPatch(changes, journal.maxPatchChars);
  const noRoom = journal.whyNoRoom({ ...round, candidates: [...round.candidates, { ...candidate, patch }] });
  const kept = noRoom ? { ...candidate, paths: [] } : { ...candidate, patch };
  if (patch === null) {
    const reason = `It is over the limit of ${plural(journal.maxPatchChars, "character")} for a patch.`;
    return settle(kept, { kind: "rejected", reason, url: null });
  }
  const result = screened(kept, changes, dossier, context);
  if (result.verdict) return result;
  const obstacle = round.gated ? (bar ?? noRoom) : "There is no gate that may run it.";
  if (obstacle) return settle(result, { kind: "inconclusive", reason: obstacle, url: null });
  return { ...result, caveats: [...result.caveats, ...caveatsOnText(patch)] };
}

function caveatsOnText(patch: Patch): string[] {
  return [
    ...(isBinaryPatch(patch)
      ? ["A file is not UTF-8, so its change is in git's binary form. Read it after applying."]
      : []),
    ...(patch.includes("\r") ? ["It has CRLF line ends, which copying from this page loses."] : []),
  ];
}
