import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { inRotation } from "../../bench/repair/order.ts";
import { mean, pairedDifference, proportion } from "../../bench/repair/statistics.ts";
import { command } from "./repair-command.ts";

const folder = mkdtempSync(join(tmpdir(), "lateral-harness-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  [["--arms", "best"], "There is no 'best'. Choose from experiments, plain"],
  [["--arms", "plain"], "The arm 'plain' needs a model. Set OPENAI_BASE_URL"],
  [["--report-only"], "holds no results"],
  [["--chart", join(folder, "absent", "chart.svg")], "There is no folder"],
])("%j is a usage error", (args, message) => {
  const { status, stderr } = command("--results", join(folder, "none.jsonl"), ...args);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test("the order takes each kind before any repeats, and spreads the languages", () => {
  const cases = ["go", "rust"].flatMap((language) =>
    ["a", "b"].map((kind) => ({ name: `${language}-${kind}`, language, kind })),
  );
  expect(inRotation(cases).map(({ name }) => name)).toEqual(["go-a", "rust-b", "go-b", "rust-a"]);
});

describe("intervals", () => {
  const times = (count, value) => Array.from({ length: count }, () => value);
  const near = (value, low, high) => ({
    value: expect.closeTo(value, 3),
    low: expect.closeTo(low, 3),
    high: expect.closeTo(high, 3),
  });

  test("a share has Wilson's interval", () => {
    expect(proportion([...times(81, true), ...times(182, false)])).toEqual(near(0.308, 0.2553, 0.3662));
    expect(proportion(times(20, false))).toEqual(near(0, 0, 0.1611));
  });

  test("arms that agree on a few cases are not shown to be equal", () => {
    expect(pairedDifference(times(5, [false, false]))).toEqual(near(0, -0.4345, 0.4345));
    expect(pairedDifference(times(20, [true, false])).low).toBeGreaterThan(0.7);
  });

  test("a mean has Student's interval", () => {
    expect(mean([1, 3])).toEqual(near(2, 2 - 12.706, 2 + 12.706));
    expect(mean([1, 2, 3, 4, 5])).toEqual(near(3, 1.0368, 4.9632));
    expect(mean([...times(12, 0), ...times(12, 2)])).toEqual(near(1, 0.5687, 1.4313));
  });
});
