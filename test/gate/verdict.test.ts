import { describe, expect, test } from "vitest";
import { judgeControl, targetOf } from "../../src/gate/control.ts";
import { afterRun, passesNeeded } from "../../src/gate/trial.ts";
import { candidate, check, reading } from "../support/facts.ts";

const job = (result: string, read = null, name = "test") => ({ name, result, reading: read });
const run = (...jobs) => ({
  state: "finished" as const,
  url: "https://github.example/run",
  seconds: 1,
  jobs,
});
const green = (extra = {}) => job("passed", reading([], extra));

describe("the control", () => {
  const both = targetOf([check(reading(["a", "b"]))], []);
  test.each([
    ["the same failures", both, run(job("failed", reading(["b", "a"]))), true],
    ["some of them", both, run(job("failed", reading(["a"]))), false],
    ["more of them", both, run(job("failed", reading(["a", "b", "c"]))), false],
    ["a pass", both, run(green()), false],
    ["no readable log", both, run(job("failed")), false],
    ["a cancelled run", both, run(job("cancelled")), false],
    ["no jobs", both, run(), false],
    [
      "all but a known flake",
      targetOf([check(reading(["a", "b"]))], ["b"]),
      run(job("failed", reading(["a"]))),
      true,
    ],
    [
      "more, where CI's logs were sampled",
      targetOf([check(reading(["a"])), check(null)], []),
      run(job("failed", reading(["a", "c"]))),
      true,
    ],
    [
      "a bare exit code in the same job",
      targetOf([check(reading([]))], []),
      run(job("failed", reading([]))),
      true,
    ],
    [
      "a bare exit code in another job",
      targetOf([check(reading([]))], []),
      run(job("failed", reading([]), "lint")),
      false,
    ],
  ])("shows %s", (_, target, evidence, faithful) => {
    expect(judgeControl(target, evidence).faithful).toBe(faithful);
  });
});

describe("a trial", () => {
  const counted = { jobs: [{ name: "test", testsRun: 10 }], tests: ["a"] };
  const uncounted = { jobs: [{ name: "test", testsRun: null }], tests: ["a"] };
  const judge = (passes: number, baseline, evidence) =>
    afterRun(candidate({ passes }), evidence, { baseline, passesNeeded: 2, ciChecks: ["test"] });
  const seen = (outcome: string) => ({ watched: [{ test: "a", outcome }] });

  test.each([
    ["green with as many tests", counted, run(green()), "verified"],
    ["green with the test named", uncounted, run(green(seen("passed"))), "verified"],
    ["red", counted, run(job("failed", reading(["a"]))), "failed"],
    ["red elsewhere", counted, run(green(), job("failed", null, "lint")), "failed"],
    ["hit by an outage", counted, run(job("failed", reading(["n"], { kind: "transient" }))), "inconclusive"],
    ["partly cancelled", counted, run(green(), job("cancelled", null, "lint")), "inconclusive"],
    ["green with the job skipped", counted, run(job("skipped")), "inconclusive"],
    ["green with no log", counted, run(job("passed")), "inconclusive"],
    ["green with no summary", counted, run(green({ tests: null })), "inconclusive"],
    ["green with no sign of the test", uncounted, run(green()), "inconclusive"],
    ["green with fewer tests", counted, run(green({ tests: { run: 9, skipped: 0 } })), "rejected"],
    ["green with the test skipped", counted, run(green(seen("skipped"))), "rejected"],
    ["green with the test failed", counted, run(green(seen("failed"))), "rejected"],
  ])("%s", (_, baseline, evidence, kind) => {
    expect(judge(1, baseline, evidence).verdict.kind).toBe(kind);
  });

  test("one pass is not yet a verdict", () => {
    expect(judge(0, counted, run(green()))).toMatchObject({ passes: 1, verdict: null });
  });

  test("an intermittent failure takes more passes, the more patches compete", () => {
    const flaky = targetOf([check(reading(["a"]))], ["a"]);
    expect([
      passesNeeded(targetOf([check(reading(["a"]))], []), 5),
      passesNeeded(flaky, 1),
      passesNeeded(flaky, 5),
    ]).toEqual([2, 5, 7]);
  });
});
