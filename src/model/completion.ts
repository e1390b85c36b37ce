import { z } from "zod";
import type { ModelReply } from "../core/model.ts";
import { errorText } from "./error-text.ts";

const partSchema = z.object({
  type: z.string().optional(),
  text: z.string().nullish(),
  refusal: z.string().nullish(),
});

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.union([z.string(), z.array(partSchema)]).nullish(),
      refusal: z.string().nullish(),
    })
    .nullish(),
});

const usageSchema = z
  .object({ prompt_tokens: z.number().nonnegative(), completion_tokens: z.number().nonnegative() })
  .transform((usage) => ({ inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens }));

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  // A good answer is not thrown away over its bookkeeping.
  usage: usageSchema.nullable().catch(null),
});

/** Reads the body of a successful HTTP response. */
export function readCompletion(body: string): ModelReply {
  const json = parseJson(body);
  const parsed = completionSchema.safeParse(json);
  if (!parsed.success) return notACompletion(json);

  const { choices, usage } = parsed.data;
  const { message, finish_reason: finish, error } = choices[0];
  if (finish === "error" || error) {
    return unavailable(`The model failed while it was answering. ${errorText(error)}`);
  }
  if (finish === "content_filter" || finish === "refusal") {
    return { kind: "refused", detail: "A content filter stopped the reply.", usage };
  }
  if (!message) return notACompletion(json);

  const { content } = message;
  const parts: z.infer<typeof partSchema>[] =
    typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  const refusal = message.refusal || parts.find((part) => part.refusal)?.refusal;
  if (refusal) return { kind: "refused", detail: `The model declined: ${refusal}`, usage };

  // Other parts hold the model's reasoning, which is not its answer.
  const answer = parts.filter(({ type = "text" }) => type === "text" || type === "output_text");
  const text = answer.map((part) => part.text ?? "").join("");
  return { kind: "text", text, truncated: finish === "length" || finish === "model_length", usage };
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return null;
  }
}

function notACompletion(json: unknown): ModelReply {
  const explanation = errorText(json) || "If this lasts, check OPENAI_BASE_URL.";
  return unavailable(`The server's reply is not a chat completion. ${explanation}`);
}

function unavailable(detail: string): ModelReply {
  return { kind: "unavailable", detail, retryAfterMs: null };
}
