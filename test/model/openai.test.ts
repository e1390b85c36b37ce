import { setTimeout as sleep } from "node:timers/promises";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Model, ModelReply, ModelRequest } from "../../src/core/model.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { type ModelScript, type ScriptedReply, startModelServer } from "../support/model-server.ts";

const KEY = "test-key-0123456789";
const SCHEMA = { type: "object", properties: {}, required: [], additionalProperties: false };
const VAGUE: ScriptedReply = { status: 400, error: "Bad request" };

function modelAt(url: string, env: Record<string, string> = {}): Model {
  const model = modelFromEnvironment({
    OPENAI_API_KEY: KEY,
    LATERAL_MODEL: "tiny",
    ...env,
    OPENAI_BASE_URL: url,
  });
  if (!model) throw new Error("A base URL should be enough for a model.");
  return model;
}

async function serve(script: ModelScript, env: Record<string, string> = {}) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { server, model: modelAt(server.url, env) };
}

function question(text = "Why?", signal = new AbortController().signal): ModelRequest {
  const messages: ModelRequest["messages"] = [
    { role: "system", content: "Be brief." },
    { role: "user", content: text },
  ];
  return { messages, schema: SCHEMA, maxOutputTokens: 8000, signal };
}

/** Asks as the engine does, again after each adaptation, and lists the kinds of reply. */
async function converse(model: Model, text?: string): Promise<string[]> {
  const kinds: string[] = [];
  do kinds.push((await model.complete(question(text))).kind);
  while (kinds.at(-1) === "adapted" && kinds.length < 20);
  return kinds;
}

async function replyTo(scripted: ScriptedReply): Promise<ModelReply> {
  const { server, model } = await serve(() => scripted);
  const reply = await model.complete(question());
  expect(server.requests).toHaveLength(1);
  return reply;
}

describe("a request", () => {
  it("carries the messages, a strict schema and a cap, and nothing else", async () => {
    const { server, model } = await serve(() => ({ json: { ok: true } }));
    expect(await model.complete(question())).toEqual({
      kind: "text",
      text: '{"ok":true}',
      echo: { role: "assistant", content: '{"ok":true}', refusal: null },
      truncated: false,
      usage: { inputTokens: 4, outputTokens: 3 },
    });
    expect(server.requests[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(server.requests[0]?.body).toEqual({
      model: "tiny",
      messages: question().messages,
      max_tokens: 8000,
      response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema: SCHEMA } },
    });
  });

  it("has no credentials when it was given none, whatever the process holds", async () => {
    vi.stubEnv("OPENAI_API_KEY", "another-key");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { server, model } = await serve(() => "hi", { OPENAI_API_KEY: " " });
    expect(await converse(model)).toEqual(["text"]);
    expect(server.requests[0]?.headers).not.toHaveProperty("authorization");
  });

  it.each([true, "mid-body"] as const)("ends at the caller's deadline (hang: %s)", async (hang) => {
    const deadline = new AbortController();
    const { model } = await serve(() => {
      setTimeout(() => deadline.abort(), 100);
      return { hang };
    });
    expect(await model.complete(question("Why?", deadline.signal))).toEqual({
      kind: "unavailable",
      detail: "The model did not answer in time.",
      retryAfterMs: null,
    });
  });

  it("is not sent after the deadline", async () => {
    const { server, model } = await serve(() => "hi");
    expect(await model.complete(question("Why?", AbortSignal.abort()))).toMatchObject({
      kind: "unavailable",
    });
    expect(server.requests).toEqual([]);
  });

  it("outlasts fetch's own timeout", async () => {
    const original = getGlobalDispatcher();
    setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
    onTestFinished(() => setGlobalDispatcher(original));
    const impatientGaveUp = Promise.withResolvers<void>();
    const { server, model } = await serve(async () => impatientGaveUp.promise.then(() => "late"));

    const patient = model.complete(question());
    await vi.waitUntil(() => server.requests.length === 1, { timeout: 60_000 });
    const impatient = fetch(`${server.url}/chat/completions`, { method: "POST", body: '{"messages":[]}' });
    await expect(impatient).rejects.toMatchObject({ cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
    impatientGaveUp.resolve();
    expect(await patient).toMatchObject({ kind: "text", text: "late" });
  });

  it("reports a server that is down, without its address", async () => {
    const { server, model } = await serve(() => "hi");
    await server.close();
    const reply = await model.complete(question());
    expect(reply).toMatchObject({ kind: "unavailable", detail: expect.stringContaining("ECONNREFUSED") });
    expect(JSON.stringify(reply)).not.toContain("127.0.0.1");
  });

  it("names OPENAI_BASE_URL when the path is wrong", async () => {
    const { server } = await serve(() => "hi");
    expect(await modelAt(server.url.replace("/v1", "")).complete(question())).toMatchObject({
      kind: "misconfigured",
      detail: expect.stringContaining("OPENAI_BASE_URL"),
    });
  });
});

describe("a reply", () => {
  const thought = { type: "thinking", text: "hm" };
  const choices = [{ message: { content: "hi" } }];
  it.each<[string, ScriptedReply, object]>([
    ["cut short", { content: "{", finishReason: "length" }, { kind: "text", text: "{", truncated: true }],
    ["spent on reasoning", { content: null, finishReason: "length" }, { text: "", truncated: true }],
    ["in parts", { content: [thought, { type: "text", text: "a" }, { text: "b" }] }, { text: "ab" }],
    ["without usage", { status: 200, raw: { choices } }, { text: "hi", usage: null }],
    ["with odd usage", { status: 200, raw: { choices, usage: {} } }, { text: "hi", usage: null }],
    ["a refusal", { refusal: "No." }, { kind: "refused", usage: { inputTokens: 4, outputTokens: 1 } }],
    ["a refusal part", { content: [{ type: "refusal", refusal: "No." }] }, { kind: "refused" }],
    ["filtered", { content: null, finishReason: "content_filter" }, { kind: "refused" }],
    ["failed midway", { content: null, finishReason: "error" }, { kind: "unavailable" }],
    ["a web page", { status: 200, raw: "<html>" }, { kind: "unavailable" }],
    ["empty", { status: 200, raw: "" }, { kind: "unavailable" }],
    ["without choices", { status: 200, raw: { choices: [] } }, { kind: "unavailable" }],
    [
      "an error",
      { status: 200, error: "Busy" },
      { kind: "unavailable", detail: expect.stringContaining("Busy") },
    ],
  ])("is read when it is %s", async (_, scripted, expected) => {
    expect(await replyTo(scripted)).toMatchObject(expected);
  });
});

describe("an error", () => {
  it.each<[number, string | object, ModelReply["kind"], string]>([
    [401, "Incorrect API key provided: test-****6789", "misconfigured", "OPENAI_API_KEY"],
    [400, [{ error: { message: "API key not valid." } }], "misconfigured", "OPENAI_API_KEY"],
    [403, "Forbidden", "misconfigured", "OPENAI_API_KEY"],
    [402, "Payment required", "misconfigured", "credit"],
    [429, { error: { message: "Over quota", code: "insufficient_quota" } }, "misconfigured", "credit"],
    [404, { error: 'model "tiny" not found, try pulling it first' }, "misconfigured", "Set LATERAL_MODEL"],
    [400, { error: { message: "tiny is not a valid model ID" } }, "misconfigured", "Set LATERAL_MODEL"],
    [400, { error: { message: "Blocked", code: "content_filter" } }, "refused", "Blocked"],
    [403, { error: { message: "Your input was flagged" } }, "refused", "flagged"],
    [400, { error: { code: "context_length_exceeded" } }, "too-long", "400"],
    [400, "request (9000 tokens) exceeds the available context size (8192 tokens)", "too-long", "8192"],
    [
      400,
      "The maximum context length is 32768 tokens (30000 in the messages, 8000 in the completion)",
      "too-long",
      "32768",
    ],
    [413, "", "too-long", "413"],
    [429, "Request too large on tokens per min", "too-long", "429"],
    [429, "You exceeded your current quota of max_tokens per minute", "unavailable", "limiting"],
    [408, "Timeout", "unavailable", "408"],
    [500, "Oops", "unavailable", "Oops"],
    [503, "Loading model", "unavailable", "Loading model"],
  ])("%i %j is %s", async (status, raw, kind, words) => {
    expect(await replyTo({ status, raw })).toMatchObject({ kind, detail: expect.stringContaining(words) });
  });

  it("passes on how long to wait", async () => {
    const reply = await replyTo({ status: 429, error: "Slow down", headers: { "retry-after": "120" } });
    expect(reply).toMatchObject({ kind: "unavailable", retryAfterMs: 120_000 });
  });

  it("is a redirect, which is not followed", async () => {
    const reply = await replyTo({ status: 307, raw: "", headers: { location: "/v1/chat/completions" } });
    expect(reply).toMatchObject({
      kind: "misconfigured",
      detail: expect.stringContaining("OPENAI_BASE_URL"),
    });
  });

  it.each([200, 400, 401, 403, 500])("%i is one short line without the key", async (status) => {
    const reply = await replyTo({ status, error: `Got\n${KEY}\n${"and more ".repeat(200)}` });
    expect(reply).toMatchObject({ detail: expect.stringMatching(/^.{1,300}$/) });
    expect(JSON.stringify(reply)).not.toContain(KEY);
  });

  it("hides the login and query of the URL", async () => {
    const { server } = await serve(({ headers }) => ({
      status: 500,
      error: `ann p@ss p%40ss query-token ${headers.authorization}`,
    }));
    const url = `${server.url.replace("//", "//ann:p%40ss@")}?token=query-token`;
    const reply = await modelAt(url, { OPENAI_API_KEY: "" }).complete(question());
    expect(server.requests[0]?.headers.authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
    expect(reply).toMatchObject({ detail: "The model server failed. HTTP 500: *** *** *** *** Basic ***" });
  });
});

describe("adaptation", () => {
  it.each<[number, string | object]>([
    [400, { error: { message: "Unsupported value", param: "response_format" } }],
    [400, [{ error: { message: 'Unknown name "response_schema"' } }]],
    [422, { detail: [{ loc: ["body", "response_format"], msg: "Not permitted", input: "context length" }] }],
    [404, "No endpoint supports structured outputs"],
    [500, "json_schema is not implemented"],
    [501, "response_format"],
    [400, ""],
  ])("simplifies the format after %i %j, and remembers it", async (status, raw) => {
    const { server, model } = await serve(({ body }) => (body.response_format ? { status, raw } : "hi"));
    expect(await converse(model)).toEqual(["adapted", "adapted", "text"]);
    expect(await converse(model, "Another")).toEqual(["text"]);
    const formats = server.requests.map(({ body }) => body.response_format?.type);
    expect(formats).toEqual(["json_schema", "json_object", undefined, undefined]);
  });

  it("renames the cap, and keeps the schema", async () => {
    const error = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    const { server, model } = await serve(({ body }) => (body.max_tokens ? { status: 400, error } : "hi"));
    expect(await converse(model)).toEqual(["adapted", "text"]);
    expect(server.requests[1]?.body).toMatchObject({
      max_completion_tokens: 8000,
      response_format: { type: "json_schema" },
    });
  });

  it.each([
    ["max_tokens is too large: 8000. This model supports at most 4096 completion tokens.", 4096],
    ["`max_tokens` must be less than or equal to `4096`", 4096],
    ["max_tokens: 8000 > 4096, which is the maximum allowed", 4096],
    ["Invalid max_tokens value, the valid range of max_tokens is [1, 4096]", 4096],
    ["The maximum context length is 8192 tokens (900 in the messages, 8000 in the completion)", 4096],
    ["max_tokens is too large", undefined],
  ])("lowers or drops the cap after %j", async (error, cap) => {
    const { server, model } = await serve(({ body }) =>
      (body.max_tokens ?? 0) > 4096 ? { status: 400, error } : "hi",
    );
    expect(await converse(model)).toEqual(["adapted", "text"]);
    expect(server.requests[1]?.body.max_tokens).toBe(cap);
    expect(server.requests[1]?.body).not.toHaveProperty("max_completion_tokens");
  });

  it("merges the system message into the user's", async () => {
    const { server, model } = await serve(({ body }) =>
      body.messages[0]?.role === "system" ? { status: 500, error: "System role not supported" } : "hi",
    );
    expect(await converse(model)).toEqual(["adapted", "text"]);
    expect(server.requests[1]?.body.messages).toEqual([{ role: "user", content: "Be brief.\n\nWhy?" }]);
  });

  it.each([
    ["named", "json_schema is not supported", ["a", "b", "c", "d", "e"]],
    ["vague", "Bad request", ["a", "b", "c", "d", "e"]],
    ["identical", "Bad request", ["a", "a", "a", "a", "a"]],
  ])("steps down once for five %s rejections in parallel", async (_, error, texts) => {
    const { server, model } = await serve(async ({ body }) => {
      if (body.response_format?.type !== "json_schema") return "hi";
      while (server.requests.length < 5) await sleep(5);
      return { status: 400, error };
    });
    const conversations = await Promise.all(texts.map((text) => converse(model, text)));
    expect(conversations).toEqual(Array(5).fill(["adapted", "text"]));
    await converse(model, "Later");
    const formats = server.requests.slice(5).map(({ body }) => body.response_format?.type);
    expect(formats).toEqual(Array(6).fill("json_object"));
  });

  it.each<[number, string, number, string]>([
    [400, "Bad request", 5, "misconfigured"],
    [400, "response_format", 2, "misconfigured"],
    [400, "max_tokens", 5, "misconfigured"],
    [500, "response_format", 2, "unavailable"],
  ])("ends, on the same model, when every request gets %i %j", async (status, error, steps, kind) => {
    const { server, model } = await serve(() => ({ status, error }));
    expect(await converse(model)).toEqual([...Array(steps).fill("adapted"), kind]);
    expect(new Set(server.requests.map(({ body }) => body.model))).toEqual(new Set(["tiny"]));
  });

  it.each<ScriptedReply>([VAGUE, { status: 400, error: "Bad response_format" }])(
    "is undone when it did not help the odd request that got %j, though others were answered meanwhile",
    async (rejection) => {
      const { server, model } = await serve(({ text }) => (text.includes("Odd") ? rejection : "hi"));
      while ((await model.complete(question("Odd"))).kind === "adapted") {
        expect(await converse(model, "Plain")).toEqual(["text"]);
      }
      await converse(model, "Later");
      expect(server.requests.at(-1)?.body).toMatchObject({
        max_tokens: 8000,
        response_format: { type: "json_schema" },
        messages: [{ role: "system" }, { role: "user" }],
      });
    },
  );

  it("keeps what did help when an odd request follows", async () => {
    const { server, model } = await serve(({ body, text }) =>
      text.includes("Odd") || body.response_format?.type === "json_schema" ? VAGUE : "hi",
    );
    await converse(model);
    await converse(model, "Odd");
    expect(await converse(model)).toEqual(["text"]);
    expect(server.requests.at(-1)?.body.response_format).toEqual({ type: "json_object" });
  });
});
