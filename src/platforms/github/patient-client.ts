import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { z } from "zod";
import { errorSchema, isRateLimit, type Params, type Requester } from "./api.ts";

const REQUEST_TIMEOUT_MS = 30_000;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const OUTAGE_BACKOFF = { retries: 3, minTimeout: 250, factor: 4 };
const MOST_LIMIT_WAITS = 3;
/** GitHub asks for a minute where it names no time. */
const UNNAMED_WAIT_MS = 60_000;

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
  onLimit(until: number, refusal: Error): Promise<void>;
  /** A limit with longer to run throws `RateLimited`. */
  longestWaitMs: number;
  onWait?(milliseconds: number): void;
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
    if (wait > manners.longestWaitMs) throw new RateLimited(limitedUntil);
    if (wait > 0) {
      manners.onWait?.(wait);
      await sleep(wait, undefined, { signal: stop });
    }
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

  function despiteOutages(route: string, params: Params): ReturnType<Requester["request"]> {
    return pRetry(() => send(route, params), {
      ...OUTAGE_BACKOFF,
      retries: optionsSchema.parse(params.request).retries ?? OUTAGE_BACKOFF.retries,
      signal: stop,
      onFailedAttempt: () => stop.throwIfAborted(),
      shouldRetry: ({ error }) => (errorSchema.safeParse(error).data?.status ?? 0) >= 500,
    });
  }

  return {
    // A request that was refused for a limit had no effect, so even a POST can be repeated. `send` does the waiting.
    request: (route, params) =>
      pRetry(() => despiteOutages(route, params), {
        retries: MOST_LIMIT_WAITS,
        minTimeout: 0,
        async onFailedAttempt({ error, retriesLeft }) {
          const failure = errorSchema.safeParse(error).data;
          if (!failure || !isRateLimit(failure)) throw error;
          const until = endOfLimit(failure, Date.now());
          await manners.onLimit(until, error);
          if (retriesLeft === 0) throw new RateLimited(until);
        },
      }),
  };
}

/** Unlike `AbortSignal.timeout`, it leaves no timer in memory once the job has ended. */
function downloadLimit(stop: AbortSignal): AbortSignal {
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new Error("GitHub did not finish a download in time.")),
    DOWNLOAD_TIMEOUT_MS,
  ).unref();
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
