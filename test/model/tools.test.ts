import { describe, expect, it, onTestFinished } from "vitest";
import type { Message, ModelReply, ModelRequest, Tool } from "../../src/core/model.ts";
import { mostInputTokens } from "../../src/entry/app/budget.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { type ModelScript, type ScriptedReply, startModelServer } from "../support/model-server.ts";

const SCHEMA = {
  type: "object",
  properties: { path: { type: "string" } },
  required: ["path"],
  additionalProperties: false,
};
const READ: Tool = { name: "read", description: "Reads a file.", parameters: SCHEMA };
const OPENING: Message[] = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Why?" },
];
const CALL = { id: "call_1", name: "read", arguments: '{"path":"a"}' };
const CALLED: Message = { role: "assistant", content: "", calls: [CALL] };
const RESULT: Message = { role: "tool", callId: CALL.id, content: "one" };
const LATER = [...OPENING, CALLED, RESULT];
const VAGUE: ScriptedReply = { status: 400, error: "Bad request" };

async function start(api: string, script: ModelScript) {
  const server = await startModelServer(script);
  const model = modelFromEnvironment({
    OPENAI_BASE_URL: server.url,
    LATERAL_MODEL: "tiny",
    LATERAL_API: api,
  });
  if (!model) throw new Error("A base URL should be enough for a model.");
  const ask = async (messages = OPENING, more: Partial<ModelRequest> = {}): Promise<ModelReply> => {
    const { signal } = new AbortController();
    const request = { messages, tools: [READ], schema: SCHEMA, cacheKey: "k", maxOutputTokens: 99, signal };
    const reply = await model.complete({ ...request, ...more });
    return reply.kind === "adapted" ? ask(messages, more) : reply;
  };
  return { server, ask, requests: server.requests };
}

async function serve(api: string, script: ModelScript) {
  const started = await start(api, script);
  onTestFinished(() => started.server.close());
  return started;
}

/** The conversation after a reply, with each call answered, or with a nudge if there was none. */
function after(reply: ModelReply): Message[] {
  if (reply.kind !== "text") throw new Error(reply.detail);
  const { text: content, calls = [], echo } = reply;
  const results = calls.map(({ id }, n): Message => ({ role: "tool", callId: id, content: `result ${n}` }));
  const next: Message[] = results.length > 0 ? results : [{ role: "user", content: "Go on." }];
  return [...OPENING, { role: "assistant", content, calls, echo }, ...next];
}

describe.each(["chat", "responses"])("%s", (api) => {
  it("carries calls out, and their results back", async () => {
    const calls = ["a", "b"].map((path) => ({ tool: "read", arguments: { path } }));
    const { ask, requests } = await serve(api, () => ({ calls, content: "Looking." }));
    const reply = await ask();
    expect(reply).toMatchObject({
      text: "Looking.",
      calls: [{ name: "read", arguments: '{"path":"a"}' }, { arguments: '{"path":"b"}' }],
      usage: { inputTokens: 4 },
    });
    await ask(after(reply));
    expect(requests.map((request) => request.api)).toEqual([api, api]);
    expect(requests[1]?.text).toBe("Be brief.\n\nWhy?\n\nLooking.\n\nresult 0\n\nresult 1");
  });

  it("sends a turn that has no echo", async () => {
    const { ask, requests } = await serve(api, () => "hi");
    const messages: Message[] = [
      ...LATER,
      { role: "assistant", content: "Hm." },
      { role: "user", content: "So?" },
    ];
    await ask(messages);
    expect(requests[0]?.messages).toEqual(messages);
  });

  it("reports broken arguments, and does not send them back", async () => {
    const { ask, requests } = await serve(api, () => ({ calls: [{ tool: "read", arguments: '{"pa' }] }));
    const reply = await ask();
    expect(reply).toMatchObject({ calls: [{ arguments: '{"pa' }] });
    await ask(after(reply));
    expect(requests[1]?.messages[2]?.calls).toMatchObject([{ arguments: "{}" }]);
  });

  it("goes on after a reply that was all reasoning", async () => {
    const { ask } = await serve(api, () => ({ content: null, finishReason: "length" }));
    expect(await ask(after(await ask()))).toMatchObject({ text: "", truncated: true });
  });

  it.each<[ScriptedReply, ModelReply["kind"]]>([
    [{ refusal: "No." }, "refused"],
    [{ content: null, finishReason: "content_filter" }, "refused"],
    [{ content: "Ha", finishReason: "error" }, "unavailable"],
    [{ status: 200, raw: "<html>" }, "unavailable"],
    [
      { status: 400, error: { message: "Failed to call a function.", code: "tool_use_failed" } },
      "unavailable",
    ],
  ])("reads %j as %s", async (scripted, kind) => {
    const { ask, requests } = await serve(api, () => scripted);
    expect(await ask()).toMatchObject({ kind });
    expect(requests).toHaveLength(1);
  });

  it.each<[number, string]>([
    [400, "gemma:2b does not support tools"],
    [500, "tools param requires --jinja flag"],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [404, "No endpoints found that support tool use."],
    [400, "Bad request"],
  ])("asks for the schema after %i %s, and remembers it", async (status, error) => {
    const { ask, requests } = await serve(api, ({ tools }) => (tools.length > 0 ? { status, error } : "hi"));
    await ask();
    await ask(LATER);
    expect(requests.map(({ tools }) => tools)).toEqual([["read"], [], []]);
    expect(JSON.stringify(requests[1]?.body)).toContain('"type":"json_schema"');
    expect(requests[2]?.messages.slice(1)).toEqual([
      { role: "user", content: 'Why?\n\nThe result of read {"path":"a"}:\none' },
    ]);
  });

  it("keeps tools when a request without them steps down", async () => {
    const { ask, requests } = await serve(api, ({ body }) =>
      body.response_format || body.text ? VAGUE : "hi",
    );
    await ask(OPENING, { tools: [] });
    await ask();
    expect(requests.map(({ tools }) => tools)).toEqual([[], [], [], ["read"]]);
  });

  it("keeps tools that have worked when one conversation is rejected with them", async () => {
    const { ask, requests } = await serve(api, ({ tools, text }) =>
      tools.length > 0 && text.endsWith("one") ? VAGUE : "hi",
    );
    for (const messages of [OPENING, LATER, OPENING]) await ask(messages);
    expect(requests.map(({ tools }) => tools)).toEqual([["read"], ["read"], [], ["read"]]);
  });

  it("keeps tool turns where there is no system role", async () => {
    const error = "System role not supported";
    const { ask, requests } = await serve(api, ({ messages }) =>
      messages[0]?.role === "system" ? { status: 400, error } : "hi",
    );
    await ask(LATER);
    expect(requests[1]?.tools).toEqual(["read"]);
    expect(requests[1]?.messages).toEqual([{ role: "user", content: "Be brief.\n\nWhy?" }, CALLED, RESULT]);
  });

  it.each<[string, Partial<ModelRequest>]>([
    ["No tool call found", { messages: [...OPENING, RESULT] }],
    ["No tool output found", { messages: [...OPENING, CALLED] }],
    ["Missing 'path'", { tools: [{ ...READ, parameters: { ...SCHEMA, required: [] } }] }],
  ])("is refused by the scripted server with %s", async (fault, request) => {
    const { ask, server } = await start(api, () => "hi");
    await ask(OPENING, request);
    await expect(server.close()).rejects.toThrow(fault);
  });
});

describe("Chat Completions", () => {
  const replying = (message: object) => () => ({ status: 200, raw: { choices: [{ message }] } });

  it("sends tools with no format, tool_choice or cache key", async () => {
    const { ask, requests } = await serve("chat", () => "hi");
    await ask();
    const tools = [{ type: "function", function: { ...READ, strict: true } }];
    expect(requests[0]?.body).toEqual({ model: "tiny", messages: OPENING, max_tokens: 99, tools });
  });

  it("sends the assistant's message back unchanged", async () => {
    const call = { id: "c", type: "function", function: { name: "read", arguments: "{ }" } };
    const message = {
      role: "assistant",
      content: null,
      reasoning_details: [{ type: "reasoning.encrypted", data: "x" }],
      tool_calls: [{ ...call, extra_content: { google: { thought_signature: "y" } } }],
    };
    const { ask, requests } = await serve("chat", replying(message));
    await ask(after(await ask()));
    expect(requests[1]?.body.messages[2]).toEqual(message);
  });

  it("takes calls with no id, the same id, or an object as arguments", async () => {
    const calls = [undefined, "c", "c"].map((id) => ({
      id,
      function: { name: "read", arguments: { path: "a" } },
    }));
    const { ask, requests } = await serve("chat", replying({ tool_calls: calls }));
    await ask(after(await ask()));
    expect(requests[1]?.messages[2]?.calls?.map((call) => call.arguments)).toEqual(
      Array(3).fill(CALL.arguments),
    );
  });
});

describe("Responses", () => {
  it("sends tools or a format, and stores nothing", async () => {
    const { ask, requests } = await serve("responses", () => "hi");
    await ask();
    await ask(OPENING, { tools: [] });
    const common = {
      model: "tiny",
      input: OPENING.map((message) => ({ type: "message", ...message })),
      store: false,
      include: ["reasoning.encrypted_content"],
      max_output_tokens: 99,
      prompt_cache_key: "k",
    };
    expect(requests.map(({ body }) => body)).toMatchObject([
      { ...common, tools: [{ type: "function", ...READ, strict: true }] },
      { ...common, text: { format: { type: "json_schema", name: "reply", strict: true, schema: SCHEMA } } },
    ]);
    expect(requests[0]?.body).not.toHaveProperty("text");
  });

  it("keeps tools for a model that has no reasoning to encrypt", async () => {
    const error = "Encrypted content is not supported with this model.";
    const { ask, requests } = await serve("responses", ({ body }) =>
      body.include ? { status: 400, error } : "hi",
    );
    await ask();
    expect(requests.map(({ tools }) => tools)).toEqual([["read"], ["read"]]);
  });

  it("is refused by the scripted server when a reasoning item is dropped", async () => {
    const { ask, server } = await start("responses", () => "hi");
    const reply = await ask();
    if (reply.kind === "text") (reply.echo as unknown[]).shift();
    await ask(after(reply));
    await expect(server.close()).rejects.toThrow("without its required 'reasoning' item");
  });
});

it("counts tools, calls and reasoning in the App's worst case", () => {
  const long = "x".repeat(5_000);
  const messages: Message[] = [
    { ...CALLED, calls: [{ ...CALL, arguments: long }] },
    { role: "assistant", content: "", echo: [{ type: "reasoning", encrypted_content: long }] },
  ];
  expect(mostInputTokens({ messages, schema: {}, tools: [{ ...READ, description: long }] })).toBeGreaterThan(
    15_000,
  );
});
