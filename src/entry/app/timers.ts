import { setTimeout as sleep } from "node:timers/promises";
import { claimChore } from "./database/chores.ts";
import { wakeDuePulls } from "./database/pulls.ts";
import { deleteOlderThan } from "./database/retention.ts";
import type { Services } from "./services.ts";

const BEAT_MS = 1_000;
const TIDY_SECONDS = 3_600;
/** A process asks this often whether a chore is due. */
const LONGEST_CHECK_MS = 60_000;

/** Does what depends on the clock, until the signal. Every process may run it: each chore falls to one of them. */
export async function runTimers(
  services: Services,
  stop: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  const { database, queue, settings, enqueue } = services;
  const sweepSeconds = settings.LATERAL_SWEEP_SECONDS;

  async function every(ms: number, work: () => Promise<void>): Promise<void> {
    while (!stop.aborted) {
      await work().catch(onError);
      await sleep(ms, undefined, { signal: stop }).catch(() => undefined);
    }
  }

  // Events were lost while no process listened, so a start sweeps whenever the last sweep was.
  let sweepsAfter = 0;
  async function sweep(): Promise<void> {
    if (sweepSeconds === 0) return;
    if (await claimChore(database, "sweep", sweepsAfter)) await enqueue([{ kind: "sweep" }]);
    sweepsAfter = sweepSeconds;
  }

  async function tidy(): Promise<void> {
    if (!(await claimChore(database, "tidy", TIDY_SECONDS))) return;
    await queue.dropFailed();
    await deleteOlderThan(database, settings.LATERAL_RETENTION_DAYS);
  }

  await Promise.all([
    every(BEAT_MS, () =>
      wakeDuePulls(database, (pulls) => enqueue(pulls.map((pull) => ({ kind: "pull", ...pull })))),
    ),
    every(Math.min(LONGEST_CHECK_MS, Math.max(BEAT_MS, sweepSeconds * 100)), sweep),
    every(LONGEST_CHECK_MS, tidy),
  ]);
}
