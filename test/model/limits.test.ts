import { expect, onTestFinished, test } from "vitest";
import { preferredDialect, stepDown } from "../../src/model/dialect.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { ask } from "../../src/personas/ask.ts";
import { Meter } from "../../src/personas/meter.ts";
import { oneRequestEvery, reasoningFor } from "../support/model-limits.ts";
import { type ModelScript, startModelServer } from "../support/model-server.ts";

const question = (content: string) => ({ messages: [{ role: "user" as const, content }], schema: {} });

async function serve(script: ModelScript, api = "chat") {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const model = modelFromEnvironment({ OPENAI_BASE_URL: server.url, LATERAL_API: api });
  const asking = (meter: Meter, text: string) =>
    ask(model, meter, question(text), new AbortController().signal);
  return { server, asking };
}

test.each(["chat", "responses"])("a used-up cap is charged, and stays on later requests: %s", async (api) => {
  const { server, asking } = await serve(
    reasoningFor(1_000, () => "hi"),
    api,
  );
  const short = new Meter({ requests: 9, tokens: 1e6 }, 300);
  expect(await asking(short, "Hard")).toMatchObject({ kind: "text", text: "", truncated: true });
  expect(short.used.outputTokens).toBe(300);
  expect(short.used.inputTokens).toBeGreaterThan(0);

  expect(await asking(new Meter({ requests: 1, tokens: 1e6 }, 2_000), "Next")).toMatchObject({ text: "hi" });
  const { max_completion_tokens, max_output_tokens } = server.requests.at(-1).body;
  expect(max_completion_tokens ?? max_output_tokens).toBe(2_000);
});

test.each(["chat", "responses"] as const)("no complaint takes the cap off OpenAI's requests: %s", (api) => {
  for (const complaint of [
    { about: "cap-name" },
    { about: "cap-size", ceiling: null },
    { about: "unknown" },
  ]) {
    let dialect = preferredDialect({ api, isOpenAi: true });
    for (let step = { dialect }; step; step = stepDown(question("a"), dialect, complaint))
      dialect = step.dialect;
    expect(dialect.capNames).not.toEqual([]);
  }
});

test("a key with room for one persona at a time loses none, and its refusals use no budget", async () => {
  const { server, asking } = await serve(oneRequestEvery(100, () => "hi"));
  const meter = new Meter({ requests: 5, tokens: 1e6 }, 300);
  const answers = await Promise.all(["a", "b", "c", "d", "e"].map((text) => asking(meter, text)));
  expect(answers.map(({ kind }) => kind)).toEqual(Array(5).fill("text"));
  expect(meter.used.requests).toBe(5);
  expect(server.requests.length).toBeGreaterThan(5);
});

test.each([
  ["0", 11],
  ["3600", 1],
])("a limit that lasts, with retry-after %s, is given up after %i requests", async (seconds, requests) => {
  const { server, asking } = await serve(() => ({
    status: 429,
    error: "Slow down",
    headers: { "retry-after": seconds },
  }));
  expect(await asking(new Meter({ requests: 2, tokens: 1e6 }, 300), "a")).toMatchObject({
    kind: "unavailable",
  });
  expect(server.requests).toHaveLength(requests);
});
