import type { Message, Model, ModelReply, ModelRequest, TokenUsage } from "../../core/model.ts";
import { usageOf } from "../../personas/ask.ts";
import { estimateTokens } from "../../personas/meter.ts";
import type { Database } from "./database/database.ts";
import type { RepositoryAddress } from "./database/repositories.ts";
import { type DailyTokens, type Grant, reserveTokens } from "./database/spend.ts";

/** What a server's chat template may add to each message. */
const TOKENS_PER_MESSAGE = 32;
const SMALLEST_USEFUL_REPLY = 1_024;

export interface BudgetOptions {
  model: Model;
  database: Database;
  tokens: DailyTokens;
  now(): number;
  onUsage(usage: TokenUsage): void;
  onRefusal(budget: keyof DailyTokens): void;
  onError(error: unknown): void;
}

/** A request of this process that may hold tokens. `ended` rejects if it turns out that it never did. */
interface Holder {
  address: RepositoryAddress;
  ended: Promise<void>;
}

/** Keeps the model within the operator's daily budgets: each request reserves its worst case before it is sent. */
export class DailyBudget {
  readonly #options: BudgetOptions;
  readonly #holders = new Set<Holder>();

  constructor(options: BudgetOptions) {
    this.#options = options;
  }

  /** The model as one job sees it. */
  modelFor(address: RepositoryAddress, stop: AbortSignal): Model {
    return {
      name: this.#options.model.name,
      complete: (request) =>
        this.#complete(address, { ...request, signal: AbortSignal.any([request.signal, stop]) }).catch(
          (error) => {
            this.#options.onError(error);
            return {
              kind: "unavailable",
              detail: "The daily budget could not be checked.",
              retryAfterMs: null,
            };
          },
        ),
    };
  }

  async #complete(address: RepositoryAddress, request: ModelRequest): Promise<ModelReply> {
    const { database, tokens, now, onRefusal } = this.#options;
    const input = mostInputTokens(request);
    const wanted = {
      fewest: input + Math.min(request.maxOutputTokens, SMALLEST_USEFUL_REPLY),
      most: input + request.maxOutputTokens,
    };
    while (!request.signal.aborted) {
      const earlier = [...this.#holders];
      const { promise: ended, resolve, reject } = Promise.withResolvers<void>();
      const holder = { address, ended };
      ended.catch(() => undefined);
      this.#holders.add(holder);
      let grant: Grant;
      try {
        grant = await reserveTokens(database, address, wanted, tokens, now());
        if (grant.tokens > 0) {
          return await this.#spend(grant, { ...request, maxOutputTokens: grant.tokens - input }).finally(
            resolve,
          );
        }
      } finally {
        this.#holders.delete(holder);
        reject();
      }
      // Requests use a fraction of what they reserve, so the end of another may make room.
      const field = grant.tightest === "repository" ? "repositoryId" : "installationId";
      const rivals = [...earlier, ...this.#holders].filter(
        (rival) => rival.address[field] === address[field],
      );
      if (await anyEnds(rivals, request.signal)) continue;
      onRefusal(grant.tightest);
      const detail = `The ${grant.tightest}'s daily token budget is spent. Comment /lateral all after 00:00 UTC.`;
      return { kind: "over-budget", detail };
    }
    return { kind: "unavailable", detail: "It ran out of time.", retryAfterMs: 0 };
  }

  async #spend(grant: Grant, request: ModelRequest): Promise<ModelReply> {
    const { model, onUsage, onError } = this.#options;
    const reply = await model.complete(request);
    const abandoned = reply.kind === "unavailable" && request.signal.aborted;
    const usage = usageOf(reply, estimateTokens(request.messages), abandoned);
    onUsage(usage);
    // The server may finish an abandoned reply and bill it, so all of that grant stays spent.
    if (!abandoned) await grant.settle(usage.inputTokens + usage.outputTokens).catch(onError);
    return reply;
  }
}

/** No tokeniser makes more than one token of a byte. */
export function mostInputTokens({
  messages,
  schema,
  tools = [],
}: Pick<ModelRequest, "messages" | "schema" | "tools">): number {
  const texts = [...[schema, ...tools].map((each) => JSON.stringify(each)), ...messages.map(sentText)];
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text) + TOKENS_PER_MESSAGE, 0);
}

/** Earlier calls and reasoning are read, and billed, on every turn. */
function sentText(message: Message): string {
  if (message.role !== "assistant") return message.content;
  return JSON.stringify(message.echo ?? [message.content, message.calls]);
}

/** False when none of them held tokens. It also gives up waiting, with true, on the signal. */
function anyEnds(holders: Holder[], signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(true);
    signal.addEventListener("abort", () => resolve(true));
    Promise.any(holders.map(({ ended }) => ended)).then(
      () => resolve(true),
      () => resolve(false),
    );
  });
}
