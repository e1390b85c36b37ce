import { describe, expect, it } from "vitest";
import { commandStep, failedJob, fixture, idsOf, jobLog, read } from "./helpers.ts";

const TOOLS = [
  {
    logs: ["node-spec", "node-tap"],
    failing: [
      "cart > total > adds prices",
      "cart > works",
      "checkout > charges once",
      "retries after ETIMEDOUT # 2",
    ],
    tests: { run: 8, skipped: 3 },
    first: { message: "strictly equal", location: { path: "test/cart.test.js", line: 6 } },
    passed: ["basket > works", "cart > total > is a number", "checkout > sends mail"],
    skipped: ["cart > applies coupons", "gift wrap", "refunds"],
  },
  {
    logs: ["jest-verbose"],
    quietLog: "jest",
    failing: ["cart › total › adds prices", "cart › works", "retries after ETIMEDOUT"].map(
      (name) => `cart.test.js › ${name}`,
    ),
    tests: { run: 6, skipped: 2 },
    first: { message: "toBe(expected)", location: { path: "cart.test.js", line: 4 } },
    passed: ["cart.test.js › basket › works", "tax.test.js › works"],
    skipped: ["cart.test.js › cart › applies coupons", "cart.test.js › cart › gift wrap"],
  },
  {
    logs: ["vitest-verbose"],
    quietLog: "vitest",
    failing: ["cart > total > adds prices", "cart > works", "retries after ETIMEDOUT"].map(
      (name) => `cart.test.js > ${name}`,
    ),
    tests: { run: 6, skipped: 2 },
    first: { message: "expected 3 to be 2", location: { path: "cart.test.js", line: 4 } },
    passed: ["cart.test.js > basket > works", "tax.test.js > works"],
    skipped: ["cart.test.js > cart > applies coupons", "cart.test.js > cart > gift wrap"],
  },
  {
    logs: ["pytest-verbose", "pytest-xdist"],
    quietLog: "pytest",
    failing: [
      "TestTotal::test_adds_prices",
      "test_charges",
      "test_loads[a - b]",
      "test_retries_after_timeout",
    ].map((name) => `tests/test_cart.py::${name}`),
    tests: { run: 5, skipped: 2 },
    first: { message: "assert 3 == 2", location: { path: "tests/test_cart.py", line: 9 } },
    passed: ["tests/test_cart.py::test_loads[{}]"],
    skipped: ["tests/test_cart.py::test_coupons", "tests/test_cart.py::test_gift_wrap"],
  },
];

describe.each(TOOLS)("$logs", ({ logs, quietLog, failing, tests, first, passed, skipped }) => {
  const all = quietLog ? [...logs, quietLog] : logs;

  it.each(all)("names, places and counts the failures in %s", async (name) => {
    const reading = await read(fixture(name));
    const failedTests = reading.failures.filter(({ test }) => test !== null);
    expect(failedTests.map(({ test }) => test)).toEqual(failing);
    expect(failedTests[0]).toMatchObject({
      location: first.location,
      message: expect.stringContaining(first.message),
    });
    expect(reading).toMatchObject({ kind: "code", tests, excerpt: expect.stringContaining(first.message) });
  });

  it("gives one fingerprint whatever the reporter, the checkout and the line numbers", async () => {
    const variants = all
      .map(fixture)
      .flatMap((log) => [
        log,
        failedJob(log),
        log.replaceAll("/home/runner/work/shop/shop", "/tmp/copy-Xk29aq/tree"),
        log.replace(/(cart\.test\.js|\.py):(\d+)/g, "$1:1$2"),
      ]);
    const fingerprints = await Promise.all(variants.map(async (log) => (await read(log)).fingerprint));
    expect([...new Set(fingerprints)]).toEqual([expect.any(String)]);
  });

  it.each(logs)("tells how the watched tests ended in %s", async (name) => {
    const { watched } = await read(fixture(name), { watch: [...failing, ...passed, ...skipped, "works"] });
    expect(watched.filter(({ test, outcome }) => test !== "works" || outcome !== "vanished")).toEqual([
      ...failing.map((test) => ({ test, outcome: "failed" })),
      ...passed.map((test) => ({ test, outcome: "passed" })),
      ...skipped.map((test) => ({ test, outcome: "skipped" })),
    ]);
  });
});

it.each([
  ["jest", "tax.test.js › works"],
  ["vitest", "tax.test.js > works"],
  ["pytest", "tests/test_cart.py::test_loads[{}]"],
])("does not guess that a test passed when %s leaves it unnamed", async (name, test) => {
  expect((await read(fixture(name), { watch: [test] })).watched).toEqual([]);
});

it.each(["node-spec", "node-tap", "jest", "vitest", "pytest-collection"])(
  "tells two reasons for a file not loading apart in %s",
  async (name) => {
    const before = (await read(fixture(name))).failures.filter(({ test }) => test === null);
    expect(before).toEqual([expect.objectContaining({ message: expect.stringContaining("missing") })]);
    expect(await idsOf(fixture(name).replaceAll("missing", "absent"))).not.toContain(before[0]?.id);
  },
);

it("adds up the summaries of several runs", async () => {
  const reading = await read(fixture("node-spec") + fixture("node-spec") + fixture("pytest"));
  expect(reading.tests).toEqual({ run: 21, skipped: 8 });
  expect(reading.failures).toHaveLength(9);
});

it("names the failures of a node:test run that was killed, and gives no count", async () => {
  const reading = await read(fixture("node-spec").split("ℹ tests")[0] ?? "");
  expect(reading.failures.map(({ test }) => test)).toContain("cart > total > adds prices");
  expect(reading.failures.map(({ test }) => test)).not.toContain("cart");
  expect(reading.tests).toBeNull();
});

it("finds pytest's failures in its tracebacks when there is no short summary", async () => {
  expect(await idsOf(fixture("pytest").replace(/^(?:FAILED|ERROR) .*/gm, ""))).toEqual(
    await idsOf(fixture("pytest")),
  );
});

it("does not let a passing namesake vouch for a skipped test", async () => {
  const { watched } = await read("﹣ works (0.1234ms) # SKIP\n✔ works (0.2345ms)\n", { watch: ["works"] });
  expect(watched).toEqual([{ test: "works", outcome: "skipped" }]);
});

interface Tool {
  /** A real red run. Beside it lie `-moved`, a second run with lines added above, and `-green`. */
  log: string;
  /** The same run with another reporter, option or version. */
  variants?: string[];
  ids: string[];
  first: { message: string; path: string; line: number | null };
  tests?: { run: number; skipped: number };
  /** Whether the green run names each test that failed as passed. */
  namesPasses?: true;
  skipped?: string;
}

const UNITTEST: Omit<Tool, "log"> = {
  ids: [
    "setUpClass (tests.test_cart.TillTest)",
    "test_adds_prices (tests.test_cart.CartTest)",
    "test_documented (tests.test_cart.CartTest)",
    "test_sizes (tests.test_cart.CartTest) (size=2)",
    "test_sizes (tests.test_cart.CartTest) (size=3)",
    "tests.test_tax: ModuleNotFoundError: No module named 'missing'",
  ].map((name) => `unittest ${name}`),
  first: { message: "OSError: no till", path: "tests/test_cart.py", line: 35 },
  tests: { run: 5, skipped: 2 },
  namesPasses: true,
  skipped: "test_gift_wrap (tests.test_cart.CartTest)",
};

const MORE_TOOLS: Tool[] = [
  {
    log: "javascript/mocha",
    variants: ["dot"],
    ids: [
      "mocha cart retries after ETIMEDOUT: twice",
      "mocha cart total adds prices",
      'mocha checkout "before all" hook for "charges once"',
      "mocha stands alone",
    ],
    first: { message: "connect ETIMEDOUT", path: "test/cart.js", line: 9 },
    tests: { run: 6, skipped: 1 },
    namesPasses: true,
    skipped: "… applies coupons",
  },
  {
    log: "javascript/tape",
    ids: ["tap adds prices", "tap adds tax"],
    first: { message: "strictly equal", path: "test/cart.js", line: 3 },
    tests: { run: 3, skipped: 1 },
    namesPasses: true,
    skipped: "applies coupons",
  },
  {
    log: "javascript/node-tap",
    ids: ["tap test/cart.js > cart > adds prices", "tap test/cart.js > cart > adds tax"],
    first: { message: "should be equal", path: "test/cart.js", line: 3 },
    tests: { run: 3, skipped: 1 },
    namesPasses: true,
    skipped: "test/cart.js > cart > applies coupons",
  },
  {
    log: "javascript/bats",
    variants: ["timed"],
    ids: ["tap adds prices", "tap retries after a timeout"],
    first: { message: "[ 3 -eq 2 ]", path: "test/cart.bats", line: 3 },
    tests: { run: 3, skipped: 1 },
    namesPasses: true,
    skipped: "applies coupons",
  },
  {
    log: "javascript/playwright",
    variants: ["dot", "github"],
    ids: [
      "playwright [api] › tests/cart.spec.js › cart › adds prices",
      "playwright [api] › tests/cart.spec.js › pays",
    ],
    first: { message: "toBe(expected)", path: "tests/cart.spec.js", line: 4 },
    tests: { run: 4, skipped: 1 },
    namesPasses: true,
    skipped: "[api] › tests/cart.spec.js › cart › applies coupons",
  },
  {
    log: "javascript/tsc",
    variants: ["pretty"],
    ids: [
      "tsc src/cart.ts TS2304: Cannot find name 'fee'.",
      "tsc src/cart.ts TS2304: Cannot find name 'rate'.",
      "tsc src/cart.ts TS2322: Type 'string' is not assignable to type 'number'.",
      "tsc src/cart.ts TS2322: Type 'string' is not assignable to type 'number'. #2",
    ],
    first: { message: "'fee'", path: "src/cart.ts", line: 2 },
  },
  {
    log: "javascript/eslint",
    ids: [
      "eslint src/cart.js eqeqeq: Expected '===' and instead saw '=='",
      "eslint src/cart.js no-undef: 'fee' is not defined",
      "eslint src/cart.js no-undef: 'rate' is not defined",
      "eslint src/till.js error: Parsing error: Unexpected token =",
    ],
    first: { message: "eqeqeq", path: "src/cart.js", line: 2 },
  },
  {
    log: "javascript/biome",
    variants: ["plain", "github"],
    ids: [
      "biome src/cart.js lint/suspicious/noDebugger: This is an unexpected use of the debugger statement.",
      "biome src/cart.js lint/suspicious/noDoubleEquals: Using == may be unsafe if you are relying on type coercion.",
      "biome src/till.js format",
    ],
    first: { message: "debugger", path: "src/cart.js", line: 2 },
  },
  {
    log: "javascript/prettier",
    ids: [
      "prettier src/cart.js format",
      "prettier src/my till.css format",
      "prettier src/tax.js SyntaxError: Unexpected token",
    ],
    first: { message: "src/cart.js", path: "src/cart.js", line: null },
  },
  { log: "python/unittest", variants: ["3.8", "quiet"], ...UNITTEST },
  { log: "python/django", ...UNITTEST },
  {
    log: "python/nose",
    ids: ["unittest tests.test_cart.test_adds_prices"],
    first: { message: "wrong total", path: "tests/test_cart.py", line: 2 },
    tests: { run: 2, skipped: 0 },
    namesPasses: true,
  },
  {
    log: "python/mypy",
    variants: ["pretty"],
    ids: [
      'mypy shop/cart.py assignment: Incompatible types in assignment (expression has type "str", variable has type "int")',
      'mypy shop/cart.py name-defined: Name "fee" is not defined',
      'mypy shop/cart.py name-defined: Name "rate" is not defined',
      'mypy shop/cart.py no-redef: Name "tax" already defined on line',
    ],
    first: { message: "Incompatible types", path: "shop/cart.py", line: 1 },
  },
  {
    log: "python/ruff",
    variants: ["concise", "github"],
    ids: [
      "ruff shop/cart.py F401: `os` imported but unused",
      "ruff shop/cart.py F401: `sys` imported but unused",
      "ruff shop/cart.py F821: Undefined name `rate`",
    ],
    first: { message: "`os`", path: "shop/cart.py", line: 1 },
  },
  {
    log: "python/ruff-format",
    variants: ["concise", "diff"],
    ids: ["ruff shop/cart.py format", "ruff shop/till.py format"],
    first: { message: "shop/cart.py", path: "shop/cart.py", line: null },
  },
  {
    log: "python/flake8",
    ids: [
      "flake8 shop/cart.py F401: 'os' imported but unused",
      "flake8 shop/cart.py F401: 'sys' imported but unused",
      "flake8 shop/cart.py F821: undefined name 'rate'",
    ],
    first: { message: "'os'", path: "shop/cart.py", line: 1 },
  },
  {
    log: "python/pylint",
    ids: [
      "pylint shop/cart.py undefined-variable: Undefined variable 'rate'",
      "pylint shop/cart.py unused-import: Unused import os",
      "pylint shop/cart.py unused-import: Unused import sys",
    ],
    first: { message: "'rate'", path: "shop/cart.py", line: 4 },
  },
  {
    log: "python/black",
    ids: ["black shop/cart.py format", "black shop/till.py format"],
    first: { message: "shop/cart.py", path: "shop/cart.py", line: null },
  },
  {
    log: "ruby/rspec",
    variants: ["progress"],
    ids: [
      "rspec Cart #total adds prices",
      "rspec Cart #total is expected to eq 4",
      "rspec Cart retries after a timeout",
    ],
    first: { message: "got: 3", path: "spec/cart_spec.rb", line: 4 },
    tests: { run: 5, skipped: 1 },
    skipped: "Cart applies coupons",
  },
  {
    log: "ruby/minitest",
    variants: ["quiet"],
    ids: ["minitest CartTest#test_adds_prices", "minitest CartTest#test_retries", "minitest Till#opens"],
    first: { message: "Actual: 3", path: "test/cart_test.rb", line: 4 },
    tests: { run: 4, skipped: 1 },
    namesPasses: true,
    skipped: "CartTest#test_coupons",
  },
];

describe.each(MORE_TOOLS)(
  "$log",
  ({ log, variants = [], ids, first, tests = null, namesPasses, skipped }) => {
    const { message, ...location } = first;

    it.each([log, ...variants.map((variant) => `${log}-${variant}`)])(
      "names, places and counts the failures in %s",
      async (name) => {
        for (const text of [fixture(name), failedJob(fixture(name))]) {
          const reading = await read(text);
          expect(reading.failures.map(({ id }) => id)).toEqual(ids);
          expect(reading.failures[0]).toMatchObject({ message: expect.stringContaining(message), location });
          expect(reading).toMatchObject({ kind: "code", tests, excerpt: expect.stringContaining(message) });
        }
      },
    );

    it("finds the same failures in a second run whose lines have moved", async () => {
      expect(await idsOf(fixture(`${log}-moved`))).toEqual(ids);
    });

    it("finds no failure in a green run, and tells how the tests ended", async () => {
      const { failures } = await read(fixture(log));
      const failed = [...new Set(failures.flatMap(({ test }) => test ?? []))];
      const watch = skipped ? [...failed, skipped] : failed;
      const green = await read(jobLog(commandStep("./check", fixture(`${log}-green`))), { watch });
      expect(green.failures).toEqual([]);
      expect(green.tests?.skipped).toBe(tests?.skipped);
      expect(green.watched).toEqual([
        ...(namesPasses ? failed.map((test) => ({ test, outcome: "passed" })) : []),
        ...(skipped ? [{ test: skipped, outcome: "skipped" }] : []),
      ]);
    });
  },
);

it("reads every tool when one step runs them all", async () => {
  const found = await idsOf(MORE_TOOLS.map(({ log }) => fixture(log)).join("\n"));
  expect(found).toEqual([...new Set(MORE_TOOLS.flatMap(({ ids }) => ids))].sort());
});
