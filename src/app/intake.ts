import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import { messageOf } from "../core/text.ts";
import { within } from "./deadline.ts";
import { onEvents } from "./events.ts";
import type { Services } from "./services.ts";
import type { Settings } from "./settings.ts";

/** Probot answers 202 after nine seconds, which would claim that an unstored event had been taken. */
const STORE_MS = 5_000;

interface ClientOptions {
  auth: { request: { defaults(options: { baseUrl: string }): unknown } };
}

export function createProbot(settings: Settings, log: Logger): Promise<Probot> {
  const { GHE_HOST, GHE_PROTOCOL } = settings;
  const baseUrl = GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}/api/v3` : "https://api.github.com";
  return new Probot({
    appId: settings.APP_ID,
    privateKey: settings.PRIVATE_KEY,
    secret: settings.WEBHOOK_SECRET,
    webhookPath: settings.WEBHOOK_PATH,
    baseUrl,
    // Below this level, Probot logs the parameters of requests.
    log: log.child({}, { level: log.isLevelEnabled("warn") ? "warn" : log.level }),
    Octokit: ProbotOctokit.defaults((given: ClientOptions) => ({
      ...given,
      // Probot leaves the base URL out here, so a renewed token would be asked of github.com on Enterprise Server.
      auth: { ...given.auth, request: given.auth.request.defaults({ baseUrl }) },
      // `patientClient` does both.
      throttle: { enabled: false },
      retry: { enabled: false },
    })),
  }).ready();
}

/** A webhook is answered with 200 only once its job is committed. */
export function storeWebhooks(probot: Probot, { enqueue, log }: Services): void {
  onEvents(probot, (jobs) =>
    within(STORE_MS, enqueue(jobs)).catch((error: unknown) => {
      log.error(`The database did not take an event: ${messageOf(error)}`);
      // This message goes back to the sender, so it says nothing of the database.
      throw Object.assign(new Error("The event could not be stored. The next sweep will find it."), {
        status: 503,
      });
    }),
  );
}
