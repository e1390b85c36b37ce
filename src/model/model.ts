import type { Model, ModelReply, ModelRequest } from "../core/model.ts";
import { readCompletion } from "./chat.ts";
import { classify, quote } from "./classify.ts";
import { safeDetail } from "./detail.ts";
import { preferredDialect } from "./dialect.ts";
import { Negotiation } from "./negotiation.ts";
import { phrase } from "./phrasing.ts";
import { parseJson } from "./reply.ts";
import { readResponse } from "./responses.ts";
import { readSettings, type Settings } from "./settings.ts";
import type { Send } from "./transport.ts";

/**
 * The model named by OPENAI_API_KEY, OPENAI_BASE_URL, LATERAL_MODEL and LATERAL_API, or null when neither of
 * the first two is set. Throws on a malformed value. Keep the result: it remembers what its server rejects.
 */
export function modelFromEnvironment(env: Record<string, string | undefined>): Model | null {
  const settings = readSettings(env);
  return settings && new ServedModel(settings);
}

class ServedModel implements Model {
  readonly name: string;
  readonly #settings: Settings;
  readonly #negotiation: Negotiation;
  #connection: Promise<Send> | undefined;

  constructor(settings: Settings) {
    this.name = settings.model;
    this.#settings = settings;
    this.#negotiation = new Negotiation(preferredDialect(settings));
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const reply = await this.#ask(request).catch((error: unknown) => noResponse(error, request.signal));
    return reply.kind === "text"
      ? reply
      : { ...reply, detail: safeDetail(reply.detail, this.#settings.secrets) };
  }

  async #ask(request: ModelRequest): Promise<ModelReply> {
    // Most runs never ask a model, and the client is slow to load.
    this.#connection ??= import("./transport.ts").then(({ connect }) => connect(this.#settings));
    const send = await this.#connection;

    const dialect = this.#negotiation.dialectFor(request, Date.now());
    const phrasing = phrase(this.#settings, request, dialect);
    const exchange = await send(phrasing, request.signal);
    if (exchange.ok) {
      const read = this.#settings.api === "chat" ? readCompletion : readResponse;
      const reply = read(parseJson(exchange.body));
      if (reply.kind !== "unavailable") this.#negotiation.recordAnswer(request, dialect);
      return reply;
    }

    const cap = phrasing.cap?.tokens ?? null;
    const chars = JSON.stringify([request.messages, phrasing.tools]).length;
    const diagnosis = classify(exchange, { model: this.name, cap, hasTools: phrasing.tools !== null, chars });
    if (diagnosis.kind === "text") this.#negotiation.recordAnswer(request, dialect);
    if (diagnosis.kind !== "rejected") return diagnosis;
    const step = this.#negotiation.recordRejection(request, dialect, diagnosis.complaint, Date.now());
    if (step === null) return diagnosis.otherwise;
    return { kind: "adapted", detail: `The next request ${step.change}. ${quote(exchange)}` };
  }
}

function noResponse(error: unknown, signal: AbortSignal): ModelReply {
  const detail = signal.aborted
    ? "The model did not answer in time."
    : `The model server did not respond (${causeOf(error)}). If this lasts, check OPENAI_BASE_URL.`;
  return { kind: "unavailable", detail, retryAfterMs: null };
}

/** Prefers a code such as ECONNREFUSED to its message, which would publish an internal address. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return "unknown error";
  if ("code" in error && typeof error.code === "string") return error.code;
  return error.cause instanceof Error ? causeOf(error.cause) : error.message;
}
