import type { Logger } from "pino";
import type { Model } from "../../core/model.ts";
import { version } from "../version.ts";
import { attemptJob } from "./attempt.ts";
import { DailyBudget } from "./budget.ts";
import { Clients } from "./clients.ts";
import type { Database } from "./database/database.ts";
import { pausedInstallations } from "./database/installations.ts";
import { migrate } from "./database/migrate.ts";
import { Queue } from "./database/queue.ts";
import { StoredReadings } from "./database/readings.ts";
import { webhookReceiver } from "./intake.ts";
import { entryOf } from "./jobs.ts";
import { throttledErrors } from "./log.ts";
import { PERSONA_NAMES } from "./look.ts";
import { Metrics } from "./metrics.ts";
import { clientProbot } from "./probot.ts";
import { routes } from "./routes.ts";
import { listen } from "./server.ts";
import type { Services } from "./services.ts";
import { type Settings, servesOwner } from "./settings.ts";
import { runTimers } from "./timers.ts";
import { Turns } from "./turns.ts";
import { Workers } from "./workers.ts";

export interface App {
  url: string;
  services: Services;
  /** Lets running jobs end, and hands back those that take too long. The database stays open. */
  stop(): Promise<void>;
}

/** Wires one process: the routes, the workers and the timers. */
export async function startApp(
  settings: Settings,
  database: Database,
  model: Model | null,
  log: Logger,
): Promise<App> {
  const onError = throttledErrors(log);
  await migrate(database);
  const queue = new Queue(database, settings.LATERAL_LEASE_SECONDS, onError);
  await queue.start();

  const probot = await clientProbot(settings, log);
  const metrics = new Metrics(PERSONA_NAMES);
  const share =
    settings.LATERAL_WORKERS_PER_INSTALLATION ?? Math.max(1, Math.floor(settings.LATERAL_WORKERS / 2));
  const turns = new Turns(queue, share);
  const workers: Workers = new Workers({
    count: settings.LATERAL_WORKERS,
    leaseSeconds: settings.LATERAL_LEASE_SECONDS,
    claim: async () => turns.next((await pausedInstallations(database)).map(String)),
    run: (claim, lease) => attemptJob(claim, lease, services, () => workers.stopping),
    onError,
  });
  const services: Services = {
    settings,
    log,
    metrics,
    database,
    queue,
    readings: new StoredReadings(database, version),
    clients: new Clients(probot, database, settings),
    budget: model && dailyBudget(model, { settings, database, metrics }, onError),
    async enqueue(jobs) {
      await queue.add(
        jobs.filter((job) => !("repo" in job) || servesOwner(settings, job.owner)).map(entryOf),
      );
      if (jobs.length > 0) workers.poke();
    },
  };

  const listener = routes(services, await webhookReceiver(services), () => workers.stopping);
  const server = await listen(listener, settings.HOST, settings.PORT);
  const stopTimers = new AbortController();
  const timers = runTimers(services, stopTimers.signal, onError);
  workers.start();

  return {
    url: server.url,
    services,
    async stop() {
      stopTimers.abort();
      // Webhooks are stored until the last job has ended, as GitHub would not send them again.
      await Promise.all([workers.stop(settings.LATERAL_SHUTDOWN_SECONDS * 1_000), timers]);
      await server.close();
      await queue.stop();
    },
  };
}

function dailyBudget(
  model: Model,
  { settings, database, metrics }: Pick<Services, "settings" | "database" | "metrics">,
  onError: (error: unknown) => void,
): DailyBudget {
  return new DailyBudget({
    model,
    database,
    tokens: {
      repository: settings.LATERAL_DAILY_TOKENS_PER_REPOSITORY,
      installation: settings.LATERAL_DAILY_TOKENS_PER_INSTALLATION,
    },
    now: Date.now,
    onUsage({ inputTokens, outputTokens }) {
      metrics.tokens.inc({ direction: "input" }, inputTokens);
      metrics.tokens.inc({ direction: "output" }, outputTokens);
    },
    onRefusal: (budget) => metrics.refusals.inc({ budget }),
    onError,
  });
}
