import { describe, expect, test } from "vitest";
import { judgeControl, targetOf, withGreenCount } from "../../src/gate/baseline.ts";
import { passesNeeded, planRuns } from "../../src/gate/luck.ts";
import { caveatsOn, objectTo } from "../../src/gate/objections.ts";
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
  const counted = { jobs: [{ name: "test", tests: { run: 10, skipped: 0 } }], tests: ["a"] };
  const uncounted = { jobs: [{ name: "test", tests: null }], tests: ["a"] };
  const seen = (outcome: string) => ({ watched: [{ test: "a", outcome }] });

  test.each([
    ["green with as many tests", counted, run(green()), "passed"],
    ["green with the test named", uncounted, run(green(seen("passed"))), "passed"],
    [
      "green with only its suite named",
      counted,
      run(green({ tests: null, ...seen("suite-passed") })),
      "passed",
    ],
    [
      "green with more tests, some skipped",
      counted,
      run(green({ tests: { run: 12, skipped: 2 } })),
      "passed",
    ],
    [
      "green with a test swapped for a skipped one",
      counted,
      run(green({ tests: { run: 10, skipped: 1 } })),
      "rejected",
    ],
    ["green with the test gone", counted, run(green(seen("vanished"))), "rejected"],
    ["green with another test failed", counted, run(job("passed", reading(["b"]))), "rejected"],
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
    expect(objectTo(evidence, baseline)?.kind ?? "passed").toBe(kind);
  });

  test("a pass that names no test carries a caveat", () => {
    expect(caveatsOn(run(green({ tests: null, ...seen("suite-passed") })), counted)).toHaveLength(1);
    expect(caveatsOn(run(green()), counted)).toEqual([]);
  });

  test("the last green run sets the count where the control has none, unless the pull request removes tests", () => {
    const before = { run: 12, skipped: 0 };
    const adding = [{ path: "a.test.js", status: "modified", hunks: "@@ -1 +1,2 @@\n x\n+test()" }];
    const removing = [{ path: "a.test.js", status: "modified", hunks: "@@ -1,2 +1 @@\n x\n-test()" }];
    expect(objectTo(run(green(seen("passed"))), withGreenCount(uncounted, "test", before, adding)).kind).toBe(
      "rejected",
    );
    expect(
      objectTo(run(green(seen("passed"))), withGreenCount(uncounted, "test", before, removing)),
    ).toBeNull();
  });
});

describe("luck", () => {
  const steady = { red: 3, other: 0, wavered: false };
  const target = targetOf([check(reading(["a"]))], []);

  test.each([
    ["a steady failure", target, steady, 5, 2],
    ["a known flake", targetOf([check(reading(["a"]))], ["a"]), steady, 1, 5],
    ["a control that passed", target, { red: 2, other: 1, wavered: false }, 5, 7],
    ["a patch that passed and then failed", target, { ...steady, wavered: true }, 5, 7],
    ["controls that mostly passed", target, { red: 1, other: 3, wavered: false }, 1, 6],
  ])("%s sets the passes needed", (_, failure, steadiness, candidates, passes) => {
    expect(passesNeeded(failure, steadiness, candidates)).toBe(passes);
  });

  test("runs go to the patches that can finish, and the rest wait while there is hope", () => {
    const [fresh, winner, second] = [0, 1, 1].map((passes) => candidate({ passes }));
    const running = candidate({ trial: { key: "k", startedAt: 0 } });
    expect(planRuns([fresh, winner], 2, 2)).toEqual({ launch: [winner], giveUp: [] });
    expect(planRuns([winner, second], 7, 7).launch).toHaveLength(1);
    expect(planRuns([running, fresh], 2, 1)).toEqual({ launch: [], giveUp: [] });
    expect(planRuns([fresh], 2, 1)).toEqual({ launch: [], giveUp: [fresh] });
  });
});
