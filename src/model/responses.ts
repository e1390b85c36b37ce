import type {
  ResponseCreateParamsNonStreaming,
  ResponseInputItem,
} from "openai/resources/responses/responses";
import { z } from "zod";
import type { Message, ModelReply, ToolCall } from "../core/model.ts";
import { errorText } from "./error-text.ts";
import type { Phrasing } from "./phrasing.ts";
import {
  answered,
  failedMidway,
  filtered,
  partSchema,
  readCall,
  sendableArguments,
  unreadable,
} from "./reply.ts";

export function responsesBody(phrasing: Phrasing): ResponseCreateParamsNonStreaming {
  const { model, messages, tools, format, schema, cap, cacheKey, encryptedReasoning } = phrasing;
  const body: ResponseCreateParamsNonStreaming = { model, input: messages.flatMap(inputItems), store: false };
  if (encryptedReasoning) body.include = ["reasoning.encrypted_content"];
  if (cap) body.max_output_tokens = cap.tokens;
  if (cacheKey) body.prompt_cache_key = cacheKey;
  if (tools) body.tools = tools.map((tool) => ({ type: "function", ...tool, strict: true }));
  if (format === "json_object") body.text = { format: { type: format } };
  if (format === "json_schema") body.text = { format: { type: format, name: "reply", strict: true, schema } };
  return body;
}

function inputItems(message: Message): ResponseInputItem[] {
  const { content } = message;
  if (message.role === "tool") {
    return [{ type: "function_call_output", call_id: message.callId, output: content }];
  }
  const said: ResponseInputItem = { type: "message", role: message.role, content };
  if (message.role !== "assistant") return [said];
  if (Array.isArray(message.echo) && message.echo.length > 0) return message.echo;
  const calls = (message.calls ?? []).map(
    (call): ResponseInputItem => ({
      type: "function_call",
      call_id: call.id,
      name: call.name,
      arguments: sendableArguments(call),
    }),
  );
  return content === "" && calls.length > 0 ? calls : [said, ...calls];
}

const usageSchema = z
  .object({ input_tokens: z.number().nonnegative(), output_tokens: z.number().nonnegative() })
  .transform((usage) => ({ inputTokens: usage.input_tokens, outputTokens: usage.output_tokens }));

const responseSchema = z.object({
  status: z.string().nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  // Loose, because every item goes back to the server, whatever its type.
  output: z.array(z.looseObject({ type: z.string() })),
  usage: usageSchema.nullable().catch(null),
});

const partsSchema = z.array(partSchema).catch([]);
const POLICY = /invalid_prompt|_policy/;

export function readResponse(json: unknown): ModelReply {
  const parsed = responseSchema.safeParse(json);
  if (!parsed.success) return unreadable(json, "a response of the Responses API");

  const { status, error, incomplete_details: incomplete, output, usage } = parsed.data;
  if (incomplete?.reason === "content_filter" || POLICY.test(errorText(error))) return filtered(usage);
  const truncated = status === "incomplete";
  if (error || (status && status !== "completed" && !truncated)) return failedMidway(error ?? status);

  const calls: ToolCall[] = [];
  for (const item of output.filter(({ type }) => type === "function_call")) {
    const call = readCall(item.call_id, String(item.name), item.arguments, calls);
    calls.push(call);
    item.call_id = call.id;
    item.arguments = sendableArguments(call);
  }
  const parts = output.flatMap((item) => (item.type === "message" ? partsSchema.parse(item.content) : []));
  // The API refuses a reasoning item that led to nothing, which is how a reply ends when the cap cuts it short.
  const echo = output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  return answered(parts, { calls, echo, truncated, usage });
}
