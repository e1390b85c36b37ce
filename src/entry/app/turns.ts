import type { Claim, Queue } from "./database/queue.ts";

/** Bounds the query. With more installations than this waiting, each still gets a turn after so many others. */
const MOST_REMEMBERED = 64;

/** Serves installations in rotation, so that a long backlog delays only its owner. */
export class Turns {
  readonly #queue: Pick<Queue, "claim">;
  readonly #perGroup: number;
  #served: string[] = [];

  constructor(queue: Pick<Queue, "claim">, perGroup: number) {
    this.#queue = queue;
    this.#perGroup = perGroup;
  }

  async next(paused: string[]): Promise<Claim | null> {
    let claim = await this.#queue.claim(this.#perGroup, [...paused, ...this.#served]);
    if (!claim && this.#served.length > 0) {
      this.#served = [];
      claim = await this.#queue.claim(this.#perGroup, paused);
    }
    if (claim?.group) this.#served = [...this.#served, claim.group].slice(-MOST_REMEMBERED);
    return claim;
  }
}
