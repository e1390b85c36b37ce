import { messageOf } from "../../../core/text.ts";
import { GitHubError } from "../../../platforms/github/api.ts";
import { type Claim, claimPull } from "../../../platforms/github/claim.ts";
import { attemptStart, earlierLeg, findOwnJob } from "../../../platforms/github/legs.ts";
import { isUnfinished, type Job, latestJobs, listJobs } from "../../../platforms/github/runs.ts";
import type { PullRequest } from "../../../triage/ports.ts";
import type { ActionEnvironment } from "../environment.ts";
import type { TolerantReads } from "./tolerant-reads.ts";

/** Enough for another job to update the comment. One that takes longer is running the round. */
const PATIENCE_MS = 30_000;
/** No job on a hosted runner lasts longer. */
const LONGEST_JOB_MS = 6 * 3_600_000;

/** This job among the others of its run. */
export interface Place {
  own: Job | null;
  /** The leg that speaks for this one. */
  leader: Job | null;
  runStart: number;
}

export async function findPlace({ api, run, now }: ActionEnvironment, reads: TolerantReads): Promise<Place> {
  const jobs = latestJobs((await reads.read("this run's jobs", () => listJobs(api, run))) ?? []);
  const own = findOwnJob(jobs, { key: run.job, runner: process.env.RUNNER_NAME });
  return {
    own,
    leader: own && earlierLeg(jobs, own),
    runStart: attemptStart(jobs, run.attempt) ?? now() - LONGEST_JOB_MS,
  };
}

/** Under `fail-fast`, the first leg to end has the others cancelled, so none may end before the one that works. */
export async function waitForLeader(
  leader: Job,
  environment: ActionEnvironment,
  reads: TolerantReads,
): Promise<void> {
  const { api, run, inputs, deadline, now, sleep, log } = environment;
  if (!inputs["fail-fast"] || !isUnfinished(leader)) return;
  log.info(`Waiting for ${leader.name}, which fail-fast would cancel if this leg ended.`);
  for (let pause = 1_000; now() + pause < deadline; pause = longer(pause)) {
    await sleep(pause);
    const jobs = await reads.read("this run's jobs", () => listJobs(api, run));
    if (!jobs?.some((job) => job.id === leader.id && isUnfinished(job))) return;
  }
}

/** Waits for the right to write the comment. `unclaimed`: reactions are forbidden, though comments may not be. */
export async function takeTurn(
  { api, inputs, deadline, now, sleep, log }: ActionEnvironment,
  { number, fromStranger }: PullRequest,
  { runStart }: Place,
): Promise<Claim | "busy" | "read-only" | "unclaimed"> {
  const until = inputs["fail-fast"] ? deadline : Math.min(deadline, now() + PATIENCE_MS);
  try {
    for (let pause = 1_000; ; pause = longer(pause)) {
      const claim = await claimPull(api, number, runStart);
      if (claim) return claim;
      if (now() + pause > until) return "busy";
      await sleep(pause);
    }
  } catch (error) {
    const isRefused = error instanceof GitHubError && error.refusal;
    if (isRefused && !fromStranger) {
      log.info(
        `Lateral may not add the reaction that keeps other jobs from writing meanwhile. ${messageOf(error)}`,
      );
      return "unclaimed";
    }
    if (isRefused) {
      log.info("This pull request's token is read-only, so the findings go to the job summary.");
    } else log.warning(`Lateral cannot comment, so the findings go to the job summary. ${messageOf(error)}`);
    return "read-only";
  }
}

function longer(pause: number): number {
  return Math.min(60_000, pause * 1.5);
}
