import type { FileChange } from "../core/change.ts";
import { isLocal } from "../core/ports.ts";
import type { Candidate } from "../core/round.ts";
import type { Dossier } from "../core/task.ts";
import type { Gate } from "./gate.ts";
import type { Objection } from "./objections.ts";
import { judgePatch } from "./policy/judge.ts";

export type Screening = Objection | Pick<Candidate, "caveats" | "changesExpectations">;

/** All that can be decided about a patch before it runs. */
export function screen(
  changes: FileChange[],
  { diff, failingTests }: Pick<Dossier, "diff" | "failingTests">,
  { rules: { protectedPaths }, checks }: Pick<Gate, "rules" | "checks">,
): Screening {
  const policy = judgePatch({ changes, pullRequest: diff, tests: failingTests, protectedPaths });
  if (!policy.allowed) return { kind: "rejected", reason: policy.reason };
  const [blindSpot] = isLocal(checks) ? checks.blindSpots(changes.map(({ path }) => path)) : [];
  return blindSpot
    ? { kind: "inconclusive", reason: blindSpot }
    : { caveats: policy.caveats, changesExpectations: policy.changesExpectations };
}
