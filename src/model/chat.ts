import type {
  ChatCompletionCreateParamsNonStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { z } from "zod";
import type { Message, ModelReply, ToolCall } from "../core/model.ts";
import type { Phrasing } from "./phrasing.ts";
import {
  answered,
  failedMidway,
  filtered,
  isRecord,
  partSchema,
  readCall,
  sendableArguments,
  unreadable,
} from "./reply.ts";

export function chatBody(phrasing: Phrasing): ChatCompletionCreateParamsNonStreaming {
  const { model, messages, tools, format, schema, cap, cacheKey } = phrasing;
  const body: ChatCompletionCreateParamsNonStreaming = { model, messages: messages.map(chatMessage) };
  if (cap) body[cap.name === "max_tokens" ? cap.name : "max_completion_tokens"] = cap.tokens;
  if (cacheKey) body.prompt_cache_key = cacheKey;
  if (tools) body.tools = tools.map((tool) => ({ type: "function", function: { ...tool, strict: true } }));
  if (format === "json_object") body.response_format = { type: format };
  if (format === "json_schema") {
    body.response_format = { type: format, json_schema: { name: "reply", strict: true, schema } };
  }
  return body;
}

function chatMessage(message: Message): ChatCompletionMessageParam {
  const { content } = message;
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content };
  if (message.role !== "assistant") return { role: message.role, content };
  if (isRecord(message.echo)) return { ...message.echo, role: "assistant" };
  if (!message.calls?.length) return { role: "assistant", content };
  return {
    role: "assistant",
    content,
    tool_calls: message.calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: sendableArguments(call) },
    })),
  };
}

// Loose, because fields such as thought_signature and reasoning_details must go back to the server.
const messageSchema = z.looseObject({
  content: z.unknown().optional(),
  refusal: z.string().nullish(),
  tool_calls: z.array(z.looseObject({ function: z.looseObject({ name: z.string() }) })).nullish(),
});

const contentSchema = z.union([z.string().transform((text) => [{ text }]), z.array(partSchema)]);

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
  message: messageSchema.nullish(),
});

const usageSchema = z
  .object({ prompt_tokens: z.number().nonnegative(), completion_tokens: z.number().nonnegative() })
  .transform((usage) => ({ inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens }));

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  // A good answer is not thrown away over its bookkeeping.
  usage: usageSchema.nullable().catch(null),
});

export function readCompletion(json: unknown): ModelReply {
  const parsed = completionSchema.safeParse(json);
  if (!parsed.success) return unreadable(json, "a chat completion");

  const { choices, usage } = parsed.data;
  const { message, finish_reason: finish, error } = choices[0];
  if (finish === "error" || error) return failedMidway(error);
  if (finish === "content_filter" || finish === "refusal") return filtered(usage);
  const parts = contentSchema.safeParse(message?.content ?? []).data;
  if (!message || !parts) return unreadable(json, "a chat completion");

  // The echo is mended only where it could not be sent as it came.
  const calls: ToolCall[] = [];
  for (const sent of message.tool_calls ?? []) {
    const call = readCall(sent.id, sent.function.name, sent.function.arguments, calls);
    calls.push(call);
    sent.id = call.id;
    sent.type ??= "function";
    sent.function.arguments = sendableArguments(call);
  }
  if (calls.length === 0) message.content ??= "";

  const truncated = finish === "length" || finish === "model_length";
  return answered([{ refusal: message.refusal }, ...parts], { calls, echo: message, truncated, usage });
}
