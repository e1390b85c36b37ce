import type { Config } from "../../core/config.ts";
import { type Check, failedChecks, failuresIn, type History, type Push } from "../../core/history.ts";
import { chooseLogs } from "../../core/jobs.ts";
import { memoize } from "../../core/memo.ts";
import { unique } from "../../core/text.ts";
import { redactedLine } from "../../redact/redact.ts";
import type { Api } from "./api.ts";
import { compare } from "./diffs.ts";
import type { FailedJob, Logs } from "./logs.ts";
import { checksElsewhere, commitsOf } from "./other-ci.ts";
import type { Pull } from "./pull.ts";
import { type RunGroup, testsMerge, type WatchedRuns } from "./run-groups.ts";
import {
  checkId,
  hasFailed,
  isUnfinished,
  type Job,
  latestJobs,
  listJobs,
  pushRuns,
  type Run,
} from "./runs.ts";

/** The longest pattern spans five pushes. More are looked at only to get past those that say nothing. */
const PUSHES_NEEDED = 5;
const PUSHES_SCANNED = 12;
const RERUNS_SCANNED = 3;
const BASE_WORKFLOWS = 3;
const CANCELLED_BASE_RUNS = 2;

/** What can no longer change is asked for once while an `Api` lasts: in the Action, for all the ticks of a job. */
const settled = new WeakMap<Api, ReturnType<typeof settledFacts>>();

function settledFacts(api: Api) {
  return {
    finishedJobs: new Map<string, Job[]>(),
    /** Heads that failed in Actions with no word from elsewhere. A later word is an event of its own. */
    onlyInActions: new Set<string>(),
    diffId: memoize(async (base: string, sha: string) => (await compare(api, base, sha))?.diffId ?? null),
  };
}

/** Reads a pull request's pushes from its runs and their logs, going only as far back as a red head calls for. */
export class HistoryReader {
  readonly #api: Api;
  readonly #logs: Logs;
  readonly #pull: Pull;
  readonly #jobs = new Map<number, Job[]>();
  readonly #settled: ReturnType<typeof settledFacts>;
  readonly #focus: ((jobs: Job[]) => Job[]) | undefined;

  /** `focus` narrows every run to some of its jobs, whose results then stand for the run's. */
  constructor(api: Api, logs: Logs, pull: Pull, focus?: (jobs: Job[]) => Job[]) {
    this.#focus = focus;
    this.#api = api;
    this.#logs = logs;
    this.#pull = pull;
    this.#settled = settled.get(api) ?? settledFacts(api);
    settled.set(api, this.#settled);
  }

  async read({ groups, newest }: WatchedRuns, config: Config, everyCheck: boolean): Promise<History> {
    const sha = this.#pull.head.sha;
    const at = groups.findLastIndex((group) => group.sha === sha);
    const headGroup = groups[at] ?? { sha, runs: [] };
    const elsewhere = (ref: string): Promise<Check[]> => checksElsewhere(this.#api, ref, config);
    const own = await this.#push(headGroup, everyCheck);
    const { onlyInActions } = this.#settled;
    const others = own.state === "red" && onlyInActions.has(sha) ? [] : await elsewhere(sha);
    if (own.state === "red" && others.length === 0) onlyInActions.add(sha);
    const head = withChecks(own, others, groups.length > 0);
    if (head.state !== "red") {
      const isAwaited = others.some(({ result }) => result === "pending");
      const awaited = isAwaited ? { state: "pending" as const, unfinished: true } : {};
      return { earlier: [], head: { ...head, ...awaited }, flakes: [], base: null };
    }
    const before = at === -1 ? groups : groups.slice(0, at);
    const redRuns = headGroup.runs.filter(({ id }) => failedChecks(own).some(({ runId }) => runId === id));
    // Failures without ids make no pattern, so their past is not worth its requests.
    if (failuresIn(others).length === 0) return this.leadingTo(head, [...before, headGroup], redRuns, newest);

    const commits = await commitsOf(this.#api, this.#pull.number);
    const pushes = [
      ...before.filter((group) => !commits.some((commit) => commit.sha === group.sha)),
      ...commits
        .filter((commit) => commit.sha !== sha)
        .map((commit) => before.findLast((group) => group.sha === commit.sha) ?? { ...commit, runs: [] }),
    ];
    head.title ||= titleOf(commits.find((commit) => commit.sha === sha)?.message);
    const history = await this.leadingTo(head, [...pushes, headGroup], redRuns, newest, elsewhere);
    return { ...history, base: withBaseChecks(history.base, head, await elsewhere(this.#pull.base.ref)) };
  }

  /** The history of a red head. The last of the groups is the head's. */
  async leadingTo(
    head: Push,
    groups: RunGroup[],
    redRuns: Run[],
    newest: Run[] = [],
    elsewhere?: (sha: string) => Promise<Check[]>,
  ): Promise<History> {
    const recent = groups.slice(-PUSHES_SCANNED);
    const pushes = [head];
    for (const group of recent.slice(0, -1).reverse()) {
      const others = (await elsewhere?.(group.sha)) ?? [];
      const push = withChecks(await this.#push(group, false), others, group.runs.length > 0);
      pushes.unshift(push);
      if (push.state === "green") break;
      if (push.state !== "red") continue;
      for (const red of [push, head]) red.diffId ??= await this.#settled.diffId(this.#pull.base.ref, red.sha);
      if (distinctAttempts(pushes) >= PUSHES_NEEDED) break;
    }
    const flakes = await this.flakesIn(recent);
    return {
      earlier: pushes.slice(0, -1),
      head,
      flakes,
      base: await this.#base(redRuns, head, newest),
    };
  }

  async #push({ sha, runs: all, message }: RunGroup, everyCheck: boolean): Promise<Push> {
    const concluded = await Promise.all(all.map((run) => this.#concluded(run)));
    // A round is about one tree, so once the merge has failed, runs on the bare head neither count nor are waited for.
    const merges = concluded.filter(testsMerge);
    const runs = merges.some(hasFailed) ? merges : concluded;
    const listed = await Promise.all(
      runs
        .filter((run) => everyCheck || hasFailed(run))
        .map(async (run) => ({ run, jobs: latestJobs(await this.#jobsOf(run)) })),
    );
    // A job that fails in a run that passes is one that the workflow allows to fail.
    const failed = await this.#logs.readFailures(
      listed.filter(({ run }) => hasFailed(run)).map(({ jobs }) => jobs),
    );
    const unfinished = runs.some(isUnfinished);
    const green = allPassed(this.#focus && listed.length > 0 ? listed.flatMap(({ jobs }) => jobs) : runs);
    return {
      sha,
      title: titleOf(runs[0]?.head_commit?.message ?? message),
      diffId: null,
      state: failed.length > 0 ? "red" : unfinished ? "pending" : green ? "green" : "silent",
      unfinished,
      checks: listed.flatMap(({ run, jobs }) => jobs.map((job) => toCheck(run, job, failed))),
    };
  }

  /** What failed in one attempt of a job that passed in a later one. */
  async flakesIn(groups: RunGroup[]): Promise<string[]> {
    const runs = groups.flatMap((group) => group.runs);
    const flakes: string[] = [];
    for (const run of runs.filter(({ run_attempt }) => run_attempt > 1).slice(-RERUNS_SCANNED)) {
      const jobs = await this.#jobsOf(run);
      const latest = Map.groupBy(latestJobs(jobs), ({ name }) => name);
      const recovered = jobs.filter(
        (job) => hasFailed(job) && latest.get(job.name)?.every(({ conclusion }) => conclusion === "success"),
      );
      for (const job of chooseLogs(recovered, 2)) {
        const reading = await this.#logs.withArtifacts(job, jobs, await this.#logs.read(job));
        // A missing secret that somebody then added was not luck.
        if (reading && reading.kind !== "config") flakes.push(...reading.failures.map(({ id }) => id));
      }
    }
    return unique(flakes);
  }

  async #base(redRuns: Run[], head: Push, newest: Run[]): Promise<History["base"]> {
    const latest: Run[] = [];
    for (const { workflow_id } of redRuns.slice(0, BASE_WORKFLOWS)) {
      const runs = await pushRuns(this.#api, workflow_id, this.#pull.base.ref, "completed", newest);
      for (const [age, listed] of runs.toReversed().entries()) {
        const run = age < CANCELLED_BASE_RUNS ? await this.#concluded(listed) : listed;
        if (!hasFailed(run) && run.conclusion !== "success") continue;
        latest.push(run);
        break;
      }
    }
    const red = latest.filter(hasFailed);
    const shown = red[0] ?? latest[0];
    if (!shown) return null;
    const jobs = await Promise.all(red.map(async (run) => latestJobs(await this.#jobsOf(run))));
    const read = head.checks.filter(({ reading }) => reading !== null).map(({ name }) => name);
    const failed = await this.#logs.readFailures(jobs, read);
    const failures = unique(failed.flatMap(({ reading }) => reading?.failures.map(({ id }) => id) ?? []));
    if (this.#focus && red.length > 0 && failed.length === 0) {
      return allPassed(jobs.flat()) ? { green: true, url: shown.html_url, failures } : null;
    }
    return { green: red.length === 0, url: shown.html_url, failures };
  }

  async #concluded(run: Run): Promise<Run> {
    return run.conclusion === "cancelled"
      ? (await this.#logs.conclude(run, await this.#listJobs(run))).run
      : run;
  }

  async #jobsOf(run: Run): Promise<Job[]> {
    const { jobs } = await this.#logs.conclude(run, await this.#listJobs(run));
    return this.#focus?.(jobs) ?? jobs;
  }

  async #listJobs(run: Run): Promise<Job[]> {
    const { finishedJobs } = this.#settled;
    const attempt = `${run.id}/${run.run_attempt}`;
    const jobs = this.#jobs.get(run.id) ?? finishedJobs.get(attempt) ?? (await listJobs(this.#api, run));
    this.#jobs.set(run.id, jobs);
    if (![run, ...jobs].some(isUnfinished)) finishedJobs.set(attempt, jobs);
    return jobs;
  }
}

function titleOf(message = ""): string {
  return redactedLine(message.split("\n")[0] ?? "", 200);
}

/** Adds other CI systems' checks. Where Actions is in use, their passing does not stand in for its result. */
function withChecks(push: Push, others: Check[], usesActions: boolean): Push {
  const results = others.map(({ result }) => result);
  const isGreen = !usesActions && results.includes("passed");
  const state = results.includes("failed") ? "red" : isGreen ? "green" : push.state;
  return { ...push, state, checks: [...push.checks, ...others] };
}

/** Adds what the base branch shows in the checks of other CI systems that are red on the head. */
function withBaseChecks(base: History["base"], head: Push, onBase: Check[]): History["base"] {
  const same = onBase.filter(({ id }) => failedChecks(head).some((check) => check.id === id));
  const red = same.find(({ result }) => result === "failed");
  const shown = red ?? same.find(({ result }) => result === "passed");
  if (!shown || (base && !red)) return base;
  return {
    green: !red,
    url: base?.green === false ? base.url : shown.url,
    failures: [...(base?.failures ?? []), ...failuresIn(same).map(({ id }) => id)],
  };
}

function allPassed(results: (Run | Job)[]): boolean {
  return (
    results.some(({ conclusion }) => conclusion === "success") &&
    results.every(({ conclusion }) => ["success", "skipped", "neutral"].includes(conclusion ?? ""))
  );
}

function toCheck(run: Run, job: Job, failed: FailedJob[]): Check {
  const failure = failed.find((entry) => entry.job === job);
  const otherwise = isUnfinished(job) ? "pending" : job.conclusion === "success" ? "passed" : "silent";
  return {
    id: checkId(run, job),
    name: job.name,
    result: failure ? "failed" : otherwise,
    url: job.html_url ?? run.html_url,
    logId: String(job.id),
    runId: run.id,
    retries: run.run_attempt - 1,
    reading: failure?.reading ?? null,
  };
}

function distinctAttempts(pushes: Push[]): number {
  const telling = pushes.filter(({ checks }) =>
    checks.some(({ reading }) => reading && reading.kind !== "transient"),
  );
  return telling.filter((push, index) => push.diffId === null || push.diffId !== telling[index - 1]?.diffId)
    .length;
}
