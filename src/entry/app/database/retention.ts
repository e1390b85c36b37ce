import type { Database } from "./database.ts";

const CUTOFF = "now() - make_interval(days => $1)";

export async function deleteOlderThan(database: Database, days: number): Promise<void> {
  for (const statement of [
    `DELETE FROM lateral_app.readings WHERE stored_at < ${CUTOFF}`,
    `DELETE FROM lateral_app.flakes WHERE seen_at < ${CUTOFF}`,
    `DELETE FROM lateral_app.pulls WHERE looked_at < ${CUTOFF} AND wake_at IS NULL`,
    `DELETE FROM lateral_app.spend WHERE day < ((${CUTOFF}) AT TIME ZONE 'UTC')::date`,
  ]) {
    await database.executeSql(statement, [days]);
  }
  // PGlite has no background processes to reuse the room of deleted rows or to trim its log.
  if (database.kind === "pglite") {
    await database.executeSql("VACUUM ANALYZE");
    await database.executeSql("CHECKPOINT");
  }
}
