import type { Evidence } from "../core/evidence.ts";
import type { CheckRunner, CommandRun } from "../core/ports.ts";

import type { LocalLab } from "./ports/lab.ts";

export interface LocalRunner extends CheckRunner {
  /** Resolves once there is a result that nobody has polled, or nothing is running. */
  news(): Promise<void>;
}

/** The gate's runner on this machine: trials run in the background, and are polled like CI's. */
export function localRunner(lab: LocalLab): LocalRunner {
  const trials = new Map<string, { ran: Promise<CommandRun>; finished: boolean }>();
  const unpolled = new Map<string, Promise<unknown>>();
  return {
    status: async () => ({ state: "ready", unsafeForStrangers: [] }),

    async start({ key, commit, changes }) {
      if (trials.has(key)) return { ok: true };
      const trial = { ran: lab.execute(commit, changes), finished: false };
      // A failure to run is thrown by `poll`.
      const finish = (): boolean => (trial.finished = true);
      trials.set(key, trial);
      unpolled.set(key, trial.ran.then(finish, finish));
      return { ok: true };
    },

    async poll({ key, tests }): Promise<Evidence> {
      const trial = trials.get(key);
      if (!trial) return { state: "absent" };
      if (!trial.finished) return { state: "running" };
      unpolled.delete(key);
      return lab.read(await trial.ran, tests);
    },

    // The workshop removes its copies itself.
    cleanup: async () => unpolled.clear(),

    async news() {
      if (unpolled.size > 0) await Promise.race(unpolled.values());
    },
  };
}
