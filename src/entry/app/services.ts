import type { Logger } from "pino";
import type { DailyBudget } from "./budget.ts";
import type { Clients } from "./clients.ts";
import type { Database } from "./database/database.ts";
import type { Queue } from "./database/queue.ts";
import type { StoredReadings } from "./database/readings.ts";
import type { Job } from "./jobs.ts";
import type { Metrics } from "./metrics.ts";
import type { Settings } from "./settings.ts";

/** What the jobs of one process share. */
export interface Services {
  settings: Settings;
  log: Logger;
  metrics: Metrics;
  database: Database;
  queue: Queue;
  readings: StoredReadings;
  clients: Clients;
  /** Null when no model is set. */
  budget: DailyBudget | null;
  /** Resolves once they are stored. Jobs for owners that are not allowed are left out. */
  enqueue(jobs: Job[]): Promise<void>;
}
