import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;

/**
 * Keeps every other process out of a folder until the returned function is called. SQLite is Node's only way to
 * a kernel file lock, which ends with its process: a crash leaves nothing to clear up.
 */
export function lockFolder(folder: string): () => void {
  const file = new DatabaseSync(join(folder, "lock"));
  try {
    file.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    file.close();
    if (!(error instanceof Error && "errcode" in error && error.errcode === SQLITE_BUSY)) throw error;
    throw new Error("another Lateral process is using it. Stop that one, or set DATABASE_URL to run several");
  }
  return () => file.close();
}
