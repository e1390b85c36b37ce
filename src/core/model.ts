export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ModelRequest {
  messages: Message[];
  /** A plain JSON Schema for the reply. It is a hint: servers may ignore it, so callers check the reply. */
  schema: Record<string, unknown>;
  maxOutputTokens: number;
  signal: AbortSignal;
}

export interface TokenUsage {
  inputTokens: number;
  outputTokens: number;
}

/** `usage` is null where the server reports none. Each `detail` is one short line without credentials. */
export type ModelReply =
  | { kind: "text"; text: string; truncated: boolean; usage: TokenUsage | null }
  | { kind: "refused"; detail: string; usage: TokenUsage | null }
  /** The server rejected a parameter, and the next request will be phrased without it. */
  | { kind: "adapted"; detail: string }
  /** The messages do not fit the model's context. */
  | { kind: "too-long"; detail: string }
  /** An outage, a rate limit or a timeout: the same request may work later. */
  | { kind: "unavailable"; detail: string; retryAfterMs: number | null }
  /** A budget that the round does not keep is spent, and nothing was sent. */
  | { kind: "over-budget"; detail: string }
  /** A wrong key, an unknown model or an empty account: waiting will not help. `detail` gives the remedy. */
  | { kind: "misconfigured"; detail: string };

export interface Model {
  readonly name: string;
  /** Sends exactly one request, so that callers can count them, and never throws. */
  complete(request: ModelRequest): Promise<ModelReply>;
}
