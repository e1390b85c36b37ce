import type { Database } from "./database.ts";

/** True for one process in each interval. */
export async function claimChore(database: Database, name: string, everySeconds: number): Promise<boolean> {
  const { rows } = await database.executeSql(
    `INSERT INTO lateral_app.chores AS chore VALUES ($1, now())
     ON CONFLICT (name) DO UPDATE SET claimed_at = now() WHERE chore.claimed_at <= now() - make_interval(secs => $2)
     RETURNING name`,
    [name, everySeconds],
  );
  return rows.length > 0;
}
