import type { Limits } from "../core/config.ts";

/** One step to make a last edit, and one to submit. */
export const CLOSING_STEPS = 2;
/** The part of its time after which a persona is asked to submit. */
const WORKING_PART = 0.75;
const HURRIED = { steps: 4, seconds: 60 };
/** What a reply and a tool's result may add to the next request. */
const GROWTH_TOKENS = 1_000;

export interface Budget {
  requests: number;
  tokens: number;
}

/** One persona's limits on steps, tokens and time. */
export class Turn {
  readonly used: Budget = { requests: 0, tokens: 0 };
  /** Why it has, or is about to have, no step left. */
  limit = "its limit of steps";
  isOver = false;
  readonly #closing = new AbortController();
  readonly #ended = new AbortController();
  /** Fires when it is time to submit. */
  readonly closing: AbortSignal = this.#closing.signal;
  readonly ended: AbortSignal = this.#ended.signal;
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #share: () => Budget;
  #steps: number;

  /** `share` is its part of the round's budget, which grows as others leave theirs unspent. */
  constructor({ personaSteps, personaSeconds }: Limits, share: () => Budget) {
    this.#steps = personaSteps;
    this.#share = share;
    this.#endIn(personaSeconds, "its limit of time");
  }

  /** Counting the next one, whose request has this size. The first step is never refused. */
  stepsLeft(inputTokens: number): number {
    const { requests, tokens } = this.#share();
    const own = this.#steps - this.used.requests;
    const shared = Math.min(
      requests - this.used.requests,
      (tokens - this.used.tokens) / (inputTokens + GROWTH_TOKENS),
    );
    if (shared < Math.min(own, 1)) this.limit = "its share of the round's budget";
    return Math.max(this.used.requests === 0 ? 1 : 0, Math.floor(Math.min(own, shared)));
  }

  /** A fix has been verified, so another is worth only a little more. */
  hurry(): void {
    const limit = "the short time that is left once a fix is verified";
    this.#allow(HURRIED.steps, limit);
    this.#endIn(HURRIED.seconds, limit);
  }

  end(): void {
    this.isOver = true;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#closing.abort();
    this.#ended.abort();
  }

  #allow(steps: number, limit: string): void {
    if (this.used.requests + steps >= this.#steps) return;
    this.#steps = this.used.requests + steps;
    this.limit = limit;
  }

  #endIn(seconds: number, limit: string): void {
    if (this.isOver) return;
    const close = (): void => {
      this.#allow(CLOSING_STEPS, limit);
      this.#closing.abort();
    };
    this.#timers.push(
      setTimeout(close, seconds * 1_000 * WORKING_PART),
      setTimeout(() => this.#ended.abort(), seconds * 1_000),
    );
  }
}

/** Turns that share a budget equally. */
export function shareTurns(count: number, budget: Budget, limits: Limits): Turn[] {
  const share = (): Budget => {
    const over = turns.filter(({ isOver }) => isOver);
    const part = (of: keyof Budget): number =>
      over.reduce((left, { used }) => left - used[of], budget[of]) / (count - over.length);
    return { requests: part("requests"), tokens: part("tokens") };
  };
  const turns: Turn[] = Array.from({ length: count }, () => new Turn(limits, share));
  return turns;
}
