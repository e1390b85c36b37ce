import { runInNewContext } from "node:vm";
import { moneyWith, SAMPLE_PUSHES, type SamplePush } from "../../examples/demo/sample.ts";
import { memoize } from "../../src/core/memo.ts";
import type { Run } from "../stand-in/index.ts";
import type { ScriptedJob } from "../stand-in/state/world.ts";

export type PullKind = "stuck" | "green" | "progressing" | "transient";

/** The expression that a stuck pull request ends on, and one that passes. */
export const FAULT = "Math.trunc(Number(price) * 100 + Number.EPSILON)";
export const FIX = "Math.round(Number(price) * 100)";

const CART_TEST = "test/cart.test.js";
const LONG_TEST = "test/long.test.js";
const DRAFT_TEST = "test/draft.test.js";

function testFile(name: string, body: string): string {
  return `import assert from "node:assert/strict";
import { test } from "node:test";
import { toCents } from "../src/money.js";

test("${name}", () => {
  ${body};
});
`;
}

const [first, ...later] = SAMPLE_PUSHES;
// The default branch's parser fails this test, so that taking the change back is no way out.
const long = { [LONG_TEST]: testFile("reads long prices", 'assert.equal(toCents("1.250"), 125)') };
const sound = { ...first, files: { ...first.files, "src/money.js": moneyWith(`  return ${FIX};`) } };

/** Pull requests of one kind have the same trees, so git is asked for each diff once. */
export const PUSHES: Record<PullKind, SamplePush[]> = {
  stuck: [{ ...first, files: { ...first.files, ...long } }, ...later],
  green: [sound],
  transient: [sound],
  progressing: ["coupons", "refunds", "vouchers"].map((topic) => ({
    message: `Work on ${topic}`,
    files: { [DRAFT_TEST]: testFile(`handles ${topic}`, "assert.equal(null, 0)") },
  })),
};

const parserIn = memoize(
  async (source: string): Promise<(price: string) => number> =>
    runInNewContext(`${source.replaceAll("export ", "")}; toCents`),
);

/** What `node --test` would say about the commit that a run checks out, without a process. */
export async function runTests(run: Run): Promise<ScriptedJob> {
  if (run.headBranch.startsWith("transient") && run.attempt === 1) {
    return failed(["curl: (6) Could not resolve host: packages.example"], 6);
  }
  const read = (path: string) => run.repository.git.text(String(run.inputs.sha ?? run.sha), path);
  const toCents = await parserIn(read("src/money.js") ?? "");
  const tests = [
    { path: CART_TEST, actual: toCents("19.99"), expected: 1999 },
    { path: LONG_TEST, actual: toCents("1.250"), expected: 125 },
    { path: DRAFT_TEST, actual: null, expected: 0 },
  ].flatMap((test) => {
    const name = [...(read(test.path) ?? "").matchAll(/^test\("(.+?)"/gm)].at(-1)?.[1];
    return name ? [{ ...test, name, passes: test.actual === test.expected }] : [];
  });
  const red = tests.filter(({ passes }) => !passes);
  const counts = { tests: tests.length, suites: 0, pass: tests.length - red.length, fail: red.length };
  const summary = [
    ...tests.map(({ name, passes }) => `${passes ? "✔" : "✖"} ${name} (1.2ms)`),
    ...Object.entries({ ...counts, cancelled: 0, skipped: 0, todo: 0, duration_ms: 60.5 }).map(
      ([name, count]) => `ℹ ${name} ${count}`,
    ),
  ];
  if (red.length === 0) return { conclusion: "success", output: step(summary) };
  const { name: repo } = run.repository;
  const details = red.flatMap(({ path, name, actual, expected }) => [
    "",
    `test at ${path}:5:1`,
    `✖ ${name} (1.2ms)`,
    "  AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:",
    "  ",
    `  ${actual} !== ${expected}`,
    "  ",
    `      at TestContext.<anonymous> (file:///home/runner/work/${repo}/${repo}/${path}:6:10)`,
  ]);
  return failed([...summary, "", "✖ failing tests:", ...details], 1);
}

function step(lines: string[]): string {
  return ["::group::Run node --test", "node --test", "::endgroup::", ...lines].join("\n");
}

function failed(lines: string[], exitCode: number): ScriptedJob {
  const output = step([...lines, `::error::Process completed with exit code ${exitCode}.`]);
  return { conclusion: "failure", output };
}
