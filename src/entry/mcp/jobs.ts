import { EventEmitter, once } from "node:events";
import type { Assignment, HandIn, Receipt } from "../../core/agent.ts";
import type { RoundEvent } from "../../core/events.ts";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine } from "../../core/text.ts";
import type { Host } from "../../library/agent/hand-off.ts";
import type { Answer } from "../../report/agent/answers.ts";
import { describeEvent } from "../../report/progress.ts";

const MOST_OPEN = 4;
const ENDED_KEPT = 20;
const PROGRESS_LINES = 8;

export type Ending =
  | { state: "done"; answer: Answer; apply?(suggestion: number): Promise<Answer> }
  | { state: "cancelled" }
  | { state: "failed"; error: unknown };

/** Work that outlives the call that started it. For a round with no model, it is also the way to the host. */
export class Job implements Host {
  readonly id: string;
  progress: string[] = [];
  /** Those whose copies have not come back. */
  assignments: Assignment[] = [];
  readonly receipts: Map<string, Receipt> = new Map();
  ending: Ending | null = null;
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** The first stays here while the gate judges it. */
  readonly #handedIn: HandIn[] = [];
  readonly #ended: Promise<void>;

  constructor(id: string, work: (job: Job) => Promise<Omit<Extract<Ending, { state: "done" }>, "state">>) {
    this.id = id;
    this.#ended = work(this)
      .then(
        (done): Ending => ({ state: "done", ...done }),
        (error: unknown): Ending =>
          this.signal.aborted ? { state: "cancelled" } : { state: "failed", error },
      )
      .then((ending) => {
        this.ending = ending;
        this.assignments = [];
        this.#changes.emit("change");
      });
  }

  /** Nothing more happens until the host acts. */
  get isAtRest(): boolean {
    return this.ending !== null || (this.assignments.length > 0 && this.#handedIn.length === 0);
  }

  readonly onEvent = (event: RoundEvent): void => {
    const line = describeEvent(event);
    if (line !== null) this.progress = [...this.progress, line].slice(-PROGRESS_LINES);
  };

  async *assign(assignments: Assignment[]): AsyncIterable<HandIn> {
    this.assignments = assignments;
    while (this.assignments.length > 0 || this.#handedIn.length > 0) {
      this.#changes.emit("change");
      await this.until(() => this.#handedIn.length > 0, this.signal);
      this.signal.throwIfAborted();
      yield this.#handedIn[0] as HandIn;
      this.#handedIn.shift();
    }
  }

  acknowledge(persona: string, receipt: Receipt): void {
    this.receipts.set(persona, receipt);
    this.#changes.emit("change");
  }

  /** A second hand-in changes nothing, so that a call which timed out can be made again. */
  handIn(handIn: HandIn): void {
    const isIts = ({ persona }: { persona: string }): boolean => persona === handIn.persona;
    if (this.receipts.has(handIn.persona) || this.#handedIn.some(isIts)) return;
    if (!this.assignments.some(isIts)) {
      const waiting = this.assignments.map(({ persona }) => persona).join(", ") || "none";
      throw new SetupError(
        `${this.id} does not wait for a copy from '${oneLine(handIn.persona, 40)}'. It waits for: ${waiting}.`,
      );
    }
    this.assignments = this.assignments.filter((assignment) => !isIts(assignment));
    this.#handedIn.push(handIn);
    this.#changes.emit("change");
  }

  /** Also returns, with no error, when the job ends or the signal fires. */
  async until(isDue: () => boolean, signal: AbortSignal): Promise<void> {
    while (!isDue() && !this.ending && !signal.aborted)
      await once(this.#changes, "change", { signal }).catch(() => undefined);
  }

  /** Resolves once its runs have stopped and its copies are gone. */
  cancel(): Promise<void> {
    this.#stop.abort();
    return this.#ended;
  }
}

export class Jobs {
  readonly #jobs = new Map<string, Job>();
  #started = 0;

  start(kind: string, work: ConstructorParameters<typeof Job>[1]): Job {
    const { open = [], ended = [] } = Object.groupBy(this.#jobs.values(), (job) =>
      job.ending ? "ended" : "open",
    );
    if (open.length >= MOST_OPEN) {
      const ids = open.map(({ id }) => id).join(", ");
      throw new SetupError(`${MOST_OPEN} jobs are open already: ${ids}. Finish or cancel one first.`);
    }
    for (const { id } of ended.slice(0, -ENDED_KEPT)) this.#jobs.delete(id);
    const job = new Job(`${kind}-${++this.#started}`, work);
    this.#jobs.set(job.id, job);
    return job;
  }

  get(id: string): Job {
    const job = this.#jobs.get(id.trim());
    if (job) return job;
    const known = [...this.#jobs.keys()].join(", ") || "none";
    throw new SetupError(
      `there is no job '${oneLine(id, 40)}'. This server has: ${known}. Start the work again.`,
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map((job) => job.cancel()));
  }
}
