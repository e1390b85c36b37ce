import { z } from "zod";
import type { Sha } from "../../../core/history.ts";
import { listSome, plural } from "../../../core/text.ts";
import { type Api, attempt, orNullOn } from "../api.ts";
import { readWorkflowFile } from "../files.ts";
import { hasFailed, isUnfinished, type Job, listJobs, listRuns, type Run, streamLog } from "../runs.ts";
import type { Checkup } from "../setup/checkup.ts";
import { auditGateWorkflow } from "../workflows/audit.ts";
import { line, troubleWith } from "./lines.ts";

/** How many more looks a run gets to stop once it is cancelled, and a log to appear. */
const LOOKS_FOR_LOG = 10;
const RECENT_RUNS = 30;
const POLICIES =
  "Under Settings > Actions, let the policies allow the workflow_dispatch event, this token's account as an actor, and the actions that the gate uses.";

export interface Patience {
  /** How long the gate may run. */
  waitMs: number;
  pauseMs: number;
  now(): number;
  sleep(milliseconds: number): Promise<unknown>;
}

interface Errand {
  file: string;
  branch: string;
  key: string;
  sha: Sha;
}

/** Starts the default branch's gate on a commit without a patch, and reads a log of it. */
export async function tryGate(api: Api, errand: Errand, patience: Patience): Promise<Checkup[]> {
  const { file } = errand;
  const untried = (summary: string, ...details: string[]): Checkup[] => [
    line("run", "problem", summary, ...details),
    line("log", "note", "There was no log to read."),
  ];
  let run: Run | undefined;
  let jobs: Job[];
  try {
    const gate = await readWorkflowFile(api, file);
    if (gate.kind === "missing") return untried(`${file} is not on the default branch.`, "Merge it there.");
    const problems = gate.kind === "text" ? auditGateWorkflow(gate.text).problems : [gate.problem];
    if (problems.length > 0) return untried(`The default branch's ${file} cannot be used.`, ...problems);
    run = await startAndWatch(api, errand, patience);
    jobs = run ? await listJobs(api, run) : [];
  } catch (error) {
    return untried(
      `${file} cannot be started.`,
      troubleWith(error, "actions: write", `Enable the workflow. ${POLICIES}`),
    );
  }
  if (!run)
    return untried(`${file} was started, but no run appeared.`, `Look in the Actions tab. ${POLICIES}`);
  if (!isUnfinished(run) && jobs.length === 0)
    return untried(`GitHub refused the run of ${file}.`, `Its page says why: ${run.html_url}`, POLICIES);

  const started = judge(file, run, jobs);
  if (isUnfinished(run)) {
    const cancel = { run_id: run.id };
    await attempt(() => api.write("POST", "/actions/runs/{run_id}/cancel", cancel, z.unknown())).catch(
      () => undefined,
    );
  }
  return [started, await tryLog(api, run, patience)];
}

/** The run as it was last seen. */
async function startAndWatch(
  api: Api,
  { file, branch, key, sha }: Errand,
  { waitMs, pauseMs, now, sleep }: Patience,
): Promise<Run | undefined> {
  // A list without filters does not come from GitHub's search index, which lags.
  const recent = (): Promise<Run[]> => listRuns(api, file, {}, RECENT_RUNS);
  const before = (await recent()).at(-1)?.id ?? 0;
  const dispatch = { workflow_id: file, ref: branch, inputs: { key, sha, checks: "" } };
  await api.postOnce("/actions/workflows/{workflow_id}/dispatches", dispatch, z.unknown());
  for (const until = now() + waitMs; ; ) {
    await sleep(pauseMs);
    const runs = (await recent()).filter(({ id }) => id > before);
    // A run that GitHub refuses may never get its name.
    const run =
      runs.find(({ display_title }) => display_title.startsWith(`lateral ${key} `)) ??
      runs.find(({ conclusion }) => conclusion === "startup_failure");
    if ((run && !isUnfinished(run)) || now() >= until) return run;
  }
}

function judge(file: string, run: Run, jobs: Job[]): Checkup {
  const failed = jobs.filter(hasFailed).map(({ name, steps = [] }) => {
    const step = steps.find(({ conclusion }) => conclusion === "failure");
    return step ? `"${name}" (at "${step.name}")` : `"${name}"`;
  });
  if (failed.length > 0) {
    const remedy =
      "A job that fails without a patch turns every patch down. Repair it, or take it out of the gate.";
    return line(
      "run",
      "problem",
      `${file} fails on the default branch, in ${listSome(failed, 3)}.`,
      remedy,
      run.html_url,
    );
  }
  if (run.conclusion === "success") return line("run", "ok", `${file} passes on the default branch.`);
  if (!isUnfinished(run)) {
    const remedy =
      "Its jobs must run when the input `checks` is empty, and end within their timeout-minutes.";
    return line("run", "problem", `${file} ended as ${run.conclusion}.`, remedy, run.html_url);
  }
  if (jobs.some(hasStarted)) {
    const more = "To see it pass as well, run `lateral doctor --live --wait 1800`.";
    return line("run", "ok", `${file} starts, and no job had failed when the self-test cancelled it.`, more);
  }
  const remedy = "Check its `runs-on`, and that the account has minutes and a free runner.";
  return line("run", "problem", `No runner took a job of ${file} in time.`, remedy, run.html_url);
}

/** Only a job that has ended has a log, and that comes a little later. */
async function tryLog(api: Api, run: Run, { pauseMs, sleep }: Patience): Promise<Checkup> {
  try {
    for (let looks = 0; looks < LOOKS_FOR_LOG; looks++) {
      const jobs = (await listJobs(api, run)).filter(hasStarted);
      if (jobs.length === 0) return line("log", "note", "There was no log to read.");
      const job = jobs.find((other) => !isUnfinished(other));
      const log = job && (await orNullOn([404], streamLog(api, job.id)));
      let bytes = 0;
      for await (const chunk of log ?? []) bytes += chunk.length;
      if (job && bytes > 0)
        return line("log", "ok", `The log of "${job.name}" was read: ${plural(bytes, "byte")}.`);
      await sleep(pauseMs);
    }
    return line(
      "log",
      "problem",
      "No job's log appeared in time.",
      `Check that ${run.html_url} shows one, and try again.`,
    );
  } catch (error) {
    const network = "Logs come from *.blob.core.windows.net, which a firewall or proxy must let through.";
    return line(
      "log",
      "problem",
      "A job's log cannot be read.",
      troubleWith(error, "actions: read"),
      network,
    );
  }
}

/** A job that was cancelled in the queue has no steps. */
function hasStarted({ status, conclusion, steps = [] }: Job): boolean {
  return status === "in_progress" || conclusion === "success" || conclusion === "failure" || steps.length > 0;
}
