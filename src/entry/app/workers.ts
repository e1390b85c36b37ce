import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Claim } from "./database/queue.ts";
import { Lease } from "./lease.ts";

const POLL_MS = 500;
/** After a search that found nothing, the database is left alone for this many times as long as it took. */
const REST_FACTOR = 4;

export interface WorkersOptions {
  count: number;
  leaseSeconds: number;
  claim(): Promise<Claim | null>;
  /** Does the job, and settles its claim. */
  run(claim: Claim, lease: Lease): Promise<void>;
  onError(error: unknown): void;
}

/** Runs up to a number of jobs at once. */
export class Workers {
  readonly #options: WorkersOptions;
  readonly #running = new Map<Lease, Promise<void>>();
  #loop: Promise<void> | null = null;
  #news = Promise.withResolvers<void>();
  #stopping = false;

  constructor(options: WorkersOptions) {
    this.#options = options;
  }

  get stopping(): boolean {
    return this.#stopping;
  }

  start(): void {
    this.#loop = this.#claimUntilStopped();
  }

  /** Says that there may be work, sooner than the next poll would find it. */
  poke(): void {
    this.#news.resolve();
  }

  /** Takes no more jobs, gives the running ones some time, and then interrupts them. */
  async stop(graceMs: number): Promise<void> {
    this.#stopping = true;
    this.poke();
    await this.#loop;
    const timer = setTimeout(() => {
      for (const lease of this.#running.keys()) lease.revoke("Lateral is shutting down.");
    }, graceMs);
    await Promise.all(this.#running.values());
    clearTimeout(timer);
  }

  async #claimUntilStopped(): Promise<void> {
    const { count, claim, onError } = this.#options;
    while (!this.#stopping) {
      this.#news = Promise.withResolvers();
      const began = performance.now();
      try {
        const claimed = this.#running.size < count && (await claim());
        if (claimed) {
          this.#run(claimed);
          continue;
        }
        await sleep(Math.min(POLL_MS, REST_FACTOR * (performance.now() - began)));
      } catch (error) {
        onError(error);
        await sleep(POLL_MS);
      }
      const poll = setTimeout(this.#news.resolve, POLL_MS);
      await this.#news.promise;
      clearTimeout(poll);
    }
  }

  #run(claim: Claim): void {
    const { leaseSeconds, run, onError } = this.#options;
    const lease = new Lease(claim, leaseSeconds);
    // Each of a job's requests listens, and there can be many at once.
    setMaxListeners(0, lease.signal);
    const ended = run(claim, lease)
      .catch(onError)
      .finally(() => {
        lease.revoke("The job has ended.");
        this.#running.delete(lease);
        this.poke();
      });
    this.#running.set(lease, ended);
  }
}
