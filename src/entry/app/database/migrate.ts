import type { Database } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

/** Brings the schema up to date, wholly or not at all. Any number of processes may try at once. */
export async function migrate(database: Database, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  const steps = migrations.map(
    (statements, index) => `
      IF found_version < ${index + 1} THEN
        EXECUTE $migration$ ${statements} $migration$;
        INSERT INTO lateral_app.migrations (version) VALUES (${index + 1});
      END IF;`,
  );
  await database.executeSql(`
    DO $migrate$
    DECLARE
      found_version integer;
    BEGIN
      PERFORM pg_advisory_xact_lock(hashtext('lateral_app.migrations'));
      CREATE SCHEMA IF NOT EXISTS lateral_app;
      CREATE TABLE IF NOT EXISTS lateral_app.migrations (
        version integer PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
      );
      SELECT coalesce(max(version), 0) INTO found_version FROM lateral_app.migrations;
      IF found_version > ${migrations.length} THEN
        RAISE 'The database has schema version %, and this Lateral knows only ${migrations.length}. Upgrade Lateral.',
          found_version;
      END IF;
      ${steps.join("")}
    END
    $migrate$`);
}
