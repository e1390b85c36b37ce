import { LRUCache } from "lru-cache";
import type { LogReading } from "../../core/failure.ts";
import { chooseLogs, familyOf, isAggregate, MAX_LOGS_PER_PUSH } from "../../core/jobs.ts";
import { readHang } from "../../logs/hang.ts";
import { lacksNames, withReport } from "../../logs/junit/with-report.ts";
import { readLog } from "../../logs/read-log.ts";
import { type Api, GitHubError, NotYet } from "./api.ts";
import { readArtifacts } from "./artifacts.ts";
import { fetchAnnotations, readCheckOutput } from "./check-output.ts";
import { type Ending, endingIn, leftStepRunning, unexplained, whyCancelled } from "./job-endings.ts";
import { hasFailed, type Job, latestJobs, neverRan, type Run, streamLog, waitedForFailure } from "./runs.ts";

/** A log can lag this far behind its job. After that, a missing one is gone for good. */
const UPLOAD_LAG_MS = 2 * 60_000;
const LOOK_AGAIN_MS = 15_000;
/** Of one attempt. Each costs a request. */
const MOST_CANCELLED_JOBS = 10;

const BLANK: LogReading = {
  kind: "unknown",
  failures: [],
  fingerprint: null,
  excerpt: "",
  tests: null,
  watched: [],
};
const RUNNER_LOST: LogReading = {
  ...BLANK,
  kind: "transient",
  excerpt: "The job lost its runner, or never got one.",
};

/** Outlives ticks, so that a log is downloaded once. */
export type ReadingCache = (
  key: string,
  read: () => Promise<LogReading | null>,
) => Promise<LogReading | null>;

export function readingsInMemory(): ReadingCache {
  const entries = new LRUCache<string, { reading: LogReading | null }>({
    maxSize: 50_000_000,
    sizeCalculation: (entry) => JSON.stringify(entry).length,
  });
  return async (key, read) => {
    const entry = entries.get(key) ?? { reading: await read() };
    entries.set(key, entry);
    return entry.reading;
  };
}

export interface FailedJob {
  job: Job;
  reading: LogReading | null;
}

export class Logs {
  readonly #api: Api;
  readonly #cache: ReadingCache;

  constructor(api: Api, cache: ReadingCache) {
    this.#api = api;
    this.#cache = cache;
  }

  /** Tells the jobs that ran out of time or had no runner from those that were called off, one leg of each. */
  async conclude(run: Run, jobs: Job[]): Promise<{ run: Run; jobs: Job[] }> {
    const endings = new Map<Job, Ending>();
    for (const attempt of Map.groupBy(jobs, (job) => job.run_attempt).values()) {
      const families = new Set<string>();
      for (const job of unexplained(attempt).slice(0, MOST_CANCELLED_JOBS)) {
        const ending = families.has(familyOf(job.name)) ? null : await this.#ending(run, job);
        if (ending === "called_off") break;
        if (ending === null) continue;
        endings.set(job, ending);
        families.add(familyOf(job.name));
      }
    }
    const ending = run.conclusion === "cancelled" && latestJobs(jobs).find((job) => endings.has(job));
    return {
      run: ending ? { ...run, conclusion: "failure" } : run,
      jobs: jobs.map((job) => ({ ...job, conclusion: endings.get(job) ?? job.conclusion })),
    };
  }

  /** Null for a log that has expired or was deleted. The gate gives `watch`, and gets the tests' ids too. */
  read(job: Job, watch?: string[]): Promise<LogReading | null> {
    const key = JSON.stringify([this.#api.name, job.id, ...(watch ? [watch, "ids"] : [[]])]);
    return this.#cache(key, () => this.#download(job, watch));
  }

  /**
   * The failed jobs of some runs, with a sample of their logs read, those named in `prefer` first. A job that
   * only sums up or reports on the others is left out when another has failed.
   */
  async readFailures(runs: Job[][], prefer: string[] = [], watch?: string[]): Promise<FailedJob[]> {
    const all = runs.flatMap((jobs) =>
      jobs.filter(hasFailed).map((job) => ({ job, name: job.name, waited: waitedForFailure(job, jobs) })),
    );
    // A check that a test reporter made is listed as a job that asked for no runner.
    const proper = all.filter(({ job }) => !neverRan(job) || job.labels.length > 0);
    const failed = proper.length > 0 ? proper : all;
    const priority = ({ name, waited }: (typeof failed)[number]): number =>
      prefer.includes(name) ? 0 : isAggregate(name, waited, null) ? 2 : 1;
    const chosen = new Set(
      chooseLogs(failed, failed.length)
        .sort((a, b) => priority(a) - priority(b))
        .slice(0, MAX_LOGS_PER_PUSH),
    );
    const read = await Promise.all(
      failed.map(async (entry) => ({
        ...entry,
        reading: chosen.has(entry) ? await this.read(entry.job, watch) : null,
      })),
    );
    // The gate, which gives `watch`, goes by logs alone.
    for (const one of read.filter(
      ({ name, waited, reading }) => !watch && !isAggregate(name, waited, reading),
    ))
      one.reading = await this.withArtifacts(
        one.job,
        runs.find((jobs) => jobs.includes(one.job)) ?? [],
        one.reading,
      );
    const real = read.filter(({ name, waited, reading }) => !isAggregate(name, waited, reading));
    return real.length > 0 ? real : read;
  }

  /** An ending never changes, so it is kept as a reading that holds nothing else. */
  async #ending(run: Run, job: Job): Promise<Ending | null> {
    const kept = await this.#cache(JSON.stringify([this.#api.name, job.id, "ending"]), async () => {
      const ending = await whyCancelled(this.#api, run, job);
      return ending && { ...BLANK, excerpt: ending };
    });
    return (kept?.excerpt as Ending | undefined) ?? null;
  }

  /** Adds the failures in a job's JUnit artifacts, where its log names none. `jobs` are those of its run. */
  async withArtifacts(job: Job, jobs: Job[], log: LogReading | null): Promise<LogReading | null> {
    if (!log || log.kind === "config" || !lacksNames(log)) return log;
    const key = JSON.stringify([this.#api.name, job.id, "artifacts"]);
    const report = await this.#cache(key, () => readArtifacts(this.#api, job, jobs));
    return { ...withReport(log, report), ...(report?.reportCutOff && { reportCutOff: true }) };
  }

  async #download(job: Job, watch: string[] | undefined): Promise<LogReading | null> {
    if (job.conclusion === "runner_lost") return RUNNER_LOST;
    const options = { watch, ids: watch !== undefined };
    const log = await streamLog(this.#api, job.id).catch((error: unknown) => {
      if (error instanceof GitHubError && [404, 410].includes(error.status))
        return error.status === 404 ? ("missing" as const) : ("expired" as const);
      throw error;
    });
    if (log === "expired") return null;
    if (job.conclusion === "timed_out") {
      if (log === "missing") awaitLog(job);
      return readHang(log === "missing" ? [] : log, placeOf(job), options);
    }
    const reading = log === "missing" ? null : await readLog(log, options);
    const isInDoubt =
      hasFailed(job) && (reading === null || reading.kind === "unknown" || leftStepRunning(job));
    const annotations = isInDoubt ? await fetchAnnotations(this.#api, job.id) : [];
    if (annotations ? endingIn(annotations) === "runner_lost" : leftStepRunning(job)) return RUNNER_LOST;
    if (reading) return reading;
    awaitLog(job);
    return neverRan(job) && annotations?.length ? readCheckOutput([], annotations) : null;
  }
}

function awaitLog(job: Job): void {
  const now = Date.now();
  if (!neverRan(job) && now - Date.parse(job.completed_at ?? "") < UPLOAD_LAG_MS)
    throw new NotYet("A job has just ended, and GitHub does not have its log yet.", now + LOOK_AGAIN_MS);
}

/** The job and the step that was stopped, named alike for every leg. */
function placeOf({ name, steps = [] }: Job): string {
  const step =
    steps.find(({ conclusion }) => conclusion === "cancelled" || conclusion === null) ??
    steps.find(({ conclusion }) => conclusion === "failure");
  return step ? `${familyOf(name)}: ${step.name}` : familyOf(name);
}
