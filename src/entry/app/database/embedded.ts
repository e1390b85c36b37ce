import { mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../../core/text.ts";
import type { Database } from "./database.ts";
import { lockFolder } from "./lock.ts";
import type { Call, Reply } from "./pglite-thread.ts";

const THREAD = new URL(`./pglite-thread${extname(import.meta.url)}`, import.meta.url);

/** PGlite in a folder. It computes synchronously, so it gets a thread of its own, away from the webhooks. */
export async function openEmbedded(folder: string, onCrash: (error: unknown) => void): Promise<Database> {
  let database: Database | undefined;
  let isOpen = false;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    database = inThread(join(folder, "database"), lockFolder(folder), (error) => isOpen && onCrash(error));
    await database.executeSql("SELECT 1");
    isOpen = true;
    return database;
  } catch (error) {
    await database?.close();
    throw new Error(`The database in LATERAL_DATA_DIR (${folder}) cannot be opened: ${messageOf(error)}.`);
  }
}

function inThread(folder: string, unlock: () => void, onCrash: (error: unknown) => void): Database {
  const thread = new Worker(THREAD, { workerData: folder });
  const waiting = new Map<number, PromiseWithResolvers<{ rows: unknown[] }>>();
  let lastId = 0;
  let failure: unknown = null;

  thread.on("message", (reply: Reply) => {
    const caller = waiting.get(reply.id);
    waiting.delete(reply.id);
    if ("rows" in reply) caller?.resolve({ rows: reply.rows });
    else caller?.reject(Object.assign(new Error(reply.message), { code: reply.code }));
  });
  thread.on("error", (error) => {
    failure = error;
    onCrash(error);
  });
  const ended = new Promise((resolve) => thread.once("exit", resolve)).then(() => {
    failure ??= new Error("The embedded database is closed.");
    for (const caller of waiting.values()) caller.reject(failure);
    unlock();
  });

  return {
    kind: "pglite",
    executeSql(text, values) {
      if (failure) return Promise.reject(failure);
      const caller = Promise.withResolvers<{ rows: unknown[] }>();
      waiting.set(++lastId, caller);
      thread.postMessage({ id: lastId, text, values } satisfies Call);
      return caller.promise;
    },
    close() {
      thread.postMessage("close" satisfies Call);
      return ended;
    },
  };
}
