import { z } from "zod";
import { bigintColumn, type Database } from "./database.ts";
import type { RepositoryAddress } from "./repositories.ts";

export interface DailyTokens {
  repository: number;
  installation: number;
}

export interface Grant {
  /** Zero when even the fewest do not fit. */
  tokens: number;
  /** The budget with less left. */
  tightest: keyof DailyTokens;
  /** Replaces the grant with what was used. One that is never settled, as after a crash, stays spent. */
  settle(used: number): Promise<void>;
}

const grantRow = z.object({ granted: bigintColumn, tightest: z.enum(["repository", "installation"]) });

/** Takes as many of the wanted tokens as both of the day's budgets allow. Days begin at 00:00 UTC. */
export async function reserveTokens(
  database: Database,
  { installationId, repositoryId }: RepositoryAddress,
  wanted: { fewest: number; most: number },
  budgets: DailyTokens,
  now: number,
): Promise<Grant> {
  const row = [installationId, repositoryId, new Date(now).toISOString().slice(0, 10)];
  const { rows } = await database.executeSql(
    "SELECT * FROM lateral_app.reserve_tokens($1, $2, $3::text::date, $4, $5, $6, $7)",
    [...row, wanted.fewest, wanted.most, budgets.installation, budgets.repository],
  );
  const { granted, tightest } = grantRow.parse(rows[0]);
  return {
    tokens: granted,
    tightest,
    async settle(used) {
      await database.executeSql(
        `UPDATE lateral_app.spend SET tokens = tokens + $4
          WHERE installation_id = $1 AND repository_id = $2 AND day = $3::text::date`,
        [...row, Math.ceil(used) - granted],
      );
    },
  };
}
