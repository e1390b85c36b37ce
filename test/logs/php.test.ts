import { describe, expect, it } from "vitest";
import { idsOfLines } from "./helpers.ts";
import { describeRuns } from "./recorded-runs.ts";

const first: [string, string, number] = ["3 is identical to 2", "tests/CartTest.php", 5];
const tests = { run: 6, skipped: 1 };

describeRuns({
  logs: ["php/phpunit"],
  also: ["moved", "green"],
  ids: [
    "testAddsPrices",
    "testCharges",
    'testIsLow with data set "luxury"',
    "testIsLow with data set #1",
  ].map((test) => `phpunit Shop\\CartTest::${test}`),
  first,
  tests,
});
describeRuns({
  logs: ["php/testdox"],
  ids: ["Adds prices", "Charges", 'Is low with data set "luxury"', "Is low with data set #1"].map(
    (test) => `phpunit Shop\\Cart::${test}`,
  ),
  first,
  tests,
});

describe("samples written from the format of later versions", () => {
  it("leaves out data, and tests that only triggered a deprecation", async () => {
    const found = await idsOfLines(
      "There were 2 failures:",
      "1) CartTest::testIsLow#1 with data (19)",
      "2) CartTest::testIsLow@luxury goods with data (25)",
      "1 test triggered 1 deprecation:",
      "1) CartTest::testOld",
      "Tests: 3, Assertions: 3, Failures: 2, Deprecations: 1.",
    );
    expect(found).toEqual(["phpunit CartTest::testIsLow#1", "phpunit CartTest::testIsLow@luxury goods"]);
  });
});
