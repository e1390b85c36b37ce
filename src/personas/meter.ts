import { CHARS_PER_TOKEN, type TokenUsage, type ToolCall } from "../core/model.ts";

const SMALLEST_USEFUL_REPLY = 256;

type Spent = TokenUsage & { requests: number };

export interface Reservation {
  maxOutputTokens: number;
  /** Replaces the reserved tokens with those really used. */
  settle(usage: TokenUsage): void;
  /** For a request that the model never got. */
  cancel(): void;
}

export function estimateTokens(messages: { content: string; calls?: ToolCall[] }[]): number {
  const texts = messages.flatMap(({ content, calls = [] }) => [
    content,
    ...calls.map((call) => call.arguments),
  ]);
  return Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARS_PER_TOKEN);
}

/** Holds parallel personas to one budget: each request reserves its worst case before it is sent. */
export class Meter {
  readonly used: Spent = { requests: 0, inputTokens: 0, outputTokens: 0 };
  #taken: Spent = { ...this.used };
  readonly #allowance: { requests: number; tokens: number };
  readonly #replyTokens: number;
  readonly #sharers: () => number;
  #reserved = 0;
  #inFlight = 0;

  constructor(
    allowance: { requests: number; tokens: number },
    replyTokens: number,
    sharers: () => number = () => 1,
  ) {
    this.#allowance = allowance;
    this.#replyTokens = replyTokens;
    this.#sharers = sharers;
  }

  /** What has been used since the last call, so that all who share the meter enter each token once. */
  take(): Spent {
    const [before, now] = [this.#taken, { ...this.used }];
    this.#taken = now;
    return {
      requests: now.requests - before.requests,
      inputTokens: now.inputTokens - before.inputTokens,
      outputTokens: now.outputTokens - before.outputTokens,
    };
  }

  /** Null when the request does not fit what is left. */
  reserve(inputTokens: number): Reservation | null {
    const free = this.#allowance.tokens - this.used.inputTokens - this.used.outputTokens - this.#reserved;
    if (this.used.requests >= this.#allowance.requests || free < inputTokens + SMALLEST_USEFUL_REPLY)
      return null;
    // Leaves room for the personas that have yet to ask.
    const share = Math.floor(free / Math.max(1, this.#sharers() - this.#inFlight)) - inputTokens;
    const maxOutputTokens = Math.min(this.#replyTokens, Math.max(SMALLEST_USEFUL_REPLY, share));
    this.used.requests += 1;
    this.#inFlight += 1;
    this.#reserved += inputTokens + maxOutputTokens;
    const release = (): void => {
      this.#inFlight -= 1;
      this.#reserved -= inputTokens + maxOutputTokens;
    };
    return {
      maxOutputTokens,
      cancel: () => {
        release();
        this.used.requests -= 1;
      },
      settle: (usage) => {
        release();
        this.used.inputTokens += usage.inputTokens;
        this.used.outputTokens += usage.outputTokens;
      },
    };
  }
}
