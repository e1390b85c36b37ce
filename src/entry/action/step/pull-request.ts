import type { Model } from "../../../core/model.ts";
import { fetchPull, toPullRequest } from "../../../platforms/github/pull.ts";
import type { Ledger } from "../../../triage/ledger.ts";
import type { Board, PullRequest } from "../../../triage/ports.ts";
import { endOpenRound, isCurrent, openRound } from "../../../triage/rounds.ts";
import type { Keep } from "../../signals.ts";
import { findCommentUrl } from "../comment-url.ts";
import type { ActionResult } from "../result.ts";
import { type Loaded, MirroredBoard } from "./board.ts";
import { MemoryBoard } from "./memory-board.ts";
import type { TickSetup } from "./ticks.ts";
import { hasNews, onlyDecide, tickUntilDone } from "./ticks.ts";
import type { TolerantReads } from "./tolerant-reads.ts";
import { type Place, takeTurn } from "./turn.ts";

export interface Discussion {
  comment: Board;
  /** The comment as it was before this job had the right to write it. */
  loaded: Loaded;
  place: Place;
  reads: TolerantReads;
  keep: Keep;
}

/** Judges the push, and writes the comment if there is something to say and it is this job's to say. */
export async function runOnPullRequest(
  setup: Omit<TickSetup, "board">,
  { comment, loaded: early, place, reads, keep }: Discussion,
): Promise<ActionResult> {
  const { environment, job } = setup;
  const { pullRequest, config } = job;
  const { number } = pullRequest;
  const inMemory = ({ ledger, commands }: Loaded): Board => new MemoryBoard(ledger, commands);
  // Tokens are spent only where the ledger can record them.
  const unposted = (loaded: Loaded): Promise<ActionResult> =>
    tickUntilDone({ ...setup, board: inMemory(takenOver(loaded, pullRequest)), model: null });
  const onlyShown = async (loaded: Loaded): Promise<ActionResult> => ({
    ...(await onlyDecide({ ...setup, board: inMemory(loaded) })),
    commentUrl: loaded.posted ? await commentUrl() : null,
  });
  const commentUrl = (): Promise<string | null> =>
    reads.read("the comment's address", () => findCommentUrl(environment, number));

  const hasWork = early.posted || (await hasNews({ ...setup, board: inMemory(early) }));
  if (!hasWork || config.mode === "dry-run" || belongsToAnotherJob(early, pullRequest))
    return onlyShown(early);
  const claim = await takeTurn(environment, pullRequest, place);
  if (claim === "read-only") return unposted(early);
  const busy = async (): Promise<ActionResult> => {
    const reason = "Another job is writing the comment for this push.";
    return { ...(await onlyShown(early)), directive: "WAIT", reason };
  };
  if (claim === "busy") return busy();
  const held = claim === "unclaimed" ? null : keep(claim);

  const loaded = await loadComment(comment, reads);
  if (!loaded) return unposted(early);
  if (belongsToAnotherJob(loaded, pullRequest)) return onlyShown(loaded);
  // Without a claim, only the ledger shows that another job is at work.
  if (!held && (openRound(loaded.ledger)?.startedAt ?? 0) >= place.runStart) return busy();
  const board = new MirroredBoard(takenOver(loaded, pullRequest), comment, held, environment.log);
  const refresh = async (): Promise<PullRequest | null> => {
    const pull = await reads.read("the pull request", () => fetchPull(environment.api, number));
    return pull && toPullRequest(pull);
  };
  const model = setup.model && whileRecorded(setup.model, board);
  const result = await tickUntilDone({ ...setup, board, refresh, model });
  return { ...result, commentUrl: board.posted ? await commentUrl() : null };
}

/** A round is stored before any persona is asked, so by then it is known whether the token may comment. */
function whileRecorded(model: Model, board: MirroredBoard): Model {
  const detail = "It was not asked, since Lateral may not write the comment that counts its tokens.";
  return {
    name: model.name,
    complete: async (request) =>
      board.isForbidden ? { kind: "over-budget", detail } : model.complete(request),
  };
}

export async function loadComment(comment: Board, reads: TolerantReads): Promise<Loaded | null> {
  const loaded = await reads.read("the pull request's comments", () => comment.load());
  if (!loaded || loaded.posted) return loaded;
  const wasDeleted = await reads.read("the pull request's reactions", () => comment.wasEverPosted());
  return wasDeleted ? { ...loaded, ledger: { ...loaded.ledger, replacesLost: true } } : loaded;
}

/** This push has had its round in another job, or is having it in a CI gate, and nobody has asked for more. */
function belongsToAnotherJob({ ledger, commands }: Loaded, pullRequest: PullRequest): boolean {
  const round = ledger.rounds.at(-1);
  if (!round || !isCurrent(round, pullRequest)) return false;
  return round.end === null ? ledger.scratch : round.end.kind !== "overtaken" && commands.length === 0;
}

/** A round that is open on this push was running on a machine that is gone. */
function takenOver(loaded: Loaded, pullRequest: PullRequest): Loaded {
  const round = openRound(loaded.ledger);
  if (!round || !isCurrent(round, pullRequest)) return loaded;
  const reason = "The job that ran this round was stopped.";
  const ledger: Ledger = endOpenRound(loaded.ledger, { kind: "overtaken", reason, url: null });
  return { ...loaded, ledger };
}
