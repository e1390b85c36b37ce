/** Lends at most `size` things at once, first come first served. Each is made when it is first needed. */
export class Pool<T> {
  readonly #make: () => T;
  readonly #idle: T[] = [];
  readonly #waiting = new Set<(thing: T) => void>();
  #unmade: number;

  constructor(size: number, make: () => T) {
    this.#unmade = size;
    this.#make = make;
  }

  /** `stop` gives up the wait, which then rejects with its reason. */
  async lend<Result>(use: (thing: T) => Promise<Result>, stop?: AbortSignal): Promise<Result> {
    stop?.throwIfAborted();
    const thing = this.#idle.length > 0 ? (this.#idle.pop() as T) : await this.#next(stop);
    try {
      return await use(thing);
    } finally {
      const [next] = this.#waiting;
      if (next) next(thing);
      else this.#idle.push(thing);
    }
  }

  #wait(stop?: AbortSignal): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const take = (thing: T): void => {
      this.#waiting.delete(take);
      stop?.removeEventListener("abort", leave);
      resolve(thing);
    };
    const leave = (): void => {
      this.#waiting.delete(take);
      reject(stop?.reason);
    };
    this.#waiting.add(take);
    stop?.addEventListener("abort", leave, { once: true });
    return promise;
  }

  #next(stop?: AbortSignal): T | Promise<T> {
    if (this.#unmade <= 0) return this.#wait(stop);
    const thing = this.#make();
    this.#unmade--;
    return thing;
  }
}
