import { run } from "probot";
import { modelFromEnvironment } from "../adapters/openai/model.ts";
import { loadLateral } from "./app.ts";

try {
  // Probot would fall back to a secret that everyone knows. Without APP_ID it serves only its set-up page.
  if (process.env.APP_ID && !process.env.WEBHOOK_SECRET) {
    throw new Error("WEBHOOK_SECRET is not set. Set it to the webhook secret in the GitHub App's settings.");
  }
  const model = modelFromEnvironment(process.env);
  await run((app) => {
    loadLateral(app, model);
    app.log.info(
      model ? `Personas think with ${model.name}.` : "No model is set, so only the experiments run.",
    );
  });
} catch (error) {
  console.error(`Lateral cannot start: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(2);
}
