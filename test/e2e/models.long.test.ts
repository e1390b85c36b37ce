import { expect, onTestFinished, test, vi } from "vitest";
import { byPersona, diffsIn, NEEDS_A_MODEL, NO_FIX, personaOf, ROUNDED, replacing, scene } from "./scene.ts";

const outcomes = (app, pull) =>
  Object.fromEntries(
    app
      .ledger(pull)
      .rounds.at(-1)
      .attempts.map(({ persona, outcome }) => [persona, outcome]),
  );

test("personas that fail, refuse, hang or babble do not sink the one that answers", async () => {
  const app = await scene({
    config: "limits: { personaSeconds: 10 }",
    model: byPersona({
      hacker: { status: 500, error: "The model crashed." },
      contrarian: { refusal: "I would rather not." },
      simplifier: { hang: true },
      architect: { content: '{"title": "cut o', finishReason: "length" },
      researcher: `Here you go:\n\`\`\`json\n${JSON.stringify(replacing(ROUNDED).json)}\n\`\`\`\nGood luck!`,
    }),
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral all");

  expect(outcomes(app, pull)).toEqual({
    hacker: "unanswered",
    contrarian: "refused",
    simplifier: "unanswered",
    architect: "unusable",
    researcher: "proposed",
  });
  expect(app.modelRequests.filter((request) => personaOf(request) === "architect")).toHaveLength(2);
  expect(diffsIn(app.comment(pull))[0]).toContain(ROUNDED);
});

test("a server that rejects the response format and the token cap still gets a round through", async () => {
  const app = await scene({
    model: ({ body }) => {
      const rejected = ["response_format", "max_tokens", "temperature"].find((name) => name in body);
      return rejected ? { status: 400, error: `Unsupported parameter: '${rejected}'.` } : replacing(ROUNDED);
    },
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral all");
  expect(Object.values(outcomes(app, pull))).toEqual(Array(5).fill("proposed"));
  expect(new Set(app.modelRequests.map(({ body }) => body.model))).toEqual(new Set(["scripted"]));
  expect(app.ledger(pull).rounds[0].usage.requests).toBe(app.modelRequests.length + app.reviews.length);
});

test.each([
  ["requestsPerRound: 7", ({ requests }) => requests, 7],
  ["tokensPerRound: 15000", ({ inputTokens, outputTokens }) => inputTokens + outputTokens, 15_000],
])("personas that never stop reading are held to %s", async (limit, spentOf, most) => {
  let files = 0;
  const app = await scene({
    config: `limits: { ${limit} }`,
    model: () => ({ json: { read: [`file-${files++}`] } }),
  });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral all");
  const { usage } = app.ledger(pull).rounds[0];
  expect(usage.requests).toBe(app.modelRequests.length + app.reviews.length);
  expect(spentOf(usage)).toBeLessThanOrEqual(most);
  expect(spentOf(usage)).toBeGreaterThan(most / 2);
  expect(Object.values(outcomes(app, pull))).toContain("over-budget");
});

test("a round that an outage left unanswered is tried three more times, and does not count", async () => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const app = await scene({
    model: () => ({ status: 503, error: "Overloaded.", headers: { "retry-after": "0" } }),
  });
  const pull = await app.stuck();
  expect(app.comment(pull)).toMatch(/The model did not answer.*Lateral will ask again/);
  const perTry = app.modelRequests.length;
  await app.nudge();
  expect(app.modelRequests).toHaveLength(perTry);

  for (const tries of [2, 3, 4]) {
    vi.setSystemTime(app.ledger(pull).rounds[0].outage.retryAt + 1);
    await app.nudge();
    expect(app.modelRequests).toHaveLength(tries * perTry);
  }
  expect(app.ledger(pull).rounds[0]).toMatchObject({ outage: { retryAt: null }, end: { kind: "finished" } });
  await app.say(pull, "/lateral status");
  expect(app.comment(pull)).toContain("Automatic rounds: 0 of 3 used");
  expect(await app.scratchRefs()).toEqual([]);
});

test("a wrong key is reported with its remedy, and not tried again", async () => {
  const app = await scene({ model: () => ({ status: 401, error: "Incorrect API key provided." }) });
  const pull = await app.redOnce();
  await app.say(pull, "/lateral hacker");
  expect(app.comment(pull)).toMatch(/The model did not answer.*OPENAI\\_API\\_KEY/);
  expect(app.modelRequests).toHaveLength(1);
  expect(app.ledger(pull).rounds[0].end).not.toBeNull();
});

test("one at a time, the best fit goes first and a pass spares the others", async () => {
  const app = await scene({
    config: "fanOut: one-at-a-time",
    model: byPersona({ contrarian: replacing(ROUNDED) }),
  });
  const pull = await app.stuck(NEEDS_A_MODEL);
  expect(app.modelRequests.map(personaOf)).toEqual(["hacker", "contrarian"]);
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
});

test("credentials in logs, files and the description reach neither the model nor the comment", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const app = await scene({
    files: { "settings.js": `export const auth = "${token}";\n` },
    model: ({ body }) =>
      body.messages.length === 2 ? { json: { read: ["settings.js"], grep: ["ghp_"] } } : NO_FIX,
  });
  const pull = await app.open({
    body: `Try it with ${token}`,
    message: `Use ${token}`,
    files: {
      "test/auth.test.js": `import { test } from "node:test";\ntest("logs in", () => { throw new Error("bad ${token}"); });\n`,
    },
  });
  await app.say(pull, `/lateral hacker maybe ${token} expired`);
  expect(app.modelRequests[1].text).toContain("export const auth");
  expect(JSON.stringify([app.modelRequests, app.comment(pull), app.ledger(pull)])).not.toContain(token);
});
