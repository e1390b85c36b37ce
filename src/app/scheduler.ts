const RETRY_PAUSES_MS = [2_000, 10_000, 60_000, 5 * 60_000, 15 * 60_000, 60 * 60_000];

/** Does the work, and says when it should be done again. */
export type Task = () => Promise<{ wakeAt: number | null }>;

interface Slot {
  task: Task;
  running: Promise<void> | null;
  /** Asked for while it was running, so that it may have missed something. */
  again: boolean;
  timer: NodeJS.Timeout | undefined;
  failures: number;
}

/** Runs one task at a time per key. Any number of requests made meanwhile come to one more run. */
export class Scheduler {
  readonly #slots = new Map<string, Slot>();
  readonly #onError: (key: string, error: unknown, willRetry: boolean) => void;
  #stopped = false;

  constructor(onError: (key: string, error: unknown, willRetry: boolean) => void) {
    this.#onError = onError;
  }

  request(key: string, task: Task): void {
    if (this.#stopped) return;
    const slot = this.#slots.get(key) ?? { task, running: null, again: false, timer: undefined, failures: 0 };
    this.#slots.set(key, slot);
    clearTimeout(slot.timer);
    slot.task = task;
    slot.again = true;
    slot.running ??= this.#run(key, slot);
  }

  /** Resolves when no task is running. Some may be set to wake later. */
  async idle(): Promise<void> {
    for (;;) {
      const running = [...this.#slots.values()].flatMap((slot) => slot.running ?? []);
      if (running.length === 0) return;
      await Promise.all(running);
    }
  }

  /** Lets running tasks finish, and starts no more. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const slot of this.#slots.values()) clearTimeout(slot.timer);
    await this.idle();
  }

  async #run(key: string, slot: Slot): Promise<void> {
    let wakeAt: number | null;
    do {
      slot.again = false;
      wakeAt = await this.#attempt(key, slot);
    } while (!this.#stopped && (slot.again || (wakeAt !== null && wakeAt <= Date.now())));
    slot.running = null;
    if (wakeAt === null || this.#stopped) this.#slots.delete(key);
    else slot.timer = setTimeout(() => this.request(key, slot.task), wakeAt - Date.now()).unref();
  }

  async #attempt(key: string, slot: Slot): Promise<number | null> {
    try {
      const { wakeAt } = await slot.task();
      slot.failures = 0;
      return wakeAt;
    } catch (error) {
      const pause = RETRY_PAUSES_MS[slot.failures++];
      this.#onError(key, error, pause !== undefined);
      return pause === undefined ? null : Date.now() + pause;
    }
  }
}
