import { z } from "zod";
import { familyOf } from "../../core/jobs.ts";
import { type Api, orNullOn, PAGE_SIZE, type Params } from "./api.ts";

const runSchema = z.object({
  id: z.number(),
  name: z.string().nullish(),
  path: z.string(),
  workflow_id: z.number(),
  display_title: z.string(),
  event: z.string(),
  head_sha: z.string(),
  head_branch: z.string().nullable(),
  head_repository: z.object({ id: z.number() }).nullish(),
  head_commit: z.object({ message: z.string() }).nullable(),
  status: z.string().nullable(),
  conclusion: z.string().nullable(),
  run_attempt: z.number().default(1),
  created_at: z.string(),
  html_url: z.string(),
});

const jobSchema = z.object({
  id: z.number(),
  run_id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  run_attempt: z.number().default(1),
  created_at: z.string(),
  started_at: z.string().nullable(),
  completed_at: z.string().nullable(),
  html_url: z.string().nullable(),
  runner_name: z.string().nullish(),
  labels: z.array(z.string()).default([]),
  steps: z
    .array(
      z.object({
        name: z.string(),
        status: z.string(),
        conclusion: z.string().nullable(),
        completed_at: z.string().nullish(),
      }),
    )
    .optional(),
});

const runsSchema = z.object({ workflow_runs: z.array(runSchema) }).transform((page) => page.workflow_runs);
const jobsSchema = z.object({ jobs: z.array(jobSchema) }).transform((page) => page.jobs);

export type Run = z.infer<typeof runSchema>;
export type Job = z.infer<typeof jobSchema>;

/** Oldest first. `workflow` is an id or a file name; null lists every workflow's runs. Paging stops at `since`. */
export async function listRuns(
  api: Api,
  workflow: string | number | null,
  filter: Params,
  most: number,
  since = "",
): Promise<Run[]> {
  const params = { ...filter, exclude_pull_requests: true };
  const isOlder = (run: Run): boolean => run.created_at < since;
  const runs =
    workflow === null
      ? await api.list("/actions/runs", params, runsSchema, most, isOlder)
      : await api.list(
          "/actions/workflows/{workflow_id}/runs",
          { ...params, workflow_id: workflow },
          runsSchema,
          most,
          isOlder,
        );
  // A run that starts between two pages pushes another onto both.
  return distinctRuns(runs);
}

/** Oldest first. Of two sightings of one run, the later counts. */
export function distinctRuns(runs: Run[]): Run[] {
  return [...new Map(runs.map((run) => [run.id, run])).values()].sort((a, b) => a.id - b.id);
}

/** A filtered list comes from a search index, which can be days behind. This one does not, and so corrects it. */
export function newestRuns(api: Api): Promise<Run[]> {
  return listRuns(api, null, {}, PAGE_SIZE);
}

/** A workflow's latest pushes to a branch. One that a ruleset requires has runs here, but its id answers 404. */
export async function pushRuns(
  api: Api,
  workflow: number,
  branch: string,
  status: string,
  newest: Run[] = [],
): Promise<Run[]> {
  const fresh = newest.filter(
    (run) =>
      run.workflow_id === workflow &&
      run.head_branch === branch &&
      run.event === "push" &&
      [run.status, run.conclusion].includes(status),
  );
  if (fresh.some((run) => hasFailed(run) || run.conclusion === "success")) return fresh;
  const listed = await orNullOn([404], listRuns(api, workflow, { branch, event: "push", status }, 10));
  return distinctRuns([...(listed ?? []), ...fresh]);
}

export function fetchRun(api: Api, id: number): Promise<Run | null> {
  return orNullOn([404], api.get("/actions/runs/{run_id}", { run_id: id }, runSchema));
}

/** The jobs of every attempt. */
export function listJobs(api: Api, run: Pick<Run, "id">): Promise<Job[]> {
  return api.list("/actions/runs/{run_id}/jobs", { run_id: run.id, filter: "all" }, jobsSchema);
}

export function streamLog(api: Api, jobId: number): Promise<AsyncIterable<Uint8Array>> {
  return api.stream("/actions/jobs/{job_id}/logs", { job_id: jobId });
}

/** After a partial re-run, untouched jobs may be listed again or only under their first attempt. */
export function latestJobs(jobs: Job[]): Job[] {
  return [...Map.groupBy(jobs, ({ name }) => name).values()].flatMap((named) => {
    const attempt = Math.max(...named.map((job) => job.run_attempt));
    return named.filter((job) => job.run_attempt === attempt);
  });
}

/** GitHub calls the last two `cancelled`, until `Logs.conclude` has put that right. */
export function hasFailed({ conclusion }: Run | Job): boolean {
  return conclusion === "failure" || conclusion === "timed_out" || conclusion === "runner_lost";
}

/** Such a job has no log, and never will. */
export function neverRan({ steps = [], runner_name }: Job): boolean {
  return steps.length === 0 && !runner_name;
}

export function secondsOf({ started_at, completed_at }: Job): number {
  const seconds = (Date.parse(completed_at ?? "") - Date.parse(started_at ?? "")) / 1_000;
  return seconds > 0 ? Math.ceil(seconds) : 0;
}

/** A fork's first run waits for approval as "completed", though it has yet to start. */
export function isUnfinished({ status, conclusion }: Run | Job): boolean {
  return status !== "completed" || conclusion === "action_required";
}

/** GitHub creates a job once its `needs` are done, so one created after a failure was waiting for it. */
export function waitedForFailure(job: Job, jobs: Job[]): boolean {
  return jobs.some(
    (other) =>
      other !== job &&
      hasFailed(other) &&
      other.run_attempt === job.run_attempt &&
      familyOf(other.name) !== familyOf(job.name) &&
      other.created_at < job.created_at &&
      (other.completed_at ?? "9") <= job.created_at,
  );
}

export function workflowFile(run: Run): string {
  return run.path.split("@")[0]?.split("/").at(-1) ?? run.path;
}

export function checkId(run: Run, job: Job): string {
  return `${workflowFile(run)} / ${job.name}`;
}
