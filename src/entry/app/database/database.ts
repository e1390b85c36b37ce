import { z } from "zod";

/**
 * PostgreSQL, or PGlite in its place. PGlite has a single session, so no transaction spans two calls: what must
 * be atomic is one statement.
 */
export interface Database {
  readonly kind: "postgres" | "pglite";
  /** Named as pg-boss expects it. */
  executeSql(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  close(): Promise<void>;
}

/** One driver gives a `bigint` as text, and the other as a number. */
export const bigintColumn: z.ZodType<number> = z.coerce.number();

export async function select<Row>(
  database: Database,
  row: z.ZodType<Row>,
  text: string,
  values: unknown[] = [],
): Promise<Row[]> {
  return (await database.executeSql(text, values)).rows.map((each) => row.parse(each));
}
