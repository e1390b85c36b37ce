import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { errorSchema, isRateLimit, type Params, type Requester } from "./api.ts";

const REQUEST_TIMEOUT_MS = 30_000;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const OUTAGE_PAUSES_MS = [250, 1_000, 4_000];
const MOST_LIMIT_WAITS = 3;
/** GitHub asks for a minute where it names no time. Anything longer is not worth holding a worker for. */
const UNNAMED_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 65_000;

const optionsSchema = z
  .looseObject({ retries: z.number().optional(), parseSuccessResponseBody: z.boolean().optional() })
  .default({});

type Failure = z.infer<typeof errorSchema>;

export class RateLimited extends Error {
  readonly until: number;

  constructor(until: number) {
    super(`GitHub's rate limit lasts until ${new Date(until).toISOString()}.`);
    this.until = until;
  }
}

/** What all clients of one installation must agree on. */
export interface Manners {
  /** No request is sent before this time. */
  limitedUntil(): number;
  onLimit(until: number): Promise<void>;
  /** Resolves when a write may go, and throws when it must not. */
  beforeWrite(): Promise<void>;
}

/**
 * Adds time limits, repeats and waiting for rate limits to a client that has none. Octokit's plugins are not used,
 * as they pace the writes of all installations as one, and cannot be stopped while they wait.
 */
export function patientClient(client: Requester, manners: Manners, stop: AbortSignal): Requester {
  async function send(route: string, params: Params): ReturnType<Requester["request"]> {
    const limitedUntil = manners.limitedUntil();
    const wait = limitedUntil - Date.now();
    if (wait > LONGEST_WAIT_MS) throw new RateLimited(limitedUntil);
    if (wait > 0) await sleep(wait, undefined, { signal: stop });
    if (!route.startsWith("GET ")) await manners.beforeWrite();
    stop.throwIfAborted();

    const options = optionsSchema.parse(params.request);
    const streams = options.parseSuccessResponseBody === false;
    const abort = new AbortController();
    const stopped = (): void => abort.abort(stop.reason);
    const timer = setTimeout(
      () => abort.abort(new Error(`GitHub did not answer ${route} in time.`)),
      REQUEST_TIMEOUT_MS,
    );
    stop.addEventListener("abort", stopped);
    // A download goes on after this function has returned.
    const signal = streams ? AbortSignal.any([abort.signal, stop, downloadLimit(stop)]) : abort.signal;
    try {
      // Octokit fetches its token without the signal, so that wait is cut short from outside.
      return await Promise.race([
        client.request(route, { ...params, request: { ...options, signal } }),
        rejectionOf(abort.signal),
      ]);
    } finally {
      clearTimeout(timer);
      stop.removeEventListener("abort", stopped);
    }
  }

  return {
    async request(route, params) {
      const pauses = optionsSchema.parse(params.request).retries === 0 ? [] : [...OUTAGE_PAUSES_MS];
      for (let waits = 0; ; ) {
        try {
          return await send(route, params);
        } catch (error) {
          stop.throwIfAborted();
          const failure = errorSchema.safeParse(error).data;
          // A request that was refused for a limit had no effect, so even a POST can be repeated.
          if (failure && isRateLimit(failure)) {
            const until = endOfLimit(failure, Date.now());
            await manners.onLimit(until);
            if (++waits > MOST_LIMIT_WAITS) throw new RateLimited(until);
            continue;
          }
          const pause = failure && failure.status >= 500 ? pauses.shift() : undefined;
          if (pause === undefined) throw error;
          await sleep(pause, undefined, { signal: stop });
        }
      }
    },
  };
}

/** Unlike `AbortSignal.timeout`, it leaves no timer in memory once the job has ended. */
function downloadLimit(stop: AbortSignal): AbortSignal {
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new Error("GitHub did not finish a download in time.")),
    DOWNLOAD_TIMEOUT_MS,
  );
  stop.addEventListener("abort", () => clearTimeout(timer), { once: true });
  return limit.signal;
}

function endOfLimit({ response }: Failure, now: number): number {
  const headers = response?.headers ?? {};
  const retryAt = now + Number(headers["retry-after"]) * 1_000;
  const resetAt =
    String(headers["x-ratelimit-remaining"]) === "0"
      ? Number(headers["x-ratelimit-reset"]) * 1_000
      : Number.NaN;
  // With a clock that runs ahead of GitHub's, the named time may seem to have passed.
  return Math.max(now + 1_000, retryAt || resetAt || now + UNNAMED_WAIT_MS);
}

function rejectionOf(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
}
