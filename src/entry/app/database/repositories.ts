import { z } from "zod";
import { type Database, select } from "./database.ts";

export interface RepositoryAddress {
  installationId: number;
  /** Unlike the name, it stays the same when the repository is renamed or transferred. */
  repositoryId: number;
  owner: string;
  repo: string;
}

/** Everything that is stored about a repository needs this first. */
export async function addRepository(database: Database, address: RepositoryAddress): Promise<void> {
  await database.executeSql(
    `WITH installation AS (INSERT INTO lateral_app.installations (id) VALUES ($2) ON CONFLICT DO NOTHING)
     INSERT INTO lateral_app.repositories AS old (id, installation_id, owner, name) VALUES ($1, $2, $3, $4)
     ON CONFLICT (id) DO UPDATE SET installation_id = $2, owner = $3, name = $4
       WHERE (old.installation_id, old.owner, old.name) <> ($2, $3, $4)`,
    [address.repositoryId, address.installationId, address.owner, address.repo],
  );
}

export async function keepOnlyRepositories(
  database: Database,
  installationId: number,
  ids: number[],
): Promise<void> {
  await database.executeSql(
    "DELETE FROM lateral_app.repositories WHERE installation_id = $1 AND id <> ALL ($2::bigint[])",
    [installationId, ids],
  );
}

export async function lastSweep(database: Database, id: number): Promise<number | null> {
  const text = "SELECT swept_at FROM lateral_app.repositories WHERE id = $1";
  const [row] = await select(database, z.object({ swept_at: z.date().nullable() }), text, [id]);
  return row?.swept_at?.getTime() ?? null;
}

export async function noteSweep(database: Database, id: number, at: number): Promise<void> {
  await database.executeSql("UPDATE lateral_app.repositories SET swept_at = $2 WHERE id = $1", [
    id,
    new Date(at),
  ]);
}
