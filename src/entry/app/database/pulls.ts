import { z } from "zod";
import type { Sha } from "../../../core/history.ts";
import { bigintColumn, type Database, select } from "./database.ts";
import type { RepositoryAddress } from "./repositories.ts";

const MOST_WAKES_AT_ONCE = 1_000;

export interface PullAddress extends RepositoryAddress {
  number: number;
}

/** The latest look at a pull request that came to an end. */
export interface Look {
  /** Null when GitHub refused to show the pull request. */
  head: Sha | null;
  /** When it began: whatever happened later, it may have missed. */
  lookedAt: number;
  wakeAt: number | null;
}

const time = z.date().transform((date) => date.getTime());
const lookRow = z.object({
  number: z.number(),
  head: z.string().nullable(),
  lookedAt: time,
  wakeAt: time.nullable(),
});
const addressRow = z.object({
  installationId: bigintColumn,
  repositoryId: bigintColumn,
  owner: z.string(),
  repo: z.string(),
  number: z.number(),
});

export async function lastLooks(
  database: Database,
  repositoryId: number,
  numbers: number[],
): Promise<Map<number, Look>> {
  const rows = await select(
    database,
    lookRow,
    `SELECT number, head, looked_at AS "lookedAt", wake_at AS "wakeAt"
       FROM lateral_app.pulls WHERE repository_id = $1 AND number = ANY ($2::bigint[])`,
    [repositoryId, numbers],
  );
  return new Map(rows.map(({ number, ...look }) => [number, look]));
}

export async function noteLook(database: Database, pull: PullAddress, look: Look): Promise<void> {
  await database.executeSql(
    `INSERT INTO lateral_app.pulls (repository_id, number, head, looked_at, wake_at) VALUES ($1, $2, $3, $4, $5)
     ON CONFLICT (repository_id, number) DO UPDATE SET head = $3, looked_at = $4, wake_at = $5`,
    [
      pull.repositoryId,
      pull.number,
      look.head,
      new Date(look.lookedAt),
      look.wakeAt === null ? null : new Date(look.wakeAt),
    ],
  );
}

/**
 * Hands over the pull requests whose time has come, and only then clears their timers. A timer is not a delayed
 * job, because the queue would merge a new event into that job and keep it waiting.
 */
export async function wakeDuePulls(
  database: Database,
  wake: (pulls: PullAddress[]) => Promise<void>,
): Promise<void> {
  const now = new Date();
  const due = await select(
    database,
    addressRow,
    `SELECT installation_id AS "installationId", repository_id AS "repositoryId", owner, name AS repo, number
       FROM lateral_app.pulls JOIN lateral_app.repositories ON id = repository_id
      WHERE wake_at <= $1 ORDER BY wake_at LIMIT ${MOST_WAKES_AT_ONCE}`,
    [now],
  );
  if (due.length === 0) return;
  await wake(due);
  await database.executeSql(
    `UPDATE lateral_app.pulls SET wake_at = NULL
      WHERE wake_at <= $1 AND (repository_id, number) IN (SELECT * FROM unnest($2::bigint[], $3::integer[]))`,
    [now, due.map(({ repositoryId }) => repositoryId), due.map(({ number }) => number)],
  );
}
