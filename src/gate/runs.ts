import type { FinishedRun, Trial } from "../core/evidence.ts";
import type { RunningTrial } from "../core/ledger.ts";
import { plural } from "../core/text.ts";
import { addUsage, type Context, currentRound } from "../triage/context.ts";
import { canVerify } from "../triage/situation.ts";

const MINUTE_MS = 60_000;
export const TIME_TO_APPEAR_MS = 5 * MINUTE_MS;

type Problem = { problem: string };

export async function startRun(
  context: Context,
  name: string,
  what: Pick<Trial, "changes" | "checks">,
): Promise<{ trial: RunningTrial } | Problem> {
  const { tree, number, startedAt } = currentRound(context);
  if (!tree || !canVerify(context.facts)) return { problem: "The gate workflow is no longer safe to run." };
  // The start time keeps keys apart even when a deleted comment has reset the round numbers.
  const key = `${number}.${startedAt.toString(36)}-${name}`;
  const outcome = await context.ports.runner.start({ key, commit: tree.commit, ...what }, startedAt);
  if (!outcome.ok) return { problem: outcome.reason };
  addUsage(context, { runs: 1, trials: what.changes.length > 0 ? 1 : 0 });
  return { trial: { key, startedAt: context.ports.now() } };
}

/** Null while there is still hope of a result. */
export async function pollRun(
  context: Context,
  trial: RunningTrial,
  about: { checks: string[]; tests: string[] },
): Promise<{ run: FinishedRun } | Problem | null> {
  const since = currentRound(context).startedAt;
  const evidence = await context.ports.runner.poll({ key: trial.key, since, ...about });
  if (evidence.state === "finished") {
    addUsage(context, { runnerSeconds: evidence.seconds });
    return { run: evidence };
  }
  const waited = context.ports.now() - trial.startedAt;
  const { trialMinutes } = context.config.limits;
  if (evidence.state === "absent" && waited > TIME_TO_APPEAR_MS) {
    return { problem: "The gate's run never appeared. Check that Actions may run the gate workflow." };
  }
  return waited > trialMinutes * MINUTE_MS
    ? { problem: `The gate's run took over ${plural(trialMinutes, "minute")}.` }
    : null;
}
