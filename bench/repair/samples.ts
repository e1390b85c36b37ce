import type { Model, ModelReply, ModelRequest } from "../../src/core/model.ts";

interface Sample {
  reply: ModelReply;
  sentAt: number;
  answeredAt: number;
}

/** One arm's view of the samples. */
export interface Draw {
  model: Model;
  /** What it took from earlier arms, and how long they had waited for that. */
  reused(): { replies: number; seconds: number };
}

/**
 * The replies drawn for one case. An arm's nth use of a request gets the nth reply ever drawn for exactly that
 * request. So samples within an arm are independent, and arms differ only where their requests do.
 */
export class Samples {
  readonly #model: Model;
  readonly #drawn = new Map<string, Sample[]>();

  constructor(model: Model) {
    this.#model = model;
  }

  forNewArm(): Draw {
    const unused = new Map([...this.#drawn].map(([key, samples]) => [key, [...samples]]));
    const reused: Sample[] = [];
    const complete = async (request: ModelRequest): Promise<ModelReply> => {
      const key = JSON.stringify([request.messages, request.schema, request.maxOutputTokens]);
      const known = unused.get(key)?.shift();
      if (known) {
        reused.push(known);
        return known.reply;
      }
      const sentAt = performance.now();
      const reply = await this.#model.complete(request);
      const sample = { reply, sentAt, answeredAt: performance.now() };
      if (reply.kind === "text") this.#drawn.set(key, [...(this.#drawn.get(key) ?? []), sample]);
      return reply;
    };
    return {
      model: { name: this.#model.name, complete },
      reused: () => ({ replies: reused.length, seconds: secondsCovered(reused) }),
    };
  }
}

/** Requests that were waited for together count once. */
function secondsCovered(samples: Sample[]): number {
  let covered = 0;
  let until = 0;
  for (const { sentAt, answeredAt } of samples.toSorted((a, b) => a.sentAt - b.sentAt)) {
    covered += Math.max(0, answeredAt - Math.max(until, sentAt));
    until = Math.max(until, answeredAt);
  }
  return covered / 1_000;
}
