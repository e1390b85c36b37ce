import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inject } from "vitest";
import type { Database } from "../../src/adapters/database/database.ts";
import { openEmbedded } from "../../src/adapters/database/embedded.ts";
import { openPostgres } from "../../src/adapters/database/postgres.ts";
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
