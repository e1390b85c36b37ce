import type { FileChange } from "../core/change.ts";
import type { Candidate, Verdict } from "../core/ledger.ts";
import { toPatch } from "../core/patch.ts";
import { isBinaryPatch } from "../core/patch-binary.ts";
import type { Proposal } from "../core/proposal.ts";
import { plural, shortHash, unique } from "../core/text.ts";
import { judgePatch, type PolicyResult } from "../gate/policy/judge.ts";
import { settle } from "../gate/verdict.ts";
import { redactedLine } from "../redact/redact.ts";
import { type Context, currentRound, updateLedger } from "../triage/context.ts";
import { encodeLedger } from "../triage/ledger-block.ts";
import type { Dossier } from "./dossier.ts";

export function policyFor(changes: FileChange[], dossier: Dossier, { config }: Context): PolicyResult {
  return judgePatch({
    changes,
    pullRequest: dossier.diff,
    tests: dossier.failingTests,
    protectedPaths: config.protectedPaths,
  });
}

/**
 * Enters a proposal in the ledger, or credits its persona on the same patch. Returns the candidate's key.
 * `bar` is a reason not to run a new patch. It makes no request, as a failed one would lose answers that were paid for.
 */
export function admit(
  persona: string,
  proposal: Proposal,
  dossier: Dossier,
  context: Context,
  bar?: string,
): string {
  const result = proposal.changes.map(({ path, after, executable }) => [path, after, executable]);
  const key = shortHash(JSON.stringify([dossier.pullRequest.head, dossier.pullRequest.baseBranch, result]));
  const { candidates } = context.facts.ledger;
  const twin = candidates.find((candidate) => candidate.key === key);
  const personas = unique([...(twin?.personas ?? []), persona]);

  // A verdict is reused unless the base has moved under it, or an earlier round could not reach one.
  const unresolved =
    twin?.tree.commit !== dossier.tree.commit ||
    (twin.verdict?.kind === "inconclusive" && twin.round !== currentRound(context).number);
  const candidate =
    twin && !unresolved ? { ...twin, personas } : screen(key, personas, proposal, dossier, context, bar);
  updateLedger(context, {
    candidates: twin
      ? candidates.map((other) => (other === twin ? candidate : other))
      : [...candidates, candidate],
  });
  return key;
}

/** Everything that can be decided about a patch before it runs. */
function screen(
  key: string,
  personas: string[],
  proposal: Proposal,
  dossier: Dossier,
  context: Context,
  bar: string | undefined,
): Candidate {
  const round = currentRound(context);
  const paths = proposal.changes.map(({ path }) => path);
  const patch = toPatch(proposal.changes, context.ports.board.room.patch);
  const candidate: Candidate = {
    key,
    round: round.number,
    head: round.head,
    baseBranch: round.baseBranch,
    tree: dossier.tree,
    personas,
    title: redactedLine(proposal.title, 100) || redactedLine(`Change ${paths.join(", ")}`, 100),
    diagnosis: redactedLine(proposal.diagnosis, 600),
    assumption: redactedLine(proposal.assumption, 250),
    paths,
    patch,
    caveats: [],
    changesExpectations: false,
    dropsChange: proposal.dropsChange,
    passes: 0,
    greenUrl: null,
    trial: null,
    verdict: null,
    excerpt: null,
    number: null,
  };
  const turnDown = (kind: Verdict["kind"], reason: string): Candidate => {
    const kept = fits(candidate, context) ? candidate : { ...candidate, patch: null, paths: [] };
    return settle(kept, { kind, reason, url: null });
  };

  if (patch === null)
    return turnDown(
      "rejected",
      `It is over the limit of ${plural(context.ports.board.room.patch, "character")} for a patch.`,
    );
  const policy = policyFor(proposal.changes, dossier, context);
  if (!policy.allowed) return turnDown("rejected", policy.reason);
  if (!round.gated) return turnDown("inconclusive", "There is no gate that may run it.");
  if (bar) return turnDown("inconclusive", bar);
  const [blindSpot] = context.ports.lab?.blindSpots(paths) ?? [];
  if (blindSpot) return turnDown("inconclusive", blindSpot);
  if (!fits(candidate, context))
    return turnDown("inconclusive", "The comment has no room left to keep this patch.");

  const caveats = [
    ...(proposal.dropsChange ? ["It drops part of this pull request's change."] : []),
    ...(proposal.caveats ?? []),
    ...policy.caveats,
    ...(isBinaryPatch(patch)
      ? ["A file is not UTF-8, so its change is in git's binary form. Read it after applying."]
      : []),
    ...(patch.includes("\r") ? ["It has CRLF line ends, which copying from this page loses."] : []),
  ];
  return { ...candidate, caveats, changesExpectations: policy.changesExpectations };
}

function fits(candidate: Candidate, { facts: { ledger }, ports }: Context): boolean {
  return (
    encodeLedger({ ...ledger, candidates: [...ledger.candidates, candidate] }).length <=
    ports.board.room.ledger
  );
}
