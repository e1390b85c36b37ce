import * as core from "@actions/core";
import { messageOf } from "../../core/text.ts";
import { readSettings } from "../../model/settings.ts";
import { renderTrouble } from "../../report/job-summary.ts";
import { parseInputs } from "./inputs.ts";
import { inert, JobLog } from "./log.ts";
import { withPermissionAdvice } from "./permissions.ts";
import { addToSummary, publish } from "./publish.ts";
import { runSelfTest } from "./self-test.ts";
import { modelVariables, setUp } from "./set-up.ts";
import { runStep } from "./step/run-step.ts";
import { findPulls } from "./triage/find-pulls.ts";
import { runTriage } from "./triage/run-triage.ts";

/** Masking a short value, such as an API version, would star it out all over the log. */
const SHORTEST_SECRET = 8;

const log = new JobLog();

function mask(secrets: (string | undefined)[]): void {
  for (const line of secrets.flatMap((secret) => secret?.split(/[\r\n]+/) ?? [])) {
    if (line.length >= SHORTEST_SECRET) core.setSecret(line);
  }
}

async function main(): Promise<void> {
  const modelSettings = modelVariables(core.getInput);
  mask([core.getInput("github-token"), modelSettings.OPENAI_API_KEY]);
  mask(readSettings(modelSettings)?.secrets ?? []);
  const environment = await setUp(parseInputs(core.getInput), modelSettings, log);
  const model = environment.model?.name ?? null;
  if (environment.inputs.command !== null) return publish(await runStep(environment), model, log);
  if (environment.inputs["self-test"]) return runSelfTest(environment, log);

  const numbers = await findPulls(environment);
  core.setOutput("pull-requests", JSON.stringify(numbers));
  log.info(`Pull requests to look at: ${numbers.join(", ") || "none"}.`);
  if (environment.inputs["find-only"]) return;
  for (const number of numbers) await publish(await runTriage(environment, number), model, log);
}

try {
  await main();
} catch (error) {
  const cause = messageOf(error);
  // As a step, Lateral shares a job whose result is not its to change. The triage job is its own.
  if (core.getInput("command")) log.warning(`Lateral could not finish: ${cause}`);
  else log.fail(cause);
  await addToSummary(renderTrouble(inert(withPermissionAdvice(cause)))).catch(() => undefined);
}
