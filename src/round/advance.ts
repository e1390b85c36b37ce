import type { LocalCheckRunner } from "../core/ports.ts";
import { isLocal } from "../core/ports.ts";
import type { Candidate, Round, RoundEnd } from "../core/round.ts";
import { addUsage } from "../core/round.ts";
import { advanceControl } from "../gate/controls.ts";
import { advanceTrials } from "../gate/trials.ts";
import { admitSupplied } from "./admit.ts";
import { askPersonas } from "./ask-personas.ts";
import type { RoundContext } from "./context.ts";
import { compileDossier } from "./dossier.ts";
import { explainControl, runExperiments } from "./experiment.ts";
import type { Move } from "./next-move.ts";
import { nextMove } from "./next-move.ts";
import { endRound } from "./round.ts";

/** Takes a round to its end, on a machine that can wait for its runs. */
export async function completeRound(context: RoundContext & { checks: LocalCheckRunner }): Promise<RoundEnd> {
  const end = await pauseRound(context);
  if (context.round.end === null) await makeMove({ do: "end", end }, context);
  return end;
}

/** Makes every move but the last, so that more candidates can still come. It returns the end that is due. */
export async function pauseRound(context: RoundContext & { checks: LocalCheckRunner }): Promise<RoundEnd> {
  const { round, rules, checks, now } = context;
  while (round.end === null) {
    const move = nextMove(round, rules, now());
    if (move.do === "end") return move.end;
    await makeMove(move, context);
    if (isWaiting(round)) await checks.nextResult();
  }
  return round.end;
}

/** Does as much of a move as can be done now. Even when it throws, the round holds all that was paid for. */
export async function makeMove(move: Move, context: RoundContext): Promise<void> {
  const { round, checks, signal } = context;
  signal?.throwIfAborted();
  try {
    if (move.do === "control") await control(context);
    if (move.do === "propose") await propose(move.personas, context);
    if (move.do === "judge") await advanceTrials(context);
    if (move.do === "end") endRound(round, move.end);
    if (round.end && isLocal(checks)) await checks.cleanup();
  } finally {
    if (isLocal(checks)) addUsage(round, checks.takeUsage());
  }
}

function isWaiting({ baseline, controls, candidates }: Round): boolean {
  const isRunning = ({ verdict, trial, review }: Candidate): boolean =>
    !verdict && Boolean(trial ?? review?.trial);
  const isPending = baseline === null || candidates.some(({ verdict }) => verdict === null);
  return candidates.some(isRunning) || (isPending && controls.length > 0);
}

async function control(context: RoundContext): Promise<void> {
  const { round } = context;
  const { usage } = round;
  try {
    const failure = await advanceControl(context);
    if (!failure) return;
    if (failure.control) await explainControl(failure.control, context);
    endRound(round, { kind: "inconclusive", reason: failure.problem, url: failure.control?.url ?? null });
  } catch (error) {
    // The resumed round polls this run again, and would count its minutes twice.
    round.usage = usage;
    throw error;
  }
}

async function propose(personas: string[], context: RoundContext): Promise<void> {
  const { round, task, reader, supplied } = context;
  const dossier = await compileDossier(task, reader);
  if (!round.experimented) {
    if (supplied) admitSupplied(supplied, context);
    if (context.experiments) await runExperiments(dossier, context);
    round.experimented = true;
  }
  if (personas.length > 0) await askPersonas(personas, dossier, context);
}
