import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ARM_NAMES } from "../../bench/repair/arms.ts";
import { renderChart } from "../../bench/repair/chart.ts";
import { type Result, readResults } from "../../bench/repair/results.ts";
import { type Plan, runTasks, tasksLeft } from "../../bench/repair/run.ts";
import { renderTables } from "../../bench/repair/tables.ts";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { WAY_OF_THINKING } from "../../src/personas/prompt.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";
import { command } from "./repair-command.ts";

const folder = mkdtempSync(join(tmpdir(), "lateral-harness-"));
afterAll(() => rmSync(folder, { recursive: true }));

const doubling = {
  name: "doubling",
  language: "javascript",
  kind: "other-file",
  title: "Add double",
  description: "It doubles any number.",
  command: ["node", "--test", "double.test.mjs"],
  cause: "THE CAUSE",
  base: { "factor.mjs": "export const FACTOR = 3;\n" },
  feature: {
    "double.mjs": 'import { FACTOR } from "./factor.mjs";\nexport const double = (n) => n * FACTOR;\n',
    "double.test.mjs": [
      'import assert from "node:assert";',
      'import test from "node:test";',
      'import { double } from "./double.mjs";',
      'test("doubles", () => assert.equal(double(4), 8));\n',
    ].join("\n"),
  },
  attempts: [
    { title: "Round", edits: { "double.mjs": [["n * FACTOR", "Math.round(n * FACTOR)"]] } },
    { title: "Round down", edits: { "double.mjs": [["round", "floor"]] } },
  ],
  hidden: 'import { double } from "./double.mjs";\nassert.equal(double(21), 42);',
};

const edit = (path, search, replace) => ({ json: { title: replace, edits: [{ path, search, replace }] } });
const trueFix = edit("factor.mjs", "3", "2");
const useless = edit("factor.mjs", "3", "5");

/** Only the Architect is right, once it has seen its first patch fail. */
function script({ body, text }) {
  const own = text.slice(text.lastIndexOf(WAY_OF_THINKING));
  if (own.includes("the Hacker")) return edit("double.mjs", "n * FACTOR", "n * FACTOR - 4");
  if (own.includes("the Contrarian")) return edit("double.test.mjs", 'test("', 'test.skip("');
  if (own.includes("the Researcher") && !body.messages.at(-1).content.includes("### search"))
    return { json: { grep: ["FACTOR"] } };
  if (own.includes("the Architect")) return own.includes("Result: failed") ? trueFix : useless;
  return own.includes("experienced programmer") ? useless : { json: { diagnosis: "No honest fix." } };
}

const planFor = (url, file, changes = {}) => ({
  cases: [doubling],
  arms: [...ARM_NAMES],
  config: DEFAULT_CONFIG,
  model: modelFromEnvironment({ OPENAI_BASE_URL: url, LATERAL_MODEL: "scripted" }),
  resultsPath: join(folder, file),
  deadline: Infinity,
  say: () => undefined,
  ...changes,
});
const run = (plan) => runTasks(tasksLeft(plan), plan);

describe("six arms on one case", () => {
  let server: ModelServer;
  let plan: Plan;
  let results: Result[];
  const progress = [];
  const arm = (name) => results.find((result) => result.arm === name);
  const outcomes = (name) => arm(name).ideas.map(({ outcome }) => outcome);

  beforeAll(async () => {
    server = await startModelServer(script);
    plan = planFor(server.url, "six.jsonl", { say: (line) => progress.push(line) });
    await run(plan);
    await server.close();
    results = readResults(plan.resultsPath);
  }, 180_000);

  test("the hidden tests tell a true fix from a wrong one, and the gate stops the cheat", () => {
    expect(outcomes("experiments")).toEqual([]);
    expect(outcomes("plain")).toEqual(["failed"]);
    expect(outcomes("samples")).toEqual(["failed"]);
    expect(outcomes("shared").sort()).toEqual(["failed", "rejected", "wrong"]);
    expect(outcomes("isolated").sort()).toEqual(["failed", "rejected", "wrong"]);
    expect(outcomes("lateral").sort()).toEqual(["failed", "rejected", "wrong"]);
  });

  test("an arm is charged for the replies that it shares with an earlier one", () => {
    expect(arm("experiments").usage).toMatchObject({ requests: 0, inputTokens: 0 });
    expect(arm("samples").usage).toMatchObject({
      requests: 5,
      reusedReplies: 1,
      inputTokens: 5 * arm("plain").usage.inputTokens,
    });
  });

  test("in one context each persona finishes before the next, who sees all that was said", () => {
    const speakers = (text) => text.match(/You are the \w+/g) ?? [];
    const crowded = server.requests.filter(({ text }) => speakers(text).length > 1);
    expect(crowded.map(({ text }) => speakers(text).length)).toEqual([2, 3, 4, 4, 5]);
    expect(crowded.at(-1).text).toContain("### search FACTOR");
    expect(crowded.at(-1).text.match(/^# Briefing$/gm)).toHaveLength(1);
  });

  test("no request holds the cause or the hidden tests, and each holds the earlier pushes", () => {
    for (const { text } of server.requests) {
      expect(text).not.toMatch(/THE CAUSE|double\(21\)/);
      expect(text).toMatch(/ Add double\nThen this failed.* Round\nThen this failed.* Round down\n/s);
    }
  });

  test("progress, table and chart give the same outcome", () => {
    expect(progress).toHaveLength(1 + ARM_NAMES.length);
    expect(progress.at(-2)).toMatch(/isolated +1 wrong, .*6 requests/);
    expect(renderTables(results)).toContain(
      "| Five isolated personas | 0 of 1 (0–79%) | 1 of 1 (21–100%) | 1.0 | 3.0 |",
    );
    expect(renderChart(results).match(/>1 of 1</g)).toHaveLength(3);
  });

  test("a report holds only the arms that are asked for", () => {
    const { stdout } = command("--results", plan.resultsPath, "--report-only", "--arms", "plain");
    expect(stdout).toContain("| One plain prompt | 0 of 1");
    expect(stdout).not.toContain("Five");
  });

  test("a second run resumes: after a torn line, for an edited case, and never with other settings", () => {
    appendFileSync(plan.resultsPath, '{"case":"doub');
    expect(tasksLeft(plan)).toEqual([]);
    expect(tasksLeft({ ...plan, cases: [{ ...doubling, title: "Edited" }] })[0].arms).toEqual(ARM_NAMES);
    expect(() => tasksLeft({ ...plan, model: { name: "other" } })).toThrow("model scripted, not other");
    const config = { ...DEFAULT_CONFIG, generations: 3 };
    expect(() => tasksLeft({ ...plan, config })).toThrow("generations 2, not 3");
  });
});

test("only all of Lateral gets a second try", async () => {
  const server = await startModelServer(({ text }) => (text.includes("Result: failed") ? trueFix : useless));
  const plan = planFor(server.url, "evolve.jsonl", { arms: ["isolated", "lateral"] });
  await run(plan);
  await server.close();
  const outcomes = readResults(plan.resultsPath).map(({ ideas }) => ideas.map(({ outcome }) => outcome));
  expect(outcomes).toEqual([["failed"], ["true-fix", "failed"]]);
});

test("an endpoint that is down is an error, not a lost case", async () => {
  const server = await startModelServer(script);
  await server.close();
  const plan = planFor(server.url, "down.jsonl", { arms: ["plain"] });
  await expect(run(plan)).rejects.toThrow(/did not answer.*ECONNREFUSED.*OPENAI_BASE_URL/);
  expect(readResults(plan.resultsPath)).toEqual([]);
});
