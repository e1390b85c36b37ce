import { existsSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { fromPglite } from "pg-boss";
import { messageOf } from "../../../core/text.ts";

export type Call = { id: number; text: string; values: unknown[] | undefined } | "close";
export type Reply = { id: number; rows: unknown[] } | { id: number; message: string; code: unknown };

const folder = String(workerData);

// A first start that is cut short must not leave half a database where the next one looks.
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}

const pglite = await PGlite.create(folder);
const session = fromPglite(pglite);

async function answer(call: Call): Promise<void> {
  if (call === "close") {
    await pglite.close();
    process.exit(0);
  }
  const reply = await session.executeSql(call.text, call.values).then(
    ({ rows }): Reply => ({ id: call.id, rows }),
    (error): Reply => ({ id: call.id, message: messageOf(error), code: error?.code }),
  );
  parentPort?.postMessage(reply);
}

// One at a time, so that a failed transaction is rolled back before the next statement.
let previous = Promise.resolve();
parentPort?.on("message", (call: Call) => {
  previous = previous.then(() => answer(call));
});
