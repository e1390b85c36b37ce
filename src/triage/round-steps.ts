import { isLocal } from "../core/ports.ts";
import { TIME_TO_APPEAR_MS } from "../gate/runs.ts";
import { makeMove } from "../round/advance.ts";
import type { Journal } from "../round/context.ts";
import type { Move } from "../round/next-move.ts";
import type { Context } from "./context.ts";
import { updateLedger } from "./context.ts";
import type { Ledger, RoundEntry } from "./ledger.ts";
import { encodeLedger } from "./ledger-block.ts";
import { endOpenRound, holdsFor, openRound, roundOf, rulesForEntry, withRound } from "./rounds.ts";
import { canVerify } from "./situation.ts";

const NO_LONGER_SAFE = { ok: false, reason: "The gate workflow is no longer safe to run." } as const;

/** Finds the tree that failed, which the round is about. */
export async function pinTree(context: Context): Promise<void> {
  const { ports, facts } = context;
  const entry = currentEntry(facts.ledger);
  const update = (change: Partial<RoundEntry>): void =>
    updateLedger(context, { rounds: facts.ledger.rounds.with(-1, { ...entry, ...change }) });
  const giveUp = (reason: string): void =>
    updateLedger(context, endOpenRound(facts.ledger, { kind: "inconclusive", reason, url: null }));

  const pinning = await ports.host.pinTree();
  if (pinning.state === "impossible") return giveUp(pinning.reason);
  if (pinning.state === "pending") {
    const waited = ports.now() - entry.startedAt;
    // GitHub prepares the merge only when asked. After a longer gap than polling leaves, nobody has been asking.
    if (waited > 2 * TIME_TO_APPEAR_MS) update({ startedAt: ports.now() });
    else if (waited > TIME_TO_APPEAR_MS) giveUp("GitHub did not prepare the merge with the base branch.");
    return;
  }
  // Earlier controls on the same tree have shown all that new ones would, but only CI keeps their logs.
  const earlier = facts.ledger.rounds.findLast(
    ({ tree, target }) =>
      tree?.commit === pinning.tree.commit && target.fingerprint === entry.target.fingerprint,
  );
  const known =
    entry.gated && earlier?.baseline?.control && !isLocal(ports.checks)
      ? { baseline: earlier.baseline, steadiness: earlier.steadiness }
      : {};
  update({ tree: pinning.tree, ...known });
  // Were the tree pinned anew after a crash, a control that is already running would be of another tree.
  await context.record();
}

/** Takes the open round out of the ledger, lets it make a move, and puts it back. */
export async function moveRound(move: Move, context: Context): Promise<void> {
  const { ports, facts, config } = context;
  const { ledger, history, pullRequest } = facts;
  const entry = currentEntry(ledger);
  if (!entry.tree) throw new Error("A round cannot move before its tree is pinned.");
  const round = roundOf(ledger, entry);
  const { title, description } = pullRequest;
  try {
    await makeMove(move, {
      ...ports,
      round,
      task: { tree: entry.tree, title, description, baseName: entry.baseBranch, history },
      rules: rulesForEntry(ledger, entry, config),
      checks: canVerify(facts) ? ports.checks : { ...ports.checks, start: async () => NO_LONGER_SAFE },
      logs: ports.ci,
      mergeBase: ports.host.mergeBase,
      personas: facts.personas,
      journal: journalIn(context, entry),
    });
  } finally {
    facts.ledger = withRound(facts.ledger, entry, round);
  }
}

function journalIn(context: Context, entry: RoundEntry): Journal {
  const { facts, ports } = context;
  const { rounds, candidates } = facts.ledger;
  const { room } = ports.board;
  return {
    maxPatchChars: room.patch,
    whyNoRoom: (round) =>
      encodeLedger(withRound(facts.ledger, entry, round)).length > room.ledger
        ? "The comment has no room left to keep this patch."
        : null,
    save(round) {
      facts.ledger = withRound(facts.ledger, entry, round);
      return context.record();
    },
    judged: candidates.filter((candidate) => holdsFor(candidate, entry)),
    earlierAttempts: rounds
      .slice(0, -1)
      .flatMap(({ attempts }) => attempts)
      .map((attempt) => ({ attempt, candidate: candidates.find(({ key }) => key === attempt.candidate) })),
    outagePausesMs: ports.outagePausesMs,
  };
}

function currentEntry(ledger: Ledger): RoundEntry {
  const entry = openRound(ledger);
  if (!entry) throw new Error("A step needs an open round, and there is none.");
  return entry;
}
