import pg from "pg";
import { messageOf } from "../../../core/text.ts";
import type { Database } from "./database.ts";

const CONNECTIONS = 10;
const CONNECT_TIMEOUT_MS = 5_000;
const QUERY_TIMEOUT_MS = 60_000;

export async function openPostgres(url: string, onError: (error: Error) => void): Promise<Database> {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "lateral",
    max: CONNECTIONS,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
  });
  // An idle connection that breaks would otherwise end the process. The pool replaces it.
  pool.on("error", onError);
  try {
    await pool.query("SELECT 1");
  } catch (error) {
    await pool.end();
    throw new Error(
      `PostgreSQL cannot be reached: ${messageOf(error)}. Check DATABASE_URL, or unset it to use the embedded database.`,
    );
  }
  return {
    kind: "postgres",
    executeSql: (text, values) => pool.query(text, values),
    close: () => pool.end(),
  };
}
