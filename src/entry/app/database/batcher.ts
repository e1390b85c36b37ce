/** With one write at a time, the database and the server would take turns, and each be idle half of it. */
const MOST_WRITES = 3;
const WORTH_ANOTHER_WRITE = 16;

/** Lets items that arrive during a write share the next one. A lone item is written at once. */
export class Batcher<Item> {
  readonly #write: (items: Item[]) => Promise<void>;
  #waiting: Item[] = [];
  #written = Promise.withResolvers<void>();
  #writes = 0;

  constructor(write: (items: Item[]) => Promise<void>) {
    this.#write = write;
  }

  /** Resolves once they are written. */
  add(items: Item[]): Promise<void> {
    if (items.length === 0) return Promise.resolve();
    const { promise } = this.#written;
    for (const item of items) this.#waiting.push(item);
    this.#writeIfDue();
    return promise;
  }

  #writeIfDue(): void {
    const enough = this.#writes === 0 ? 1 : WORTH_ANOTHER_WRITE;
    if (this.#waiting.length < enough || this.#writes === MOST_WRITES) return;
    const [items, { resolve, reject }] = [this.#waiting, this.#written];
    this.#waiting = [];
    this.#written = Promise.withResolvers();
    this.#writes += 1;
    void this.#write(items)
      .then(resolve, reject)
      .then(() => {
        this.#writes -= 1;
        this.#writeIfDue();
      });
  }
}
