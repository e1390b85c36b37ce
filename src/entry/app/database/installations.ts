import { z } from "zod";
import { bigintColumn, type Database, select } from "./database.ts";

const idRow = z.object({ id: bigintColumn });

export async function knownInstallations(database: Database): Promise<number[]> {
  return (await select(database, idRow, "SELECT id FROM lateral_app.installations")).map(({ id }) => id);
}

/** Every other table hangs from this row. */
export async function deleteInstallation(database: Database, id: number): Promise<void> {
  await database.executeSql("DELETE FROM lateral_app.installations WHERE id = $1", [id]);
}

export async function pauseInstallation(database: Database, id: number, until: number): Promise<void> {
  await database.executeSql(
    `INSERT INTO lateral_app.installations AS old (id, paused_until) VALUES ($1, $2)
     ON CONFLICT (id) DO UPDATE SET paused_until = greatest(old.paused_until, $2)`,
    [id, new Date(until)],
  );
}

export async function pausedInstallations(database: Database): Promise<number[]> {
  const text = "SELECT id FROM lateral_app.installations WHERE paused_until > $1";
  return (await select(database, idRow, text, [new Date()])).map(({ id }) => id);
}

/** Books the installation's next turn to write, among all processes, and says how many ms away it is. */
export async function bookWrite(database: Database, id: number, gapMs: number): Promise<number> {
  const [turn] = await select(
    database,
    z.object({ ms: z.coerce.number() }),
    `UPDATE lateral_app.installations
        SET next_write_at = greatest(next_write_at, now()) + $2::integer * interval '1 ms'
      WHERE id = $1
      RETURNING extract(epoch FROM next_write_at - now()) * 1000 - $2::integer AS ms`,
    [id, gapMs],
  );
  return turn?.ms ?? 0;
}
