import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { investigate } from "../../src/personas/investigate.ts";
import { Meter } from "../../src/personas/meter.ts";
import { shareTurns } from "../../src/personas/turn.ts";
import { dossier, facts, personas } from "../support/facts.ts";
import { memoryReader } from "../support/memory-reader.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const FILES = {
  "src/sum.js": "// Adds.\nexport function sum(a, b) {\n  return a - b;\n}\n",
  "src/keys.js": `export const key = "${TOKEN}";\n`,
  "long.txt": `${"a".repeat(40)}!\n`,
};
const FIX = ["edit", { path: "src/sum.js", search: "a - b", replace: "a + b" }];
const SUBMIT = ["submit", { title: "Add", diagnosis: "It subtracts.", assumption: "", questions: [] }];

/** A step is a list of tool calls or a JSON reply. The last one is repeated. */
async function play(steps, { limits: own = {}, budget = { requests: 99, tokens: 1e6 }, ...more } = {}) {
  const [requests, events] = [[], []];
  const model = {
    name: "scripted",
    async complete(request) {
      const given =
        steps[Math.min(requests.push(structuredClone({ ...request, signal: null })), steps.length) - 1];
      const step = typeof given === "function" ? given(request) : given;
      const calls = Array.isArray(step)
        ? step.map(([name, args], at) => ({
            id: `${at}`,
            name,
            arguments: typeof args === "string" ? args : JSON.stringify(args),
          }))
        : undefined;
      return { kind: "text", text: calls ? "" : JSON.stringify(step), calls, truncated: false, usage: null };
    },
  };
  const limits = { ...DEFAULT_CONFIG.limits, ...own };
  const [turn] = shareTurns(1, budget, limits);
  const thought = await investigate(personas[0], [], turn, {
    model,
    meter: new Meter(budget, limits.replyTokens),
    reader: memoryReader(FILES),
    dossier: dossier("Error: no", []),
    briefing: () => "The briefing.",
    limits,
    tokens: () => 0,
    onEvent: (event) => events.push(event),
    ...more,
  });
  const results = requests
    .at(-1)
    .messages.slice(2)
    .filter(({ role }) => role !== "assistant");
  return { thought, requests, events, results: results.map(({ content }) => content) };
}

describe("the tools", () => {
  test.each([
    [
      ["read", { path: "src/sum.js", from: 2, to: 3 }],
      "(lines 2-3 of 4)\n```\n2|export function sum(a, b) {\n3|  return a - b;\n```",
    ],
    [["read", { path: "./src/" }], "src/keys.js\nsrc/sum.js"],
    [["read", { path: "sum.js" }], "There is no such file. These exist:\n```\nsrc/sum.js"],
    [["read", { path: "src/sum.js", from: 9 }], "The file ends at line 4."],
    [["read", { path: "../secret" }], "not a path inside the repository"],
    [
      ["search", { pattern: "sum(a" }],
      "src/sum.js\n1|// Adds.\n2|export function sum(a, b) {\n3|  return a - b;",
    ],
    [["search", { pattern: "^export \\w+ key", path: "*.js" }], "src/keys.js\n1|"],
    [["search", { pattern: "sum", path: "src/keys.js" }], "No match."],
    [["search", { pattern: TOKEN.slice(0, 12) }], "No match."],
    [["run", { command: "ls" }], "there is no shell here"],
    [["read", '{"path": '], "its arguments are not JSON"],
    [["edit", { path: "src/sum.js", search: "a" }], "its argument replace is wrong"],
    [["grep", {}], "there is no tool named grep"],
  ])("%j", async (call, result) => {
    expect((await play([[call], [SUBMIT]])).results).toEqual([expect.stringContaining(result)]);
  });

  test("a pattern that would never end is stopped", async () => {
    const { results } = await play([[["search", { pattern: "(a+)+$" }]], [SUBMIT]]);
    expect(results[0]).toContain("takes too long");
  });

  test("they see the persona's edits, and the patch is the copy's difference", async () => {
    const scratch = (search: string, replace: string | null) => ["edit", { path: "try.js", search, replace }];
    const looks = [
      ["read", { path: "src/sum.js" }],
      ["search", { pattern: "needle" }],
    ];
    const { results, thought } = await play([
      [FIX, scratch("", "needle"), ...looks],
      [scratch("", null), SUBMIT],
    ]);
    expect(results.slice(2)).toEqual([
      expect.stringContaining("a + b"),
      expect.stringContaining("try.js\n1|needle"),
    ]);
    expect(thought.candidate.changes).toMatchObject([{ path: "src/sum.js", before: FILES["src/sum.js"] }]);
  });

  test("what a command writes joins the patch, but not its caches", async () => {
    const made = (path: string) => ({ path, before: null, after: "made\n", executable: false });
    const shell = async ({ changes }) => ({
      ending: "exited with 0",
      output: "ok",
      changes: [...changes, made("go.sum"), made("__pycache__/a.pyc")],
    });
    const { results, thought, requests } = await play([[FIX, ["run", { command: "make" }]], [SUBMIT]], {
      shell,
    });
    expect(requests[0].tools.map(({ name }) => name)).toEqual(["read", "search", "edit", "run", "submit"]);
    expect(results[1]).toContain("exited with 0. It changed go.sum in your copy.");
    expect(thought.candidate.changes.map(({ path }) => path)).toEqual(["go.sum", "src/sum.js"]);
  });

  test("an unchanged copy is no honest fix, and a failed edit is not taken for one", async () => {
    expect((await play([[SUBMIT]])).thought).toMatchObject({ outcome: "no-fix", detail: "It subtracts." });
    const wrong = ["edit", { ...FIX[1], search: "a * b" }];
    expect(
      (
        await play([
          [wrong, SUBMIT],
          [FIX, SUBMIT],
        ])
      ).thought.outcome,
    ).toBe("proposed");
    expect((await play([[wrong, SUBMIT]])).thought.outcome).toBe("unusable");
  });
});

test("the JSON reply spells the same calls", async () => {
  const look = { read: ["src/sum.js:3-3"], grep: ["Adds"] };
  const spelt = await play([look, { ...look, read: [], edits: [FIX[1]], ...SUBMIT[1] }]);
  expect(spelt.results[0]).toMatch(/3\| {2}return a - b;.*1\|\/\/ Adds/s);
  expect(spelt.thought).toEqual((await play([[FIX, SUBMIT]])).thought);
});

test("each request begins with the whole of the one before", async () => {
  const { requests } = await play([[["read", { path: "long.txt" }]]], { limits: { personaSteps: 4 } });
  expect(requests).toHaveLength(4);
  for (const [at, { messages, tools }] of requests.slice(0, -1).entries()) {
    expect(requests[at + 1].messages.slice(0, messages.length)).toEqual(messages);
    expect(requests[at + 1].tools).toEqual(tools);
  }
});

describe("at a limit", () => {
  const isAsked = ({ messages }) => messages.at(-1).content.includes("submit what you have now");
  const dawdle = (request) => (isAsked(request) ? [SUBMIT] : [["read", { path: "long.txt" }]]);

  test.each([
    ["steps", { limits: { personaSteps: 5 } }, 4],
    ["requests", { budget: { requests: 6, tokens: 1e6 } }, 5],
    ["tokens", { budget: { requests: 99, tokens: 12_000 } }, 5],
  ])("of %s, it is asked to submit what it has", async (_, options, most) => {
    const { thought, requests } = await play([[FIX], dawdle], options);
    expect(thought.outcome).toBe("proposed");
    expect(requests.length).toBeLessThanOrEqual(most);
  });

  test("of time, its command is ended, and it is asked the same", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const shell = async ({ changes }, _, { stop }) => {
      vi.advanceTimersByTime(500_000);
      return { ending: stop.aborted ? "was stopped" : "ran on", output: "", changes };
    };
    const { thought, results } = await play([[FIX, ["run", { command: "sleep 999" }]], dawdle], { shell });
    expect(results).toEqual(["Done.", expect.stringContaining("was stopped")]);
    expect(thought.outcome).toBe("proposed");
  });

  test("a persona inherits what the others left, and no more", () => {
    const turns = shareTurns(2, { requests: 10, tokens: 1e6 }, DEFAULT_CONFIG.limits);
    expect(turns[0].stepsLeft(100)).toBe(5);
    turns[1].used.requests = 2;
    turns[1].end();
    expect(turns[0].stepsLeft(100)).toBe(8);
    turns[0].end();
  });
});

test("a patch that brings back a failed push is refused, however it is laid out", async () => {
  const { history } = facts(["a", "a"]);
  const [old] = history.earlier;
  const then = memoryReader({ "src/sum.js": "export function sum(a, b) { return b - a }" });
  const now = memoryReader(FILES);
  const reader = { ...now, read: (at, path) => (at === old.sha ? then : now).read(at, path) };
  const pushes = [
    { push: old, changes: null },
    { push: history.head, changes: [{ path: "src/sum.js" }] },
  ];
  const setting = {
    reader,
    dossier: { ...dossier("Error: no", []), tree: { commit: history.head.sha }, pushes },
  };
  const { thought } = await play([[["edit", { ...FIX[1], replace: "b - a" }], SUBMIT], [SUBMIT]], setting);
  expect(thought).toMatchObject({
    outcome: "unusable",
    detail: expect.stringContaining("repeats the attempt 1111111"),
  });
  expect((await play([[FIX, SUBMIT]], setting)).thought.outcome).toBe("proposed");
});

test("its steps are told as they happen, and its trajectory is readable and redacted", async () => {
  const leak = ["edit", { path: "new.js", search: "", replace: `one\n${TOKEN}\n` }];
  const { events } = await play([[["search", { pattern: TOKEN }], leak], [SUBMIT]]);
  expect(events.map(({ type, doing }) => doing?.split(" ")[0] ?? type)).toEqual([
    "searches",
    "edits",
    "submits",
    "trajectory",
  ]);
  expect(events.at(-1).text).toMatch(
    /## Step 1.*\*\*edit\*\*.*replace:\none\n.*No match.*## Step 2.*The briefing/s,
  );
  expect(JSON.stringify(events)).not.toContain(TOKEN);
});
