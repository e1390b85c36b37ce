import { LRUCache } from "lru-cache";
import type { LogReading } from "../../core/failure.ts";
import { chooseLogs, isAggregate, MAX_LOGS_PER_PUSH } from "../../core/jobs.ts";
import { lacksNames, withReport } from "../../logs/junit/with-report.ts";
import { readLog } from "../../logs/read-log.ts";
import { type Api, GitHubError } from "./api.ts";
import { readArtifacts } from "./artifacts.ts";
import { hasFailed, type Job, streamLog, waitedForFailure } from "./runs.ts";

/** A log can lag this far behind its job. After that, a missing one is gone for good. */
const UPLOAD_LAG_MS = 2 * 60_000;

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

  /** Null for a log that has expired or was deleted. The gate gives `watch`, and gets the tests' ids too. */
  read(job: Job, watch?: string[]): Promise<LogReading | null> {
    const key = JSON.stringify([this.#api.name, job.id, ...(watch ? [watch, "ids"] : [[]])]);
    return this.#cache(key, () => this.#download(job, watch));
  }

  /**
   * The failed jobs of some runs, with a sample of their logs read, those named in `prefer` first. A job that
   * only sums up the others is left out when another has failed.
   */
  async readFailures(runs: Job[][], prefer: string[] = [], watch?: string[]): Promise<FailedJob[]> {
    const failed = runs.flatMap((jobs) =>
      jobs.filter(hasFailed).map((job) => ({ job, name: job.name, waited: waitedForFailure(job, jobs) })),
    );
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

  /** Adds the failures in a job's JUnit artifacts, where its log names none. `jobs` are those of its run. */
  async withArtifacts(job: Job, jobs: Job[], log: LogReading | null): Promise<LogReading | null> {
    if (!log || log.kind === "config" || !lacksNames(log)) return log;
    const key = JSON.stringify([this.#api.name, job.id, "artifacts"]);
    return withReport(log, await this.#cache(key, () => readArtifacts(this.#api, job, jobs)));
  }

  async #download(job: Job, watch: string[] | undefined): Promise<LogReading | null> {
    try {
      return await readLog(await streamLog(this.#api, job.id), { watch, ids: watch !== undefined });
    } catch (error) {
      const justFinished = Date.now() - Date.parse(job.completed_at ?? "") < UPLOAD_LAG_MS;
      const status = error instanceof GitHubError ? error.status : null;
      if (status === 410 || (status === 404 && !justFinished)) return null;
      throw error;
    }
  }
}
