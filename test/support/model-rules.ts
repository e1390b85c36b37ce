import { isDeepStrictEqual } from "node:util";

export type Item = Record<string, unknown>;

export interface Turn {
  role: string;
  content: string;
  calls?: { id: string; name: string; arguments: string }[];
  callId?: string;
}

export function chatTurns(messages: Item[]): Turn[] {
  return messages.map(({ role, content, tool_calls: calls, tool_call_id: callId }) => ({
    role: String(role),
    content: textOf(content),
    ...(Array.isArray(calls) && { calls: calls.map((call) => ({ id: call.id, ...call.function })) }),
    ...(role === "tool" && { callId: String(callId) }),
  }));
}

export function responsesTurns(input: Item[]): Turn[] {
  const turns: Turn[] = [];
  for (const item of input) {
    if (item.type === "function_call_output") {
      turns.push({ role: "tool", content: textOf(item.output), callId: String(item.call_id) });
    } else if (item.type === "function_call") {
      if (turns.at(-1)?.role !== "assistant") turns.push({ role: "assistant", content: "" });
      const turn = turns.at(-1) as Turn;
      const call = { id: String(item.call_id), name: String(item.name), arguments: item.arguments as string };
      turn.calls = [...(turn.calls ?? []), call];
    } else if (item.type !== "reasoning") {
      turns.push({ role: String(item.role), content: textOf(item.content) });
    }
  }
  return turns;
}

function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : String(content ?? "");
}

/** Why OpenAI's API would answer 400, if it would. */
export function faultIn(
  api: "chat" | "responses",
  body: Item,
  turns: Turn[],
  reasoningBefore: Map<unknown, Item>,
): string | undefined {
  const tools = (body.tools ?? []) as Item[];
  const declared = (
    api === "chat"
      ? [...tools.map((tool) => tool.function), (body.response_format as Item | undefined)?.json_schema]
      : [...tools, (body.text as Item | undefined)?.format]
  ) as (Item | undefined)[];
  const schemas = declared.flatMap((each) => (each?.strict ? [each.parameters ?? each.schema] : []));
  return [
    ...callFaults(turns),
    ...schemas.flatMap((schema) => [...strictnessFaults(schema as Item)]),
    ...(api === "responses" ? reasoningFaults(body.input as Item[], reasoningBefore) : []),
    ...(String(body.prompt_cache_key ?? "").length > 64 ? ["prompt_cache_key is over 64 characters."] : []),
  ][0];
}

function* callFaults(turns: Turn[]): Generator<string> {
  const open = new Set<string | undefined>();
  for (const turn of [...turns, { role: "end", content: "" }]) {
    if (turn.role === "tool") {
      if (!open.delete(turn.callId)) yield `No tool call found for the output with call_id ${turn.callId}.`;
      continue;
    }
    for (const id of open) yield `No tool output found for function call ${id}.`;
    for (const call of turn.calls ?? []) {
      if (!call.id || typeof call.arguments !== "string")
        yield "A call needs an id, and a string as arguments.";
      open.add(call.id);
    }
  }
}

function* strictnessFaults(schema: Item): Generator<string> {
  const properties = (schema.properties ?? {}) as Record<string, Item>;
  if ([schema.type].flat().includes("object")) {
    if (schema.additionalProperties !== false) yield "Invalid schema: additionalProperties must be false.";
    const missing = Object.keys(properties).find(
      (name) => !(schema.required as string[] | undefined)?.includes(name),
    );
    if (missing) yield `Invalid schema: required must list every property. Missing '${missing}'.`;
  }
  if (schema.oneOf || schema.allOf) yield "Invalid schema: oneOf and allOf are not permitted.";
  const children = [
    Object.values(properties),
    schema.items ?? [],
    schema.anyOf ?? [],
    Object.values(schema.$defs ?? {}),
  ];
  for (const child of children.flat()) yield* strictnessFaults(child as Item);
}

function* reasoningFaults(input: Item[], reasoningBefore: Map<unknown, Item>): Generator<string> {
  for (const [index, item] of input.entries()) {
    const needed = reasoningBefore.get(item.id);
    if (needed && !input.slice(0, index).some((earlier) => isDeepStrictEqual(earlier, needed))) {
      yield `Item '${item.id}' was provided without its required 'reasoning' item: '${needed.id}'.`;
    }
    if (item.type === "reasoning" && !input[index + 1]?.id) {
      yield `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
    }
  }
}
