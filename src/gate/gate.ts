import type { FileChange } from "../core/change.ts";
import type { Config } from "../core/config.ts";
import type { RoundEvent } from "../core/events.ts";
import type { Model } from "../core/model.ts";
import type { CheckRunner, LogArchive, RepoReader } from "../core/ports.ts";
import type { Round } from "../core/round.ts";
import type { Task } from "../core/task.ts";
import type { Meter } from "../personas/meter.ts";

/** How a round goes about its work, and what it may spend. */
export interface RoundRules extends Pick<Config, "limits" | "generations" | "protectedPaths" | "review"> {
  /** Ask the best fit first, and the next only if nothing passed. */
  oneAtATime: boolean;
}

/**
 * What the gate works with. A candidate waits for `advanceControl`, and gets its verdict from `advanceTrials`.
 * Each does what can be done now and notes it in `round`, so that any process can go on.
 */
export interface Gate {
  round: Round;
  task: Task;
  rules: RoundRules;
  checks: CheckRunner;
  reader: RepoReader;
  logs: LogArchive;
  model: Model | null;
  /** Set while personas are drawing on the round's budget too. */
  meter?: Meter;
  /** Stores the round. It is called before tokens are spent. */
  journal: { save(round: Round): Promise<void> };
  /** A patch that the caller brings. It is run as it was given, so it may hold what no patch of Lateral's can. */
  supplied?: FileChange[];
  signal?: AbortSignal;
  now(): number;
  onEvent(event: RoundEvent): void;
}
