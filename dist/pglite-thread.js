// src/entry/app/database/pglite-thread.ts
import { existsSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { fromPglite } from "pg-boss";

// src/core/text.ts
function messageOf(error) {
  if (error instanceof AggregateError && error.message === "") return messageOf(error.errors[0]);
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

// src/entry/app/database/pglite-thread.ts
var folder = String(workerData);
if (!existsSync(folder)) {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, folder);
}
var pglite = await PGlite.create(folder);
var session = fromPglite(pglite);
async function answer(call) {
  if (call === "close") {
    await pglite.close();
    process.exit(0);
  }
  const reply = await session.executeSql(call.text, call.values).then(
    ({ rows }) => ({ id: call.id, rows }),
    (error) => ({ id: call.id, message: messageOf(error), code: error?.code })
  );
  parentPort?.postMessage(reply);
}
var previous = Promise.resolve();
parentPort?.on("message", (call) => {
  previous = previous.then(() => answer(call));
});
