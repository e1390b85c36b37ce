import type { Logger } from "pino";
import { type Options, Probot, ProbotOctokit } from "probot";
import type { Settings } from "./settings.ts";

interface ClientOptions {
  auth: { request: { defaults(options: { baseUrl: string }): unknown } };
}

/** Signs in as the App and its installations. */
export function clientProbot(settings: Settings, log: Logger): Promise<Probot> {
  return createProbot(settings, log, { appId: settings.APP_ID, privateKey: settings.PRIVATE_KEY });
}

/** Intake sends no request, so it gets no key. With one, Probot would build a client for every event. */
export function webhookProbot(settings: Settings, log: Logger): Promise<Probot> {
  return createProbot(settings, log, { githubToken: "none" });
}

function createProbot(settings: Settings, log: Logger, identity: Options): Promise<Probot> {
  const { GHE_HOST, GHE_PROTOCOL } = settings;
  const baseUrl = GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}/api/v3` : "https://api.github.com";
  return new Probot({
    ...identity,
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
