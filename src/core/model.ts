export interface Tool {
  name: string;
  description: string;
  /** A strict JSON Schema: every property is required, and an optional one may be null. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON as the model wrote it, which may be broken. */
  arguments: string;
}

export type Message =
  | { role: "system" | "user"; content: string }
  /** `echo` is the reply as the server sent it, reasoning and signatures included. It goes back unchanged. */
  | { role: "assistant"; content: string; calls?: ToolCall[]; echo?: unknown }
  | { role: "tool"; content: string; callId: string };

export interface ModelRequest {
  messages: Message[];
  /** Offered where the server takes tools. */
  tools?: Tool[];
  /** A plain JSON Schema for a reply without tools. It is a hint: servers may ignore it, so callers check the reply. */
  schema: Record<string, unknown>;
  /** The same for requests that start alike, so that a provider finds their cached prefix. */
  cacheKey?: string;
  maxOutputTokens: number;
  signal: AbortSignal;
}

/** Code runs at three to four characters a token. The low end keeps an estimate on the safe side. */
export const CHARS_PER_TOKEN = 3;

export interface TokenUsage {
  inputTokens: number;
  outputTokens: number;
}

/** `usage` is null where the server reports none. Each `detail` is one short line without credentials. */
export type ModelReply =
  | {
      kind: "text";
      text: string;
      calls?: ToolCall[];
      echo?: unknown;
      truncated: boolean;
      usage: TokenUsage | null;
    }
  | { kind: "refused"; detail: string; usage: TokenUsage | null }
  /** The server rejected a parameter, and the next request will be phrased without it. */
  | { kind: "adapted"; detail: string }
  /** The messages do not fit the model's context. */
  | { kind: "too-long"; detail: string }
  /** An outage, a rate limit or a timeout: the same request may work later. `limited` marks a rate limit. */
  | { kind: "unavailable"; detail: string; retryAfterMs: number | null; limited?: true }
  /** A budget that the round does not keep is spent, and nothing was sent. */
  | { kind: "over-budget"; detail: string }
  /** A wrong key, an unknown model or an empty account: waiting will not help. `detail` gives the remedy. */
  | { kind: "misconfigured"; detail: string };

export interface Model {
  readonly name: string;
  /** Sends exactly one request, so that callers can count them, and never throws. */
  complete(request: ModelRequest): Promise<ModelReply>;
}
