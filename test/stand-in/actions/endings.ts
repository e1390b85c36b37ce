import { timestamp } from "../state/clock.ts";
import type { Conclusion, Job, Run } from "./run.ts";

/** How a job can end without any of its steps having decided that. */
export type Ending = "timed-out" | "runner-lost" | "no-runner";

/** The log of a job that ran out of time reads like that of any cancelled job. Only its annotation differs. */
export function noteTimeOut(job: Job, minutes: number): void {
  job.startedAt = timestamp(Date.now() - minutes * 60_000 - 15_000);
  job.annotations.push({ message: `The job has exceeded the maximum execution time of ${minutes}m0s` });
}

export function noteCancellation(job: Job, { triggeringActor }: Run): void {
  job.annotations.push({ message: `The run was canceled by @${triggeringActor}.` });
}

/** Leaves a scripted job as GitHub shows one that ended in this way. */
export function endAs(ending: Ending, job: Job, limitMinutes: number): Conclusion {
  const addStep = (conclusion: Conclusion | null) =>
    job.steps.push({ name: "Run tests", conclusion, startedAt: job.startedAt, completedAt: null });
  if (ending === "timed-out") {
    addStep("cancelled");
    noteTimeOut(job, limitMinutes);
    job.log += `${timestamp().replace("Z", ".0000000Z")} ##[error]The operation was canceled.\n`;
    return "cancelled";
  }
  job.log = null;
  if (ending === "no-runner") {
    job.hadRunner = false;
    job.annotations.push({
      message: "The job was not acquired by Runner of type hosted even after multiple attempts",
    });
    return "cancelled";
  }
  addStep(null);
  job.annotations.push({ message: "The hosted runner lost communication with the server." });
  return "failure";
}
