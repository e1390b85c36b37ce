import type { Config } from "../core/config.ts";
import { failedChecks, type History, type Push } from "../core/history.ts";
import type { Target } from "../core/round.ts";
import { targetOf } from "../gate/baseline.ts";
import { fingerprintOf } from "../logs/fingerprint.ts";
import type { Ledger } from "./ledger.ts";
import { realChecks } from "./pushes.ts";

/**
 * Version 0.1.0 gave some failures other ids, and a ledger keeps only their hashes. The logs of the pushes tell
 * what those stood for. The result is the same object when the ledger holds none of them.
 */
export function withCurrentIds(ledger: Ledger, history: History, { retries }: Config): Ledger {
  const pushes = [...history.earlier, history.head];
  const renamed = pushes.flatMap((push) => renamingIn(push, history.flakes, retries) ?? []);
  const rounds = ledger.rounds.map((round) => {
    // One former id could stand for several failures, so a round's own push is asked first.
    const isListed = pushes.some(({ sha }) => sha === round.head);
    const found = renamed.find(
      ({ sha, former }) => former === round.target.fingerprint && (sha === round.head || !isListed),
    );
    if (!found) return round;
    const { fingerprint, failures } = found.target;
    return { ...round, target: { ...round.target, fingerprint, failures } };
  });
  const fingerprints = ledger.folded.fingerprints.map(
    (stored) => renamed.find(({ former }) => former === stored)?.target.fingerprint ?? stored,
  );
  const isSame =
    rounds.every((round, at) => round === ledger.rounds[at]) &&
    fingerprints.every((fingerprint, at) => fingerprint === ledger.folded.fingerprints[at]);
  return isSame ? ledger : { ...ledger, rounds, folded: { ...ledger.folded, fingerprints } };
}

function renamingIn(
  push: Push,
  flakes: string[],
  retries: number,
): { sha: string; former: string | null; target: Target } | null {
  const real = realChecks(push, flakes, retries);
  const checks = real.length > 0 ? real : failedChecks(push);
  if (!checks.some(({ reading }) => reading?.formerIds)) return null;
  const ids = checks.flatMap(
    ({ reading }) => reading?.formerIds ?? reading?.failures.map(({ id }) => id) ?? [],
  );
  return { sha: push.sha, former: fingerprintOf(ids), target: targetOf(checks, flakes) };
}
