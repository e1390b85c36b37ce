import { describe, expect, it } from "vitest";
import { failedJob, fixture, greenJob, idsOfLines, read } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

const tests = { run: 7, skipped: 1 };

describeRuns({
  logs: ["rust/test", "rust/test-nocapture"],
  also: ["moved", "green"],
  ids: ["checkout charges", "shop src/lib.rs - total", "shop tests::adds_prices", "shop tests::rejects"].map(
    (test) => `cargo-test ${test}`,
  ),
  tests,
  outcomes: {
    "shop src/lib.rs - total": "passed",
    "shop tests::rejects": "passed",
    "shop tests::coupons": "skipped",
  },
});
describeRuns({
  logs: ["rust/test-quiet"],
  ids: ["charges", "src/lib.rs - total", "tests::adds_prices", "tests::rejects"].map(
    (test) => `cargo-test ${test}`,
  ),
  tests,
});
describeRuns({ logs: ["rust/test-abort"], ids: ["cargo-test checkout recurses"] });
describeRuns({
  logs: ["rust/nextest"],
  also: ["moved", "green"],
  ids: ["shop tests::adds_prices", "shop tests::rejects", "shop::checkout charges"].map(
    (test) => `nextest ${test}`,
  ),
  first: ["left == right", "src/lib.rs", 12],
  tests: { run: 5, skipped: 1 },
  outcomes: { "shop::checkout charges": "passed" },
});
const MISMATCHES = ["expected `bool`, found integer", "expected `u32`, found `&str`"].map(
  (label) => `rustc src/lib.rs E0308: mismatched types: ${label}`,
);
const UNKNOWN_VALUE = "rustc src/lib.rs E0425: cannot find value `price` in this scope";
describeRuns({
  logs: ["rust/build"],
  also: ["moved", "green"],
  ids: [...MISMATCHES, UNKNOWN_VALUE],
  first: ["mismatched types", "src/lib.rs", 4],
});
describeRuns({
  logs: ["rust/build-short"],
  ids: [...MISMATCHES, `${UNKNOWN_VALUE}: not found in this scope`],
});
describeRuns({
  logs: ["rust/clippy"],
  also: ["moved", "green"],
  ids: ["", " #2"].map(
    (nth) => `rustc src/lib.rs clippy::needless_return: unneeded \`return\` statement${nth}`,
  ),
});
describeRuns({ logs: ["rust/fmt"], also: ["moved"], ids: ["rustfmt src/lib.rs"] });

it("gives a test the message and place of its panic", async () => {
  const { failures } = await read(failedJob(fixture("rust/test-red")));
  expect(failures[2]).toMatchObject({
    message: "assertion `left == right` failed",
    location: { path: "src/lib.rs", line: 12 },
  });
});

describe("samples written from the tools' formats", () => {
  const running = (name: string): string =>
    `     Running tests/${name}.rs (target/debug/deps/${name}-0123456789abcdef)`;
  const result = "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out";

  it("finds a test's binary when standard error overtakes standard output", async () => {
    const run = ["running 1 test", "test works ... FAILED"];
    expect(await idsOfLines(running("a"), ...run, running("b"), result, ...run, result)).toEqual([
      "cargo-test a works",
      "cargo-test b works",
    ]);
  });

  it("counts two failing doc tests of one item as two", async () => {
    const found = await idsOfLines(
      "running 2 tests",
      "test a.rs - f (line 2) ... FAILED",
      "test a.rs - f (line 9) ... FAILED",
      result,
    );
    expect(found).toEqual(["cargo-test a.rs - f", "cargo-test a.rs - f #2"]);
  });

  it("reads an older nextest once, without the tests that passed on a retry", async () => {
    const found = await idsOfLines(
      "    Starting 2 tests across 1 binary",
      "  TRY 1 FAIL [   0.010s] shop flaky",
      "running 1 test",
      "test flaky ... FAILED",
      result,
      "  TRY 2 PASS [   0.010s] shop flaky",
      "     SIGSEGV [   0.010s] shop crashes",
      "     Summary [   0.030s] 2 tests run: 1 passed (1 flaky), 1 failed, 0 skipped",
    );
    expect(found).toEqual(["nextest shop crashes"]);
  });

  it("leaves another language's look-alike error alone", async () => {
    expect(
      (await read(greenJob("error: unknown name\n --> cart.py:1:1"))).failures.filter(({ id }) =>
        id.startsWith("rustc"),
      ),
    ).toEqual([]);
  });
});
