import { checkRunView, statusView } from "../views/checks.ts";
import { commitView } from "../views/git.ts";
import { timestamp } from "./clock.ts";
import type { Repository } from "./repository.ts";

export interface Annotation {
  message: string;
  /** Default: ".github", where Actions puts what belongs to no file. */
  path?: string;
  line?: number;
  title?: string;
  /** Default: "failure". */
  level?: "notice" | "warning" | "failure";
}

export interface CheckRunOptions {
  /** The slug of the App that reports it. */
  app: string;
  name: string;
  /** Null while it runs. */
  conclusion: "success" | "failure" | "timed_out" | "cancelled" | "skipped" | "neutral" | null;
  output?: { title?: string; summary?: string; text?: string };
  annotations?: Annotation[];
}

export interface StatusOptions {
  context: string;
  state: "success" | "failure" | "error" | "pending";
  description?: string;
  url?: string;
}

interface Reported {
  id: number;
  sha: string;
  createdAt: string;
}

export type CheckRun = CheckRunOptions & Reported;
export type CommitStatus = StatusOptions & Reported;

/** What CI systems other than Actions have reported on a repository's commits, oldest first. */
export class OtherCi {
  readonly checkRuns: CheckRun[] = [];
  readonly statuses: CommitStatus[] = [];
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  reportCheck(sha: string, options: CheckRunOptions): void {
    const repository = this.#repository;
    const check = { ...options, id: repository.world.nextId(), sha, createdAt: timestamp() };
    this.checkRuns.push(check);
    if (check.conclusion === null) return;
    const fields = { check_run: checkRunView(repository, check) };
    repository.world.webhooks.send("check_run", "completed", repository, `${check.app}[bot]`, fields);
  }

  reportStatus(sha: string, options: StatusOptions): void {
    const repository = this.#repository;
    const status = { ...options, id: repository.world.nextId(), sha, createdAt: timestamp() };
    this.statuses.push(status);
    const name = `${repository.owner}/${repository.name}`;
    const fields = { ...statusView(status), sha, name, commit: commitView(repository, sha) };
    repository.world.webhooks.send("status", undefined, repository, repository.owner, fields);
  }
}
