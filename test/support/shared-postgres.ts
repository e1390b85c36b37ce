import type { TestProject } from "vitest/node";
import { NO_POSTGRES, postgresFolder, startPostgres } from "./postgres.ts";

/** One server for the whole run. Each test makes a database of its own in it. */
export default async function setUp(project: TestProject) {
  const postgres = postgresFolder() ? await startPostgres({ durable: false }) : null;
  if (!postgres && process.env.CI) throw new Error(NO_POSTGRES);
  project.provide("postgresUrl", postgres?.url ?? null);
  return async () => {
    await postgres?.close();
    if (!postgres)
      console.warn(`${NO_POSTGRES} The tests that need it were skipped, and the others used PGlite.`);
  };
}
