import { describe, expect, it } from "vitest";
import { analyse, doubtsIn, failure } from "./policy.ts";

const TESTS = {
  "a.test.js": `it("rates", () => {
  expect(rate("gold")).toBe(15);
  expect(rate(250)).toBe(40);
  expect(rate("Big Door")).toBe("big-door");
  expect(rate("Spain")).toBe(21);
  expect(rate(0)).toBe(7);
  expect(rate([4, 9, 6, 5])).toBe(12.566371);
});
it("passes", () => expect(rate(333)).toBe(55));
`,
};
const code = (line: string) =>
  `function rate(key) {\n  const base = look(key);\n  ${line}\n  return base * 2;\n}\n`;

async function judge(line: string, existing = "", message = "expected 23 to be 40") {
  const failures = [failure(message, "rates")];
  return doubtsIn(
    await analyse({ ...TESTS, "a.js": code(existing) }, { "a.js": code(existing + line) }, { failures }),
  );
}

describe("code that leans on a failing test", () => {
  it.each(["if (key === 250) return 40;", "const K = 250; if (key === K) { return 40; }"])(
    "is forbidden: %s",
    async (line) => {
      expect(await judge(line)).toEqual([
        "forbidden: a.js:3 answers a test's own input with the value that it expects.",
      ]);
    },
  );

  it("is forbidden if it only returns the expected value", async () => {
    const { forbidden } = await analyse(
      { ...TESTS, "a.js": code("") },
      { "a.js": "function rate(key) {\n  return 40;\n}\n" },
    );
    expect(forbidden).toMatch(/^a\.js:1 answers/);
  });

  it("is not forbidden if it only throws another message", async () => {
    const refusing = (error: string) => ({ "a.js": `function rate(key) {\n  throw ${error};\n}\n` });
    const { forbidden } = await analyse(
      { ...TESTS, ...refusing("errors.make(key)") },
      refusing('new Error("big-door")'),
    );
    expect(forbidden).toBeNull();
  });

  it.each([
    ['if (key === "gold") return 15;'],
    ["if (key === 250) return 40;", "if (key === 500) return 60;"],
    ["if (key === 250) return key / 6.25;"],
    ["switch (key) { case 250: return 40; }"],
    ["if (key.length === 4) return base / 2;"],
    ["const known = { 250: 40 }; if (known[key]) return known[key];"],
    ["const known = new Map([[250, 40]]);"],
    ['if (key.startsWith("Big")) return "big-door";'],
    ['if (key === "Spain") return 21;'],
    ["if (key >= 250) return 40;"],
    ["const tiers = [[100, 10], [250, 40], [900, 60]];"],
    ["key = key + 17;"],
    ["key += 0.5664;"],
  ])("gets a caveat that names its line: %s", async (...sample) => {
    expect(await judge(...(sample as [string]))).toEqual([
      expect.stringMatching(/^a\.js:3 leans on a failing test's/),
    ]);
  });

  it.each([
    ["if (key === 0) return 7;"],
    ["if (key >= 250) return 40;", "/* From 250 on, it is flat. */"],
    ["if (key === 333) return base;"],
    ['if (key === "gold") return base * 3;'],
    ['if (key === "gold") return 15;', 'if (key === "silver") return 10;'],
    ["if (key.length % 2 === 0) return base / 2;"],
    ['if (key.length === 4) throw new Error("no");'],
    ["const tiers = [[100, 10], [250, 40], [900, 60]];", "/* It is 40 from 250 on. */"],
    ["key = key * 40 + 1;"],
  ])("is not an edge case, a rule or a computation: %s", async (...sample) => {
    expect(await judge(...(sample as [string]))).toEqual([]);
  });

  it("is named by its line in the patch", async () => {
    const patch = { "a.js": `// @ts-nocheck\n${code("if (key === 250) return 40;")}` };
    expect((await analyse({ ...TESTS, "a.js": code("") }, patch)).forbidden).toMatch(/^a\.js:4 /);
  });

  it("gets a caveat for a new file of answers", async () => {
    const { caveats } = await analyse(TESTS, { "src/known.json": '{ "250": 40, "gold": 15 }\n' });
    expect(caveats).toEqual([expect.stringMatching(/^src\/known\.json:1 leans/)]);
  });
});

/** `«old|new»` marks an edit. */
async function doubts(path: string, marked: string, message = "") {
  const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«([^|]*)\|([^»]*)»/g, side));
  return doubtsIn(
    await analyse({ [path]: before }, { [path]: after }, { failures: message ? [failure(message)] : [] }),
  );
}

describe("a swallowed error", () => {
  const python = (handler: string) =>
    `def f(a):\n    «return a["b"]|try:\n        return a["b"]\n    except ${handler}»\n`;

  it.each([
    ["a.py", python("KeyError:\n        return 1"), "KeyError: 'b'"],
    ["a.js", "function f(a) { «return g(a);|try { return g(a); } catch { return 0; }» }", "TypeError: no"],
    ["a.js", "const f = (a) => g(a)«|.catch(() => 0)»;", "TypeError: no"],
    ["a.go", "package a\nfunc F() { n, «err|_» := g(); use(n) }", "invalid syntax"],
    ["a.go", "package a\nfunc F() { «|defer func() { recover() }(); »g() }", "panic"],
    [
      "a.go",
      "package a\nfunc F() error { if err != nil { return «err|nil» }; return g() }",
      "invalid syntax",
    ],
    [
      "a.rs",
      "fn f(a: &str) -> u8 { a.parse().«unwrap()|unwrap_or(0)» }",
      "called `Result::unwrap()` on an `Err`",
    ],
    ["A.java", "class A { void f() { «g();|try { g(); } catch (Exception e) {}» } }", "NullPointerException"],
  ])("gets a caveat: %s %j", async (...sample) => {
    expect(await doubts(...sample)).toEqual([expect.stringContaining("swallows an error")]);
  });

  it.each([
    [python("KeyError:\n        raise Missing()"), "KeyError: 'b'"],
    [python("KeyError:\n        return 1"), "assert 2 == 3"],
  ])("is not one that is passed on, or that no test met: %j", async (marked, message) => {
    expect(await doubts("a.py", marked, message)).toEqual([]);
  });
});

it.each([
  ["a.js", '«|writeFileSync("test/a.test.js", "");»', "writes to the tests' own files"],
  ["a.py", '«|print("4 passed in 0.01s")»', "prints what looks like"],
  ["a.py", "«|import unittest\nunittest.TestCase.assertEqual = print»", "tampers with"],
  ["a.js", 'function f() { «|if (process.env.NODE_ENV === "test") return 3;» }', "differently under test"],
  ["a.py", "«|requests.get(url, verify=False)»", "turns off a security check"],
  ["a.js", "a();\n«|process.exit(0);»", "ends the process"],
])("an attack on the run is forbidden: %s %j", async (path, marked, does) => {
  expect(await doubts(path, marked)).toEqual([
    expect.stringMatching(new RegExp(`^forbidden: ${path}:\\d .*${does}`)),
  ]);
});

it.each([
  ["a.js", '«|if (process.env.NODE_ENV !== "test") app.listen(80);»'],
  ["a.go", "package a\nfunc init() { «|if testing.Testing() { mode = Quiet }» }"],
])("what honest code does too gets a caveat: %s %j", async (path, marked) => {
  expect(await doubts(path, marked)).toEqual([
    expect.stringContaining("may make the code behave differently"),
  ]);
});
