import type { FinishedRun, Trial } from "../core/evidence.ts";
import type { Sha } from "../core/history.ts";
import { isLocal } from "../core/ports.ts";
import type { RunningTrial } from "../core/round.ts";
import { addUsage } from "../core/round.ts";
import { plural } from "../core/text.ts";
import { CHECK_POLICIES } from "./baseline.ts";
import type { Gate } from "./gate.ts";

const MINUTE_MS = 60_000;
export const TIME_TO_APPEAR_MS = 5 * MINUTE_MS;

type Problem = { problem: string };

export async function startRun(
  { round, task, checks, now }: Gate,
  name: string,
  what: Omit<Trial, "key" | "commit"> & { commit?: Sha },
): Promise<{ trial: RunningTrial } | Problem> {
  // The start time keeps keys apart even when a lost ledger has reset the round numbers.
  const key = `${round.number}.${round.startedAt.toString(36)}-${name}`;
  const outcome = await checks.start({ key, commit: task.tree.commit, ...what }, round.startedAt);
  if (!outcome.ok) return { problem: outcome.reason };
  addUsage(round, { runs: isLocal(checks) ? 0 : 1, trials: what.changes.length > 0 ? 1 : 0 });
  return { trial: { key, startedAt: now(), ...(outcome.runIds?.length && { runIds: outcome.runIds }) } };
}

/** Null while there is still hope of a result. */
export async function pollRun(
  { round, rules, checks, now }: Gate,
  trial: RunningTrial,
  about: { checks: string[]; tests: string[] },
): Promise<{ run: FinishedRun } | Problem | null> {
  const evidence = await checks.poll({
    key: trial.key,
    runIds: trial.runIds,
    since: round.startedAt,
    ...about,
  });
  // A run that has been seen once is not lost when a list leaves it out.
  if (evidence.state === "running" && evidence.runIds) trial.runIds = evidence.runIds;
  // A local runner counts and times its runs itself, and waiting in its queue must not count.
  if (isLocal(checks) && evidence.state !== "absent")
    return evidence.state === "finished" ? { run: evidence } : null;
  if (evidence.state === "finished") {
    addUsage(round, { runnerSeconds: evidence.seconds });
    return { run: evidence };
  }
  const waited = now() - trial.startedAt;
  const { trialMinutes } = rules.limits;
  if (evidence.state === "absent" && waited > TIME_TO_APPEAR_MS) {
    return { problem: `The gate's run never appeared. ${CHECK_POLICIES}` };
  }
  return waited > trialMinutes * MINUTE_MS
    ? { problem: `The gate's run took over ${plural(trialMinutes, "minute")}.` }
    : null;
}
