import { timestamp, timestampAfter } from "../state/clock.ts";
import type { ScriptedJob } from "../state/world.ts";
import { runContexts } from "./contexts.ts";
import { endAs, noteCancellation } from "./endings.ts";
import { holds, interpolate } from "./expressions.ts";
import { JobLog } from "./job-log.ts";
import { JobRunner } from "./job-runner.ts";
import { legsOf } from "./matrix.ts";
import { type Conclusion, type Job, latestJobs, overall, type Run } from "./run.ts";

type OnRunner = (work: () => Promise<void>) => Promise<void>;

/** Runs the jobs of the run's newest attempt, each once the jobs that it needs have ended. */
export async function runAttempt(run: Run, signal: AbortSignal, onRunner: OnRunner): Promise<void> {
  const carriedOver = latestJobs(run);
  const results = new Map<string, Promise<Conclusion>>();

  function resultOf(key: string, path: string[] = []): Promise<Conclusion> {
    if (path.includes(key)) return Promise.reject(new Error(`job ${key} needs itself`));
    const result = results.get(key) ?? runJob(key, [...path, key]);
    results.set(key, result);
    return result;
  }

  async function runJob(key: string, path: string[]): Promise<Conclusion> {
    const definition = run.workflow.jobs[key];
    if (!definition) throw new Error(`there is no job named ${key}`);
    const needed = await Promise.all(definition.needs.map((need) => resultOf(need, path)));
    const needs = Object.fromEntries(
      definition.needs.map((need, index) => [need, { result: needed[index] }]),
    );
    const contexts = { ...runContexts(run), needs };
    const progress = {
      success: needed.every((result) => result === "success") && !signal.aborted,
      failure: needed.includes("failure"),
      cancelled: signal.aborted,
    };
    const carried = (name: string) => carriedOver.find((job) => job.key === key && job.name === name);

    if (!holds(definition.if, contexts, progress)) {
      // GitHub decides this before it expands the matrix, so a skipped job shows once, under its raw name.
      const name = definition.name ?? key;
      if (!carried(name)) finish(addJob(run, key, name, []), signal.aborted ? "cancelled" : "skipped");
      return "skipped";
    }
    const legs = legsOf(key, definition, contexts).map(async ({ name, matrix }) => {
      const legContexts = { ...contexts, matrix };
      const labels = definition["runs-on"].map((label) => interpolate(label, legContexts));
      const job = carried(name) ?? addJob(run, key, name, labels);
      if (job.status === "completed") return job.conclusion;
      await onRunner(async () => {
        if (signal.aborted) return finish(job, "cancelled");
        const previous = run.jobs.findLast((other) => other.name === name && other.attempt < job.attempt);
        job.status = "in_progress";
        job.hadRunner = true;
        job.startedAt = timestampAfter(previous?.startedAt);
        const scripted = await run.repository.world.options.scriptJob?.(run, job);
        if (scripted) {
          const log = new JobLog(run.repository.world.dir);
          for (const line of scripted.output.split("\n")) log.output(line);
          job.log = log.toString();
          const { conclusion, ending, report } = scripted;
          if (report) addReport(run, report);
          if (conclusion === "cancelled" && !ending) noteCancellation(job, run);
          return finish(job, ending ? endAs(ending, job, definition["timeout-minutes"]) : conclusion);
        }
        finish(job, await new JobRunner({ run, job, definition, contexts: legContexts, signal }).execute());
      });
      return job.conclusion;
    });
    return overall(await Promise.all(legs));
  }

  // Let every job end before reporting one that could not run.
  const outcomes = await Promise.allSettled(Object.keys(run.workflow.jobs).map((key) => resultOf(key)));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}

function addJob(run: Run, key: string, name: string, labels: string[]): Job {
  const now = timestamp();
  const job: Job = {
    id: run.repository.world.nextId(),
    key,
    name,
    attempt: run.attempt,
    labels,
    status: "queued",
    conclusion: null,
    steps: [],
    log: null,
    logExpired: false,
    annotations: [],
    hadRunner: false,
    createdAt: now,
    startedAt: now,
    completedAt: null,
  };
  run.jobs.push(job);
  return job;
}

/** A check run that a step makes with GITHUB_TOKEN is listed among the run's jobs, with no runner, steps or log. */
function addReport(run: Run, { name, annotations }: NonNullable<ScriptedJob["report"]>): void {
  finish(Object.assign(addJob(run, name, name, []), { annotations }), "failure");
}

function finish(job: Job, conclusion: Conclusion): void {
  job.status = "completed";
  job.conclusion = conclusion;
  job.completedAt = timestamp(Math.max(Date.now(), Date.parse(job.startedAt)));
}
