import { familyOf } from "../../core/jobs.ts";
import type { Api } from "./api.ts";
import { type Annotation, fetchAnnotations } from "./check-output.ts";
import { readWorkflowFile } from "./files.ts";
import { hasFailed, type Job, type Run, secondsOf, workflowFile } from "./runs.ts";
import { literalPieces } from "./workflows/expression.ts";
import { mapping, parseWorkflow, text } from "./workflows/yaml.ts";

const DEFAULT_LIMIT_MINUTES = 360;
/** A cancelled job gets this long to end. */
const CANCELLING_MS = 5 * 60_000;

const ENDINGS = {
  timed_out: /has exceeded the maximum execution time/,
  runner_lost:
    /lost communication with the server|was not acquired by Runner|runner has received a shutdown signal|hosted runner encountered an error/,
  called_off: /^The run was canceled|^Canceling since a higher priority/,
};

/** Why GitHub ended a job. `called_off` is the doing of a person or a newer run, and holds for the whole run. */
export type Ending = keyof typeof ENDINGS;

export function endingIn(annotations: Annotation[]): Ending | null {
  const isSaid = (ending: Ending): boolean =>
    annotations.some(({ message }) => ENDINGS[ending].test(message ?? ""));
  return (Object.keys(ENDINGS) as Ending[]).find(isSaid) ?? null;
}

/** A runner that is lost never reports the end of its step. */
export function leftStepRunning({ steps = [] }: Job): boolean {
  return steps.some(({ status }) => status === "in_progress");
}

/** The cancelled jobs of one attempt that no failed leg accounts for, with the likeliest time-out first. */
export function unexplained(jobs: Job[]): Job[] {
  const endOf = (job: Job): number => Date.parse(job.completed_at ?? "");
  const failed = jobs.filter(hasFailed);
  const failedFast = (job: Job): boolean =>
    failed.some((leg) => {
      const delay = endOf(job) - endOf(leg);
      return familyOf(leg.name) === familyOf(job.name) && delay >= 0 && delay < CANCELLING_MS;
    });
  return jobs
    .filter((job) => job.conclusion === "cancelled" && !failedFast(job))
    .sort((a, b) => secondsOf(b) - secondsOf(a) || endOf(a) - endOf(b));
}

/** Only an annotation says why a job was cancelled. Without leave to read it, the workflow's time limit tells. */
export async function whyCancelled(api: Api, run: Run, job: Job): Promise<Ending | null> {
  const annotations = await fetchAnnotations(api, job.id);
  if (annotations) return endingIn(annotations);
  if (secondsOf(job) < 60 || !job.runner_name) return null;
  const file = await readWorkflowFile(api, workflowFile(run), run.head_sha);
  return secondsOf(job) >= 60 * limitOf(job, "text" in file ? file.text : "") ? "timed_out" : null;
}

/** GitHub shows a job's name but not its key, so this is the longest limit of the jobs that it could be. */
function limitOf({ name }: Job, workflow: string): number {
  const limits = Object.entries(mapping(mapping(parseWorkflow(workflow)).jobs)).flatMap(
    ([key, definition]) => {
      const { name: template, "timeout-minutes": minutes } = mapping(definition);
      const pieces = literalPieces(text(template) || key);
      const mayBeIt =
        pieces.length > 1
          ? pieces.every((piece) => name.includes(piece))
          : [name, familyOf(name)].includes(pieces[0] ?? "");
      return mayBeIt ? [Number(minutes) || DEFAULT_LIMIT_MINUTES] : [];
    },
  );
  return limits.length > 0 ? Math.max(...limits) : DEFAULT_LIMIT_MINUTES;
}
