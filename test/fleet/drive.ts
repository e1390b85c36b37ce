import { NotYet } from "../../src/platforms/github/api.ts";
import type { Engine } from "./engine.ts";
import { type Fleet, type FleetPull, nameOf } from "./fleet.ts";

const MOST_TICKS = 500;

/**
 * Ticks one pull request until it asks for no later look and no run of it has ended unseen. Waits are skipped, and
 * a tick that fails is repeated. Gives the errors of those.
 */
export async function settle(fleet: Fleet, engine: Engine, pull: FleetPull): Promise<string[]> {
  const errors: string[] = [];
  const attempts = () =>
    (fleet.stateOf(pull)?.repository.runs ?? [])
      .filter(({ headBranch }) => headBranch === fleet.stateOf(pull)?.branch)
      .reduce((sum, { attempt }) => sum + attempt, 0);
  for (let ticks = 0; ticks < MOST_TICKS; ticks++) {
    await fleet.github.idle();
    const before = attempts();
    try {
      const { wakeAt } = await engine.look(pull);
      if (wakeAt === null && attempts() === before) return errors;
    } catch (error) {
      if (error instanceof NotYet) engine.skipTo(error.retryAt);
      else errors.push(String(error));
    }
  }
  throw new Error(`${nameOf(pull)} did not settle in ${MOST_TICKS} ticks. ${errors.at(-1) ?? ""}`);
}

/** Settles every pull request, a few at a time. */
export async function settleAll(fleet: Fleet, engine: Engine, workers = 8): Promise<string[]> {
  const queue = fleet.pulls.values();
  const errors: string[] = [];
  const work = async () => {
    for (const pull of queue) errors.push(...(await settle(fleet, engine, pull)));
  };
  await Promise.all(Array.from({ length: workers }, work));
  return errors;
}
