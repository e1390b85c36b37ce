import { PgBoss } from "pg-boss";
import { z } from "zod";
import { Batcher } from "./batcher.ts";
import { bigintColumn, type Database } from "./database.ts";

const SCHEMA = "lateral_queue";
const NAME = "work";
/** The pauses double from about 3 s up to the longest, so that ten attempts span about half an hour. */
const RETRIES = { retryLimit: 9, retryDelay: 2, retryBackoff: true, retryDelayMax: 900 };
const FAILED_JOB_SECONDS = 24 * 3_600;
export const LONGEST_JOB_SECONDS: number = 3 * 3_600;

export interface Entry {
  /** Entries with one key never run at the same time, and those that are waiting become one. */
  key: string;
  /** Whose share of the workers it takes. */
  group: string | null;
  /** Lets other entries go first. */
  background: boolean;
  data: object;
}

/** A job that this process holds. Each method does nothing once the job has passed to another. */
export interface Claim {
  data: unknown;
  group: string | null;
  isLastAttempt: boolean;
  /** False when it is no longer held. */
  renew(): Promise<boolean>;
  finish(): Promise<void>;
  fail(): Promise<void>;
}

const statsSchema = z.object({
  ready: bigintColumn,
  retrying: bigintColumn,
  active: bigintColumn,
  failed: bigintColumn,
  oldestSeconds: z.coerce.number(),
});
const touchedSchema = z.object({ affected: z.number() });

export type QueueStats = z.infer<typeof statsSchema>;

export class Queue {
  readonly #boss: PgBoss;
  readonly #database: Database;
  readonly #leaseSeconds: number;
  readonly #batcher = new Batcher<Entry>((entries) => this.#insert(entries));

  /** A job whose holder has not renewed it for `leaseSeconds` goes back to the queue. */
  constructor(database: Database, leaseSeconds: number, onError: (error: Error) => void) {
    const checkSeconds = Math.ceil(leaseSeconds / 4);
    this.#database = database;
    this.#leaseSeconds = leaseSeconds;
    this.#boss = new PgBoss({
      db: database,
      backend: database.kind,
      schema: SCHEMA,
      schedule: false,
      superviseIntervalSeconds: checkSeconds,
      monitorIntervalSeconds: checkSeconds,
    }).on("error", onError);
  }

  async start(): Promise<void> {
    // Processes that start together on an empty database race to make its schema. The losers find it next time.
    await this.#boss.start().catch(() => this.#boss.start());
    await this.#boss.createQueue(NAME, { policy: "stately" });
  }

  stop(): Promise<void> {
    return this.#boss.stop();
  }

  /** Resolves once they are committed. */
  add(entries: Entry[]): Promise<void> {
    return this.#batcher.add(entries);
  }

  /** The oldest job that can run. `perGroup` counts the jobs of every process. */
  async claim(perGroup: number, skippedGroups: string[]): Promise<Claim | null> {
    const [job] = await this.#boss.fetch(NAME, { groupConcurrency: perGroup, ignoreGroups: skippedGroups });
    if (!job) return null;
    const attempt = { id: job.id, retryCount: job.retryCount };
    return {
      data: job.data,
      group: job.groupId ?? null,
      isLastAttempt: job.retryCount >= RETRIES.retryLimit,
      renew: async () => touchedSchema.parse(await this.#boss.touch(NAME, attempt)).affected > 0,
      finish: async () => void (await this.#boss.deleteJob(NAME, attempt)),
      fail: async () => void (await this.#boss.fail(NAME, attempt)),
    };
  }

  /** A running job stays, since its row is what keeps a second writer away. */
  async dropGroup(group: string): Promise<void> {
    await this.#database.executeSql(
      `DELETE FROM ${SCHEMA}.job WHERE name = '${NAME}' AND group_id = $1 AND state <> 'active'`,
      [group],
    );
  }

  async dropFailed(): Promise<void> {
    await this.#database.executeSql(
      `DELETE FROM ${SCHEMA}.job WHERE name = '${NAME}' AND state = 'failed'
         AND completed_on < now() - make_interval(secs => $1)`,
      [FAILED_JOB_SECONDS],
    );
  }

  /** Counted now: pg-boss's own figures can be a minute old. */
  async stats(): Promise<QueueStats> {
    const { rows } = await this.#database.executeSql(
      `SELECT count(*) FILTER (WHERE state < 'active' AND start_after <= now()) AS ready,
              count(*) FILTER (WHERE state < 'active' AND start_after > now()) AS retrying,
              count(*) FILTER (WHERE state = 'active') AS active,
              count(*) FILTER (WHERE state = 'failed') AS failed,
              greatest(0, extract(epoch FROM now() - min(start_after) FILTER (WHERE state < 'active')))
                AS "oldestSeconds"
         FROM ${SCHEMA}.job WHERE name = '${NAME}'`,
    );
    return statsSchema.parse(rows[0]);
  }

  async #insert(entries: Entry[]): Promise<void> {
    await this.#boss.insert(
      NAME,
      entries.map(({ key, group, background, data }) => ({
        data,
        singletonKey: key,
        priority: background ? -1 : 0,
        heartbeatSeconds: this.#leaseSeconds,
        expireInSeconds: LONGEST_JOB_SECONDS,
        ...RETRIES,
        ...(group === null ? {} : { group: { id: group } }),
      })),
    );
  }
}
