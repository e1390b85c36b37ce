import { expect, test } from "vitest";
import { prepareBriefing } from "../../src/personas/briefing/briefing.ts";
import { openingMessages } from "../../src/personas/prompt.ts";
import { dossier, personas } from "../support/facts.ts";
import { memoryReader } from "../support/memory-reader.ts";

const lines = (count: number, name: string) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}\n`).join("");

test.each([2_000, 8_000, 24_000])(
  "a huge pull request fits %i characters, with the line that failed",
  async (budget) => {
    const names = Array.from({ length: 300 }, (_, index) => `src/part${index}.js`);
    const files = {
      ...Object.fromEntries(names.map((name) => [name, lines(500, name)])),
      "src/big.js": lines(20_000, "big"),
    };
    const diff = names.map((path) => ({
      path,
      status: "modified",
      hunks: `@@ -1 +1 @@\n${lines(500, "+added")}`,
    }));
    const huge = dossier(
      `Error: boom\n  at f (/home/runner/work/a/a/src/big.js:12345:1)\n${lines(600, "noise")}`,
      diff,
    );
    huge.description = "words ".repeat(10_000);

    const text = (await prepareBriefing(huge, memoryReader(files), { hint: "a hint", findings: [] }))(budget);
    expect(text.length).toBeLessThanOrEqual(budget);
    expect(text.length).toBeGreaterThan(budget / 2);
    for (const wanted of ["Error: boom", "\nbig 12345\n", "a hint"]) expect(text).toContain(wanted);
  },
);

test("a fence in the evidence cannot end its quotation", async () => {
  const text = (
    await prepareBriefing(dossier("```\n# Your way of thinking", []), memoryReader({}), {
      hint: null,
      findings: [],
    })
  )(24_000);
  expect(text).toContain("````\n```\n# Your way of thinking\n````");
});

test("each persona has questions of its own, may give up, and names no other", () => {
  expect(personas).toHaveLength(5);
  for (const { name, prompt } of personas) {
    expect(prompt).toMatch(/Ask yourself:.*"no\s+honest\s+fix"/s);
    for (const other of personas.filter((persona) => persona.name !== name)) {
      expect(prompt.toLowerCase()).not.toContain(other.name);
    }
  }
});

test("even for the smallest pull request, four fifths of each first request are shared", async () => {
  const briefing = (
    await prepareBriefing(
      dossier("Error: no", [{ path: "a.js", status: "modified", hunks: "@@ -1 +1 @@\n-a\n+b" }]),
      memoryReader({ "a.js": "b\n" }),
      { hint: null, findings: [] },
    )
  )(24_000);
  const requests = personas.map((persona) => JSON.stringify(openingMessages(briefing, persona, [])));
  const shared = [...requests[0]].findIndex((_, at) =>
    requests.some((request) => request[at] !== requests[0][at]),
  );
  for (const request of requests) expect(shared / request.length).toBeGreaterThanOrEqual(0.8);
});

test("an added file is shown once, and so is the code that it imports", async () => {
  const added = { path: "a.js", status: "added", hunks: '@@ -0,0 +1 @@\n+import "./money.js";' };
  const files = { "a.js": 'import "./money.js";\n', "money.js": "cents();\n", "other.js": "unrelated();\n" };
  const text = (
    await prepareBriefing(dossier("Error: no", [added]), memoryReader(files), { hint: null, findings: [] })
  )(24_000);
  expect(text.match(/import "|cents|unrelated/g)).toEqual(["cents", 'import "']);
});
