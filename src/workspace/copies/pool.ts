/** Lends at most `size` things at once, first come first served. Each is made when it is first needed. */
export class Pool<T> {
  readonly #make: () => T;
  readonly #idle: T[] = [];
  readonly #waiting: ((thing: T) => void)[] = [];
  #unmade: number;

  constructor(size: number, make: () => T) {
    this.#unmade = size;
    this.#make = make;
  }

  async lend<Result>(use: (thing: T) => Promise<Result>): Promise<Result> {
    const thing = this.#idle.pop() ?? (await this.#next());
    try {
      return await use(thing);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(thing);
      else this.#idle.push(thing);
    }
  }

  #next(): T | Promise<T> {
    if (this.#unmade <= 0) return new Promise((resolve) => this.#waiting.push(resolve));
    const thing = this.#make();
    this.#unmade--;
    return thing;
  }
}
