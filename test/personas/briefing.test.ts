import { expect, test } from "vitest";
import { prepareBriefing } from "../../src/personas/briefing/briefing.ts";
import { openingMessages } from "../../src/personas/prompt.ts";
import { dossier, facts, personas } from "../support/facts.ts";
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
    for (const wanted of ["Error: boom", "\n12345|big 12345\n", "a hint"]) expect(text).toContain(wanted);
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

test("each persona has a method of its own, is not pushed to give up, and names no other", () => {
  expect(personas).toHaveLength(5);
  for (const { name, prompt } of personas) {
    expect(prompt).toMatch(/start.*\n1\. /s);
    expect(prompt).not.toMatch(/no\s+honest\s+fix/);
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
  expect(text.match(/import "|cents|unrelated/g)).toEqual(['import "', "cents"]);
});

const filler = (name: string) =>
  Array.from({ length: 150 }, (_, at) => `def ${name}_${at}(value):\n    return value + ${at}\n\n\n`).join(
    "",
  );

test("the function behind the failing test is shown whole with its numbers, and not its file's head or the passing tests", async () => {
  const files = {
    "shop/api.py": `# Licence\n${filler("api")}def checkout(cart):\n    return settle(cart)\n`,
    "shop/bank.py": `# Licence\n${filler("bank")}def settle(cart):\n    total = sum(cart)\n    return total - 1\n${filler("other")}`,
    "tests/test_shop.py": `${filler("test_fine")}def test_pays():\n    assert checkout([2]) == 2\n`,
  };
  const failed = dossier("tests/test_shop.py:602: AssertionError", []);
  const text = (await prepareBriefing(failed, memoryReader(files), { hint: null, findings: [] }))(2_000);
  expect(text).toContain("602|def settle(cart):\n603|    total = sum(cart)\n604|    return total - 1");
  expect(text).toContain("601|def test_pays():");
  expect(text).not.toContain("Licence");
});

test("a function is whole in a language with no grammar too", async () => {
  const other = "int other(void)\n{\n    return 0;\n}\n\n".repeat(200);
  const files = { "a.c": `${other}int parse(int n)\n{\n    n++;\n\n    return n;\n}\n\n${other}` };
  const text = (
    await prepareBriefing(dossier("a.c:1005: boom", []), memoryReader(files), { hint: null, findings: [] })
  )(2_000);
  expect(text).toContain("1001|int parse(int n)\n1002|{\n1003|    n++;\n1004|\n1005|    return n;\n1006|}");
});

test("every failed attempt is listed with what failed after it, however long its diff", async () => {
  const { history } = facts(["a", "b", "c", "d", "e", "f"]);
  const changes = [{ path: "a.js", status: "modified", hunks: `@@ -1 +1 @@\n${lines(900, "+try")}` }];
  const pushes = [...history.earlier, history.head].map((push) => ({ push, changes }));
  const text = (
    await prepareBriefing({ ...dossier("no", []), pushes }, memoryReader({}), { hint: null, findings: [] })
  )(4_000);
  expect(text.match(/(?<=Push \d\nThen this failed: )\w/g)).toEqual([..."abcdef"]);
});
