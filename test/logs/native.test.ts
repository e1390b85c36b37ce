import { describe, expect, it } from "vitest";
import { idsOfLines, kindOfLines } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

const twice = (id: string): string[] => [id, `${id} #2`];
const GTESTS = ["gtest Cart.AddsPrices", "gtest Rates/Tax.IsLow/1"];
const CTESTS = ["ctest cart", "ctest slow"];

describeRuns({
  logs: ["native/gcc"],
  also: ["moved", "green"],
  ids: [
    ...twice("cc src/cart.c return-type: control reaches end of non-void function"),
    "cc src/cart.c unused-variable: unused variable 'spare'",
    ...twice("cc src/cart.c: 'price' undeclared (first use in this function)"),
  ],
});
describeRuns({
  logs: ["native/clang"],
  also: ["moved", "green"],
  ids: twice("cc src/cart.c: use of undeclared identifier 'price'"),
  first: ["undeclared identifier", "src/cart.c", 2],
});
describeRuns({
  logs: ["native/ld", "native/gold"],
  also: ["moved"],
  ids: ["ld undefined symbol tax()", "ld undefined symbol total(int)"],
});
describeRuns({
  logs: ["native/gtest"],
  also: ["moved", "green"],
  ids: GTESTS,
  first: ["Expected equality", "test/cart_test.cpp", 3],
  tests: { run: 5, skipped: 2 },
  outcomes: { "Rates/Tax.IsLow/1": "passed", "Cart.Coupons": "skipped" },
});
describeRuns({ logs: ["native/gtest-crash"], ids: ["gtest Crash.Aborts"] });
describeRuns({
  logs: ["native/ctest"],
  also: ["moved", "green"],
  ids: CTESTS,
  tests: { run: 3, skipped: 1 },
  outcomes: { cart: "passed", later: "skipped" },
});
describeRuns({ logs: ["native/ctest-output"], ids: [...CTESTS, ...GTESTS], tests: { run: 3, skipped: 1 } });

describe("samples written from the tools' formats", () => {
  it("reads lld and Apple's linker", async () => {
    const found = await idsOfLines(
      "ld.lld: error: undefined symbol: tax()",
      '  "_total", referenced from:',
      "/usr/bin/ld: cannot find -lshop: No such file or directory",
    );
    expect(found).toEqual([
      "ld missing library -lshop",
      "ld undefined symbol _total",
      "ld undefined symbol tax()",
    ]);
  });

  it("names a test once when CTest and GoogleTest both report it", async () => {
    const found = await idsOfLines(
      "1/1 Test #1: Cart.Adds ........***Failed    0.01 sec",
      "[ RUN      ] Cart.Adds",
      "[  FAILED  ] Cart.Adds (0 ms)",
    );
    expect(found).toEqual(["gtest Cart.Adds"]);
  });

  it("does not blame the test that was running when the runner was lost", async () => {
    expect(
      await kindOfLines("[ RUN      ] Cart.Adds", "##[error]The runner has received a shutdown signal."),
    ).toBe("transient");
  });
});
