import type { GitHub } from "../../test/stand-in/index.ts";
import { type AppProcess, appEnvironment, type LogEntry, spawnApp } from "../../test/support/app-process.ts";

/** Only these reach the App, so that settings meant for a real installation cannot point it at GitHub. */
const PASSED_ON = /^(?:PATH|SystemRoot|OPENAI_\w+|LATERAL_MODEL|LATERAL_API|NODE_EXTRA_CA_CERTS)$/i;

/** Starts the App with its embedded database, as an App of the stand-in. */
export async function startApp(
  github: GitHub,
  env: NodeJS.ProcessEnv,
  onLog: (entry: LogEntry) => void,
): Promise<AppProcess> {
  const passedOn = Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name)));
  const app = await spawnApp({ ...passedOn, ...appEnvironment(github) }, onLog);
  github.sendWebhooksTo(app.webhookUrl);
  return app;
}
