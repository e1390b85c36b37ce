import type { Config } from "../../core/config.ts";
import type { Ports } from "../../triage/context.ts";
import { tick } from "../../triage/tick.ts";
import type { LocalRunner } from "../check-runner.ts";

/** Ticks until nothing is left to do. Only the runner is ever waited for, so `outagePausesMs` must be empty. */
export async function tickUntilDone(ports: Ports, runner: LocalRunner): Promise<void> {
  for (let { wakeAt } = await tick(ports); wakeAt !== null; { wakeAt } = await tick(ports)) {
    if (wakeAt > ports.now()) await runner.news();
  }
}

/** The workshop limits each run's time, and waiting in its queue must not count. */
export function forLocalRuns(config: Config): Config {
  return { ...config, limits: { ...config.limits, trialMinutes: Infinity } };
}
