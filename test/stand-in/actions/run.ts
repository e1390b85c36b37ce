import type { Annotation } from "../state/checks.ts";
import type { Repository, RepositoryName } from "../state/repository.ts";
import type { Workflow } from "./workflow.ts";

export type Status = "queued" | "in_progress" | "completed";
export type Conclusion = "success" | "failure" | "cancelled" | "skipped";

export interface Step {
  name: string;
  conclusion: Conclusion | null;
  startedAt: string;
  completedAt: string | null;
}

export interface Job {
  id: number;
  /** The key under `jobs:`, which GitHub's API does not show. */
  key: string;
  name: string;
  attempt: number;
  labels: string[];
  status: Status;
  conclusion: Conclusion | null;
  steps: Step[];
  /** Null until the job ends, and for ever if it never started. */
  log: string | null;
  logExpired: boolean;
  annotations: Annotation[];
  hadRunner: boolean;
  createdAt: string;
  startedAt: string;
  completedAt: string | null;
}

/** What starts a run, apart from the workflow. */
export interface Trigger {
  repository: Repository;
  event: "push" | "pull_request" | "workflow_dispatch";
  actor: string;
  /** `github.ref` and `github.sha`: what the run tests. For a pull request, that is the merge. */
  ref: string;
  sha: string;
  /** What the API reports. */
  headSha: string;
  headBranch: string;
  headRepository: RepositoryName;
  payload: object;
  inputs: Record<string, unknown>;
}

export interface Run extends Trigger {
  id: number;
  checkSuiteId: number;
  number: number;
  attempt: number;
  workflow: Workflow;
  /** The workflow's name, unless `run-name` replaces it. */
  name: string;
  /** `display_title`. */
  title: string;
  triggeringActor: string;
  status: Status;
  conclusion: Conclusion | null;
  /** Of every attempt, oldest first. */
  jobs: Job[];
  isListed: boolean;
  createdAt: string;
  startedAt: string;
  updatedAt: string;
}

export function latestJobs(run: Run): Job[] {
  return run.jobs.filter((job) => job.attempt === run.attempt);
}

/** The one result that stands for several: the legs of a matrix, or the jobs of a run. */
export function overall(conclusions: (Conclusion | null)[]): Conclusion {
  const worstFirst = ["failure", "cancelled", "success"] as const;
  return worstFirst.find((conclusion) => conclusions.includes(conclusion)) ?? "skipped";
}
