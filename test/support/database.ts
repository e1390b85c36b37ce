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

const spare: Database[] = [];

/** For an App to start on. Making its tables costs more than most scenes do, so a closed one is emptied and lent again. */
export async function vacantDatabase(): Promise<Database> {
  if (!postgresUrl) return emptyDatabase();
  const database = spare.pop() ?? (await emptyDatabase());
  async function close() {
    const tables = [...(await tablesIn(database)), "chores"].map((name) => `lateral_app.${name}`);
    const deletions = [...tables, "lateral_queue.job"].map((table) => `DELETE FROM ${table};`);
    await database.executeSql(deletions.join(""));
    spare.push(database);
  }
  return { ...database, close };
}

/** Every table that holds an installation's data, also one that a later migration adds. */
async function tablesIn(database: Database): Promise<string[]> {
  const { rows } = await database.executeSql(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'lateral_app' AND tablename NOT IN ('migrations', 'chores')",
  );
  return rows.map(({ tablename }) => tablename);
}

export async function rowCounts(database: Database): Promise<Record<string, number>> {
  const counts = (await tablesIn(database)).map(async (tablename) => [
    tablename,
    (await database.executeSql(`SELECT FROM lateral_app.${tablename}`)).rows.length,
  ]);
  return Object.fromEntries(await Promise.all(counts));
}
