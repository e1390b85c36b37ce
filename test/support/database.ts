import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject } from "vitest";
import type { Database } from "../../src/entry/app/database/database.ts";
import { openEmbedded } from "../../src/entry/app/database/embedded.ts";
import { openPostgres } from "../../src/entry/app/database/postgres.ts";
import { createDatabase } from "./postgres.ts";

export const postgresUrl: string | null = inject("postgresUrl");

export function fail(error: unknown): never {
  throw error;
}

/** PostgreSQL, unless it is not installed. */
export async function emptyDatabase(kind = postgresUrl ? "postgres" : "pglite"): Promise<Database> {
  if (kind === "postgres") return openPostgres(await createDatabase(postgresUrl), fail);
  const folder = mkdtempSync(join(tmpdir(), "lateral-data-"));
  const database = await openEmbedded(folder, fail);
  return { ...database, close: () => database.close().then(() => rmSync(folder, { recursive: true })) };
}

/** For every table that holds an installation's data, also one that a later migration adds. */
export async function rowCounts(database: Database): Promise<Record<string, number>> {
  const { rows } = await database.executeSql(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'lateral_app' AND tablename NOT IN ('migrations', 'chores')",
  );
  const counts = rows.map(async ({ tablename }) => [
    tablename,
    (await database.executeSql(`SELECT FROM lateral_app.${tablename}`)).rows.length,
  ]);
  return Object.fromEntries(await Promise.all(counts));
}
