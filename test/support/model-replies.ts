import { randomUUID } from "node:crypto";
import type { Item } from "./model-rules.ts";

export interface Said {
  content: string | object[] | null;
  calls?: { tool: string; arguments: object | string }[];
  refusal?: string;
  finishReason?: string;
}

interface Asked {
  body: { model: string };
  text: string;
}

export function completion(request: Asked, said: Said): object {
  const { input, output } = tokens(request, said);
  const calls = callsOf(said).map(({ id, ...call }) => ({ id, type: "function", function: call }));
  const message = { role: "assistant", content: said.content, refusal: said.refusal ?? null };
  return {
    id: "chatcmpl-scripted",
    object: "chat.completion",
    created: 0,
    model: request.body.model,
    choices: [
      {
        index: 0,
        finish_reason: said.finishReason ?? (calls.length > 0 ? "tool_calls" : "stop"),
        message: calls.length > 0 ? { ...message, tool_calls: calls } : message,
      },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

/** Like a reasoning model's, each reply starts with a reasoning item, which is noted in `reasoningBefore`. */
export function modelResponse(request: Asked, said: Said, reasoningBefore: Map<unknown, Item>): object {
  const { content, refusal, finishReason } = said;
  const { input, output } = tokens(request, said);
  const parts =
    typeof content === "string" ? [{ type: "output_text", text: content, annotations: [] }] : content;
  const spoken = refusal ? [{ type: "refusal", refusal }] : parts;
  const items = [
    ...(spoken ? [{ type: "message", id: newId("msg"), role: "assistant", content: spoken }] : []),
    ...callsOf(said).map(({ id, ...call }) => ({
      type: "function_call",
      id: newId("fc"),
      call_id: id,
      ...call,
    })),
  ].map((item) => ({ ...item, status: "completed" }));
  const reasoning = { type: "reasoning", id: newId("rs"), summary: [], encrypted_content: randomUUID() };
  for (const { id } of items) reasoningBefore.set(id, reasoning);

  const reason = { length: "max_output_tokens", content_filter: "content_filter" }[finishReason ?? ""];
  const hasFailed = finishReason === "error";
  return {
    id: "resp_scripted",
    object: "response",
    created_at: 0,
    model: request.body.model,
    status: hasFailed ? "failed" : reason ? "incomplete" : "completed",
    error: hasFailed ? { code: "server_error", message: "The model failed." } : null,
    incomplete_details: reason ? { reason } : null,
    output: [reasoning, ...items],
    usage: { input_tokens: input, output_tokens: output, total_tokens: input + output },
  };
}

function callsOf({ calls = [] }: Said): { id: string; name: string; arguments: string }[] {
  return calls.map((call) => ({ id: newId("call"), name: call.tool, arguments: asText(call.arguments) }));
}

function tokens({ text }: Asked, { content, refusal, calls }: Said): { input: number; output: number } {
  const written = asText(content ?? refusal ?? "") + asText(calls ?? "");
  return { input: Math.ceil(text.length / 4), output: Math.ceil(written.length / 4) };
}

function asText(value: object | string): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID()}`;
}
