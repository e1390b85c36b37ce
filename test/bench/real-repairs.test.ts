import { describe, expect, test } from "vitest";
import { CASES } from "../../bench/real/cases/index.ts";
import { HIDDEN_TESTS } from "../../bench/real/hidden/index.ts";
import { changedLines, missingFrom } from "../../bench/real/repairs/briefings.ts";
import { inputOf, pack, repeatedChars } from "../../bench/real/repairs/prefix.ts";
import type { Judged, Run } from "../../bench/real/repairs/results.ts";
import { POOLED, type Row, rowsOf, withDerived } from "../../bench/real/repairs/rows.ts";

const SHARED = "s".repeat(5000);

test("every case that needs a repair has a hidden test", () => {
  const repairs = CASES.filter(({ kind }) => kind === "regression" || kind === "new-tests");
  expect(Object.keys(HIDDEN_TESTS).sort()).toEqual(repairs.map(({ name }) => name).sort());
});

describe("the repeated prefix", () => {
  test("is the longest shared with any earlier request", () => {
    expect(repeatedChars([`${SHARED}abc`, `${SHARED}x`, `${SHARED}abcd`])).toBe(5000 + 5003);
  });

  test("counts from 4,096 characters", () => {
    expect(repeatedChars([SHARED, SHARED.slice(0, 4095)])).toBe(0);
    expect(repeatedChars([SHARED, SHARED.slice(0, 4096)])).toBe(4096);
  });

  test("starts with the tools", () => {
    expect(inputOf('{"messages":[{"m":1},{"m":2}],"model":"x","tools":[{"t":1}]}')).toBe(
      '{"t":1}{"m":1}{"m":2}',
    );
  });
});

describe("the rows", () => {
  const byFit = ["contrarian", "researcher", "architect", "hacker", "simplifier"];
  const right: Judged = { title: "", patch: "right", passesOriginal: true, hiddenFailure: null };
  const wrong: Judged = { ...right, patch: "wrong", hiddenFailure: "failed" };
  const run = (arm: string, suggestions: Judged[] = [], seconds = 10): Run => ({
    type: "run",
    case: "one",
    arm,
    model: "model",
    attempts: [{ persona: arm, outcome: "proposed", detail: "" }],
    suggestions,
    discarded: [],
    warnings: [],
    requests: 1,
    tokens: 100,
    seconds,
    inputs: pack([SHARED]),
  });
  const rowOf = (arm: string, runs: Run[]): Row | undefined =>
    rowsOf(withDerived({ runs, proofs: [{ type: "proof", case: "one", key: "", byFit }] })).find(
      (row) => row.arm === arm,
    );
  const five = [
    run("architect", [wrong]),
    run("contrarian"),
    run("hacker", [right], 70),
    run("researcher", [right]),
    run("simplifier", [wrong]),
  ];

  test("pool five runs as one round", () => {
    expect(rowOf(POOLED, five)).toMatchObject({
      repaired: 1,
      wrong: 1,
      patches: 2,
      tokens: 500,
      seconds: 70,
      prefixShare: 0.8,
    });
    expect(rowOf(POOLED, five.slice(1))).toBeUndefined();
  });

  test("take the best fit from its single run, unless that arm was run", () => {
    expect(rowOf("best-fit", five)).toMatchObject({ cases: 1, repaired: 0 });
    expect(rowOf("best-fit", [...five, run("best-fit", [right])])).toMatchObject({ cases: 1, repaired: 1 });
  });

  test("count a repair only for a top suggestion that passes both kinds of test", () => {
    for (const suggestions of [[wrong, right], [{ ...right, passesOriginal: false }]])
      expect(rowOf("all-five", [run("all-five", suggestions)])?.repaired).toBe(0);
  });
});

test("a briefing holds a line only whole, and under its own file", () => {
  const lines = changedLines("--- a/x.js\n+++ b/x.js\n@@ -7,3 +7,2 @@\n keep\n-old\n+new\n-older\n");
  const briefing = "### From x.js\n```\n8|old\n9|older still\n```\n### From y.js\n```\n9|older\n```\n";
  expect(lines).toHaveLength(2);
  expect(missingFrom(briefing, lines)).toEqual([{ path: "x.js", number: 9, text: "older" }]);
});
