import { describe, expect, it } from "vitest";
import { failedJob, fixture, idsOf, read } from "./helpers.ts";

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
    expect(watched).toEqual([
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
