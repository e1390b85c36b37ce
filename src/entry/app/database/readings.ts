import { z } from "zod";
import type { LogReading } from "../../../core/failure.ts";
import { failureKindSchema, failureSchema } from "../../../core/failure-schema.ts";
import { shortHash } from "../../../core/text.ts";
import type { ReadingCache } from "../../../platforms/github/logs.ts";
import { type Database, select } from "./database.ts";

const foundSchema = z.object({
  kind: failureKindSchema,
  failures: z.array(failureSchema),
  fingerprint: z.string().nullable(),
});

const readingSchema: z.ZodType<LogReading | null> = z
  .object({
    ...foundSchema.shape,
    excerpt: z.string(),
    tests: z.object({ run: z.number(), skipped: z.number() }).nullable(),
    watched: z.array(
      z.object({
        test: z.string(),
        outcome: z.enum(["passed", "failed", "skipped", "suite-passed", "vanished"]),
      }),
    ),
    ids: z
      .object({ passed: z.array(z.string()), failed: z.array(z.string()), complete: z.boolean() })
      .optional(),
    logged: foundSchema.optional(),
    formerIds: z.array(z.string()).optional(),
    reportCutOff: z.boolean().optional(),
  })
  .nullable();

/** What logs said, shared by all processes. The logs themselves are never stored. */
export class StoredReadings {
  readonly #database: Database;
  readonly #version: string;
  /** Many pull requests ask for their base branch's log at the same moment. */
  readonly #underWay = new Map<string, Promise<LogReading | null>>();

  /** Readings by another `version` are not used: its readers may name the same failure differently. */
  constructor(database: Database, version: string) {
    this.#database = database;
    this.#version = version;
  }

  of(repositoryId: number): ReadingCache {
    return (name, read) => {
      const key = shortHash(`${this.#version} ${name}`);
      const reading =
        this.#underWay.get(key) ??
        this.#load(repositoryId, key, read).finally(() => this.#underWay.delete(key));
      this.#underWay.set(key, reading);
      return reading;
    };
  }

  async #load(
    repositoryId: number,
    key: string,
    read: () => Promise<LogReading | null>,
  ): Promise<LogReading | null> {
    const [row] = await select(
      this.#database,
      z.object({ reading: z.string() }),
      "SELECT reading FROM lateral_app.readings WHERE repository_id = $1 AND key = $2",
      [repositoryId, key],
    );
    const stored = row && readingSchema.safeParse(JSON.parse(row.reading));
    if (stored?.success) return stored.data;
    const reading = await read();
    await this.#database.executeSql(
      `INSERT INTO lateral_app.readings (repository_id, key, reading) VALUES ($1, $2, $3)
       ON CONFLICT (repository_id, key) DO UPDATE SET reading = $3`,
      [repositoryId, key, JSON.stringify(reading)],
    );
    return reading;
  }
}
