import { z } from "zod";
import { DEFAULT_CONFIG } from "../../core/config.ts";
import { probeModel } from "../../model/probe.ts";
import type { Api } from "../../platforms/github/api.ts";
import { gitHubSettings, readWorkflowFile } from "../../platforms/github/files.ts";
import { GATE_WAIT_SECONDS, selfTest } from "../../platforms/github/self-test/self-test.ts";
import { checkUp } from "../../platforms/github/setup/checkup.ts";
import { otherCiIn } from "../../platforms/github/setup/other-ci.ts";
import { WORKFLOW_FOLDER } from "../../platforms/github/setup/workflows.ts";
import { renderCheckups } from "../../report/job-summary.ts";
import { withCleanup } from "../signals.ts";
import type { ActionEnvironment } from "./environment.ts";
import { inert, type JobLog } from "./log.ts";
import { withPermissionAdvice } from "./permissions.ts";
import { addToSummary } from "./publish.ts";

const LONGEST_PAUSE_SECONDS = 3;

/** `lateral doctor --live` for the default branch, with this job's token and key. A problem fails the job. */
export async function runSelfTest(environment: ActionEnvironment, log: JobLog): Promise<void> {
  const { api, model, inputs, deadline, now, sleep } = environment;
  const parsed = await gitHubSettings(api).config();
  const files = new Map<string, string>();
  for (const name of (await namesIn(api, WORKFLOW_FOLDER)).filter((name) => /\.ya?ml$/.test(name))) {
    const file = await readWorkflowFile(api, name);
    files.set(name, file.kind === "text" ? file.text.replace(/\r\n?/g, "\n") : "");
  }
  const otherCi = otherCiIn(await namesIn(api, ""));
  const config = parsed.ok ? parsed.config : DEFAULT_CONFIG;
  const waitMs = Math.min(GATE_WAIT_SECONDS * 1_000, deadline - now());
  const pauseMs = Math.min(inputs["poll-seconds"], LONGEST_PAUSE_SECONDS) * 1_000;
  const [probe, live] = await Promise.all([
    model ? probeModel(model, true) : ({ missing: "job" } as const),
    withCleanup((keep) => selfTest({ api, config, keep, waitMs, pauseMs, now, sleep })),
  ]);

  const checks = [...checkUp(files, parsed, probe, otherCi), ...live].map((check) => ({
    ...check,
    summary: inert(check.summary),
    details: check.details.map((detail) => inert(withPermissionAdvice(detail))),
  }));
  for (const { name, status, summary, details } of checks) {
    const words = [`${status.toUpperCase()} ${name}: ${summary}`, ...details].join(" ");
    if (status === "problem") log.fail(words);
    else log.info(words);
  }
  await addToSummary(renderCheckups(checks));
}

async function namesIn(api: Api, path: string): Promise<string[]> {
  const entries = await api.get("/contents/{path}", { path }, z.array(z.object({ name: z.string() })));
  return entries.map(({ name }) => name);
}
