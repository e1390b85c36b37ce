import { z } from "zod";
import { shortHash, unique } from "../../../core/text.ts";
import type { FlakeMemory } from "../../../platforms/github/shared-flakes.ts";
import { type Database, select } from "./database.ts";

/** Failures are stored as hashes, since a test's name can be of any length and hold any character. */
export function storedFlakes(database: Database, repositoryId: number): FlakeMemory {
  return {
    async learn(ids) {
      if (ids.length === 0) return;
      // Sorted, so that two writers lock their rows in the same order.
      await database.executeSql(
        `INSERT INTO lateral_app.flakes (repository_id, failure_hash) SELECT $1, unnest($2::text[])
         ON CONFLICT (repository_id, failure_hash) DO UPDATE SET seen_at = now()`,
        [repositoryId, unique(ids.map(shortHash)).sort()],
      );
    },

    async among(ids) {
      if (ids.length === 0) return [];
      const rows = await select(
        database,
        z.object({ hash: z.string() }),
        `SELECT failure_hash AS hash FROM lateral_app.flakes
          WHERE repository_id = $1 AND failure_hash = ANY ($2::text[])`,
        [repositoryId, ids.map(shortHash)],
      );
      const known = new Set(rows.map(({ hash }) => hash));
      return ids.filter((id) => known.has(shortHash(id)));
    },
  };
}
