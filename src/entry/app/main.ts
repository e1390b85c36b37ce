import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { collectDefaultMetrics } from "prom-client";
import { messageOf } from "../../core/text.ts";
import { modelFromEnvironment } from "../../model/model.ts";
import { startApp } from "./app.ts";
import { openEmbedded } from "./database/embedded.ts";
import { openPostgres } from "./database/postgres.ts";
import { within } from "./deadline.ts";
import { createLog, scrubber, throttledErrors } from "./log.ts";
import { serveRegistration } from "./register.ts";
import { readSettings } from "./settings.ts";

/** On top of the jobs' own time, for handing them back and closing the database. */
const CLOSING_SECONDS = 15;
const { env } = process;
// Read before anything else: Probot would find it later, and take webhooks with no handler for them.
if (existsSync(".env")) process.loadEnvFile();
const scrub = scrubber(env);

async function serve(): Promise<void> {
  // On a large machine V8 lets garbage pile up to four times the live heap, and more after each burst.
  setFlagsFromString("--heap-growing-percent=50");
  const settings = readSettings(env);
  const model = modelFromEnvironment(env);
  const log = createLog(settings.LOG_LEVEL, scrub);
  const crash = (error: unknown): never => {
    log.fatal({ stack: error instanceof Error ? error.stack : undefined }, messageOf(error));
    process.exit(1);
  };
  // Node itself would print the error's fields, which can hold a token.
  process.on("uncaughtException", crash);

  const database = settings.DATABASE_URL
    ? await openPostgres(settings.DATABASE_URL, throttledErrors(log))
    : await openEmbedded(settings.LATERAL_DATA_DIR, crash);
  const app = await startApp(settings, database, model, log);
  collectDefaultMetrics({ register: app.services.metrics.registry });

  // A signal can come twice, as when npm passes on the terminal's.
  let stopping: Promise<void> | undefined;
  async function stop(): Promise<void> {
    log.info("Shutting down.");
    const closing = app.stop().then(() => database.close());
    await within((settings.LATERAL_SHUTDOWN_SECONDS + CLOSING_SECONDS) * 1_000, closing).catch(crash);
    process.exit(0);
  }
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => (stopping ??= stop()));

  log.info(
    settings.DATABASE_URL
      ? "The database is PostgreSQL."
      : `The database is in ${settings.LATERAL_DATA_DIR}.`,
  );
  log.info(model ? `Personas think with ${model.name}.` : "No model is set, so only the experiments run.");
  log.info(`Listening on ${app.url}`);
}

try {
  const isNew = !env.APP_ID?.trim() && !env.WEBHOOK_SECRET?.trim() && env.NODE_ENV !== "production";
  await (isNew ? serveRegistration() : serve());
} catch (error) {
  console.error(`Lateral cannot start: ${scrub(messageOf(error))}`);
  process.exit(2);
}
