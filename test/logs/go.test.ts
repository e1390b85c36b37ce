import { describe, expect, it } from "vitest";
import { failedJob, fixture, greenJob, idsOfLines, kindOfLines, read } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

const FAILING = ["cart TestTotal/adds_prices", "cart TestWorks", "tax TestRate"];
const ids = FAILING.map((test) => `go-test example.com/shop/${test}`);
const first: [string, string, number] = ["total = 3, want 2", "cart_test.go", 9];
const tests = { run: 6, skipped: 1 };
const outcomes = {
  "example.com/shop/cart TestTotal/adds_prices": "passed",
  "example.com/shop/cart TestCoupons": "skipped",
} as const;

describeRuns({ logs: ["go/test"], also: ["moved", "green"], ids, first });
describeRuns({ logs: ["go/test-verbose"], also: ["green"], ids, first, tests, outcomes });
describeRuns({ logs: ["go/test-json"], also: ["green"], ids, first, tests, outcomes });
describeRuns({
  logs: ["go/gotestsum", "go/gotestsum-testname"],
  also: ["green"],
  ids: FAILING.map((test) => `go-test ${test}`),
  first,
  tests,
});
describeRuns({
  logs: ["go/crashes"],
  also: ["moved"],
  ids: ["exit exit/exit_test.go: panic: worker lost", "race TestCounter", "slow TestHangs"].map(
    (id) => `go-test example.com/shop/${id}`,
  ),
  first: ["worker lost", "exit/exit_test.go", 5],
});
describeRuns({
  logs: ["go/build", "go/test-build", "go/test-build-json"],
  also: ["moved", "green"],
  ids: [
    '"os" imported and not used',
    'cannot use "none" (untyped string constant) as int value in return statement',
    "undefined: price",
  ].map((message) => `go cart/cart.go: ${message}`),
  first: ["imported and not used", "cart/cart.go", 3],
});
describeRuns({
  logs: ["go/vet"],
  also: ["moved"],
  ids: ['go cart/cart.go: fmt.Printf format %d has arg "one" of wrong type string'],
});
describeRuns({ logs: ["go/vet-types"], ids: ["go cart/cart.go: undefined: price"] });
describeRuns({
  logs: ["go/golangci"],
  also: ["moved", "green"],
  ids: [
    "errcheck: Error return value of `os.Remove` is not checked",
    'govet: printf: fmt.Printf format %d has arg "one" of wrong type string',
    "unused: func unused is unused",
  ].map((id) => `golangci-lint cart/cart.go ${id}`),
});

it("keeps a test's namesake in another package apart", async () => {
  const watch = ["example.com/shop/cart TestWorks", "example.com/shop/tax TestWorks"];
  const { watched } = await read(failedJob(fixture("go/test-verbose-red")), { watch });
  expect(watched.map(({ outcome }) => outcome)).toEqual(["failed", "passed"]);
});

describe("samples written from the tools' formats", () => {
  it("leaves out a test that passed when gotestsum ran it again", async () => {
    const found = await idsOfLines(
      "=== Failed",
      "=== FAIL: cart TestFlaky (0.01s)",
      "=== FAIL: cart TestBroken (0.01s)",
      "=== FAIL: cart TestBroken (re-run 1) (0.01s)",
      "DONE 2 runs, 5 tests, 3 failures in 1.2s",
    );
    expect(found).toEqual(["go-test cart TestBroken"]);
  });

  it("takes the message from Testify's table", async () => {
    const log = [
      "--- FAIL: TestA (0.00s)",
      "    a_test.go:9:",
      "        \tError Trace:\ta_test.go:9",
      "        \tError:      \tShould be true",
      "FAIL\tshop\t0.1s",
    ];
    expect((await read(log.join("\n"))).failures).toMatchObject([
      { test: "shop TestA", message: "Should be true" },
    ]);
  });

  it("ignores a panic or a log line of a package that passed", async () => {
    const log = greenJob("panic: recovered by the test\nmain.go:12: started\nok  \tshop\t0.1s");
    expect((await read(log)).failures).toEqual([]);
  });

  it("tells a failed download from a name that sounds like one", async () => {
    expect(
      await kindOfLines(
        'a.go:4:2: x.example/y@v1.0.0: Get "https://packages.example/y.zip": dial tcp: i/o timeout',
      ),
    ).toBe("transient");
    expect(await kindOfLines("a.go:4:2: undefined: TooManyRequests")).toBe("code");
  });
});
