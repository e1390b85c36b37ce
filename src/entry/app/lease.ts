import { type Claim, LONGEST_JOB_SECONDS } from "./database/queue.ts";

const RENEWALS_PER_LEASE = 6;
/** The job stops itself a little before the queue would give it to another. */
const TIME_LIMIT_MS = (LONGEST_JOB_SECONDS - 300) * 1_000;

/** Keeps a claim alive, and stops its work once another process may have taken over. */
export class Lease {
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  readonly #claim: Pick<Claim, "renew">;
  readonly #ms: number;
  readonly #timers: NodeJS.Timeout[];
  #renewedAt = Date.now();

  constructor(claim: Pick<Claim, "renew">, seconds: number) {
    this.#claim = claim;
    this.#ms = seconds * 1_000;
    this.#timers = [
      // While the database is away, `confirm` keeps the job from writing.
      setInterval(() => this.#renew().catch(() => undefined), this.#ms / RENEWALS_PER_LEASE),
      setTimeout(() => this.revoke("The job ran out of time."), TIME_LIMIT_MS),
    ];
  }

  /** Throws unless half of the lease is left: enough for a write that starts now to end within it. */
  async confirm(): Promise<void> {
    if (Date.now() - this.#renewedAt > this.#ms / 2) await this.#renew();
    this.signal.throwIfAborted();
  }

  /** Also stops whatever a failed job left running, such as the other half of a `Promise.all`. */
  revoke(reason: string): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#abort.abort(new Error(reason));
  }

  async #renew(): Promise<void> {
    const askedAt = Date.now();
    if (await this.#claim.renew()) this.#renewedAt = askedAt;
    else this.revoke("The job has passed to another worker.");
  }
}
