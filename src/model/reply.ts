import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { ModelReply, TokenUsage, ToolCall } from "../core/model.ts";
import { errorText } from "./error-text.ts";

interface Part {
  type?: string | undefined;
  text?: string | null | undefined;
  refusal?: string | null | undefined;
}

export const partSchema: z.ZodType<Part> = z.object({
  type: z.string().optional(),
  text: z.string().nullish(),
  refusal: z.string().nullish(),
});

type Answer = Omit<Extract<ModelReply, { kind: "text" }>, "kind" | "text">;

export function answered(parts: Part[], { calls, ...answer }: Answer): ModelReply {
  const refusal = parts.find((part) => part.refusal)?.refusal;
  if (refusal) return { kind: "refused", detail: `The model declined: ${refusal}`, usage: answer.usage };

  // Other parts hold the model's reasoning, which is not its answer.
  const spoken = parts.filter(({ type = "text" }) => type === "text" || type === "output_text");
  const text = spoken.map((part) => part.text ?? "").join("");
  return { kind: "text", text, ...(calls?.length ? { calls } : {}), ...answer };
}

/** Compatible servers may leave out a call's id, give one id to several calls, or send arguments as an object. */
export function readCall(id: unknown, name: string, given: unknown, earlier: ToolCall[]): ToolCall {
  const isUsable = typeof id === "string" && id !== "" && !earlier.some((call) => call.id === id);
  return {
    // Mistral's templates insist on nine letters or digits.
    id: isUsable ? id : randomBytes(5).toString("hex").slice(1),
    name,
    arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}),
  };
}

/** Servers parse earlier calls to fill their templates, so a broken one would fail every later turn. */
export function sendableArguments(call: ToolCall): string {
  return isRecord(parseJson(call.arguments)) ? call.arguments : "{}";
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

export function filtered(usage: TokenUsage | null): ModelReply {
  return { kind: "refused", detail: "A content filter stopped the reply.", usage };
}

export function failedMidway(error: unknown): ModelReply {
  return unavailable(`The model failed while it was answering. ${errorText(error)}`);
}

export function unreadable(json: unknown, expected: string): ModelReply {
  const explanation = errorText(json) || "If this lasts, check OPENAI_BASE_URL.";
  return unavailable(`The server's reply is not ${expected}. ${explanation}`);
}

function unavailable(detail: string): ModelReply {
  return { kind: "unavailable", detail, retryAfterMs: null };
}
