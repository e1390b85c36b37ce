import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import { renderJobSummary } from "../../report/job-summary.ts";
import { resultOf } from "../../report/result.ts";
import type { JobLog } from "./log.ts";
import type { ActionResult } from "./result.ts";

/** GitHub shows no more notices than this for a step. */
const MOST_ANNOTATIONS = 10;

/** Outputs hold only Lateral's own words, numbers and addresses, so a later step may put them in a script. */
export async function publish(result: ActionResult, model: string | null, log: JobLog): Promise<void> {
  const { pullRequest, head, directive, reason, pattern, commentUrl } = result;
  const run = resultOf({ ...result.view, model }, result.report, log.warnings);
  const report = { directive, ...run, reason, pullRequest, head, pattern, commentUrl };
  const path = join(await mkdtemp(join(process.env.RUNNER_TEMP || tmpdir(), "lateral-")), "report.json");
  await writeFile(path, `${JSON.stringify(report, null, 2)}\n`);

  core.setOutput("directive", directive);
  core.setOutput("pattern", pattern ?? "");
  core.setOutput("verified", run.suggestions.length);
  core.setOutput("report", path);
  core.setOutput("comment-url", commentUrl ?? "");
  for (const failure of run.failures.slice(0, MOST_ANNOTATIONS)) log.annotate(failure);
  await addToSummary(renderJobSummary({ ...result, warnings: log.warnings }));
}

export async function addToSummary(markdown: string): Promise<void> {
  if (process.env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(`${markdown}\n\n`).write();
}
