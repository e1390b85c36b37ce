import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { totalUsage } from "../../src/core/round.ts";
import { decide } from "../../src/triage/decide.ts";
import type { Facts } from "../../src/triage/plan.ts";
import { assess } from "../../src/triage/situation.ts";
import {
  check,
  FAILED,
  FINISHED,
  facts,
  GREEN,
  NOW,
  type PushSpec,
  reading,
  sha,
  verified,
  withRound,
} from "../support/facts.ts";

const run = (given: Facts, config = {}) => decide(given, { ...DEFAULT_CONFIG, ...config }, NOW);
const stepsOf = (given: Facts) => run(given).steps.map((step) => step.move?.do ?? step.do);
const STUCK = ["a", "a", "a"];
const many = (count: number, prefix = "t") =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const outage = (retries = 0) => ({ checks: [check(reading(["net"], { kind: "transient" }), { retries })] });
const sameDiff = (ids: string) => ({ diffId: "same", checks: [check(reading([...ids]))] });
const asking = (personas: string[] = []) => ({
  commands: [{ id: 7, permitted: true, command: { kind: "think" as const, personas, hint: null } }],
});
function withHistory(given: Facts, history: object): Facts {
  return { ...given, history: { ...given.history, ...history } };
}

describe("patterns", () => {
  test.each<[string, PushSpec[], string | null, string?]>([
    ["three alike", STUCK, "spinning", "hacker"],
    ["three alike in another order", ["ab", "ba", "ab"], "spinning", "hacker"],
    ["a see-saw", ["a", "b", "a", "b"], "oscillation", "architect"],
    ["one failure that lasts", ["ab", "ac", "ad"], "no-drift", "researcher"],
    ["a growing set", ["a", "ab", "abc"], "no-drift", "researcher"],
    ["shrinking gains", [many(40), many(22), many(21), many(20)], "diminishing-returns", "simplifier"],
    [
      "gains of five per cent",
      [many(200), many(100), many(95), many(91)],
      "diminishing-returns",
      "simplifier",
    ],
    ["an outage in between", ["a", outage(), "a", "a"], "spinning", "hacker"],
    ["an unreadable log in between", ["a", { checks: [check(null)] }, "a", "a"], "spinning", "hacker"],
    ["a cancelled push in between", ["a", "a", { state: "silent" }, "a"], "spinning", "hacker"],
    ["outages that survive their retries", [outage(2), outage(2), outage(2)], "spinning", "researcher"],
    ["two alike", ["a", "a"], null],
    ["a new failure each time", ["a", "b", "c", "d"], null],
    ["many new failures each time", ["a", "b", "c", "d"].map((prefix) => many(12, prefix)), null],
    ["half a see-saw", ["a", "b", "a"], null],
    ["a falling count", ["abc", "ab", "a"], null],
    ["small gains with few left", [many(20), many(11), many(10), many(9)], null],
    ["large gains", [many(40), many(30), many(20), many(10)], null],
    ["a green push in between", ["a", "a", GREEN, "a"], null],
    ["bare exit codes", ["", "", ""], null],
    ["a bare exit code in between", ["a", "a", "", "a"], null],
    ["rebases", [sameDiff("a"), sameDiff("a"), "a"], null],
    ["an unreadable head", [...STUCK, { checks: [check(null)] }], null],
    [
      "fewer unread checks each time",
      [9, 6, 3].map((red) => ({ checks: [check(reading(["a"])), ...many(red).map(() => check(null))] })),
      null,
    ],
  ])("%s", (_, pushes, pattern, firstPersona) => {
    expect(assess(facts(pushes), DEFAULT_CONFIG).stagnation?.pattern ?? null).toBe(pattern);
    const { directive, steps } = run(facts(pushes));
    expect(directive).toBe(pattern ? "UNSTUCK" : "CONTINUE");
    expect(steps[0]?.round.personas[0]).toBe(firstPersona);
  });

  test("what the base brings, and known flakes, are not the author's wall", () => {
    const progress = facts(["xa", "xb", "xc"]);
    expect(run(progress).directive).toBe("UNSTUCK");
    expect(run(withHistory(progress, { base: { green: false, url: "u", failures: ["x"] } })).directive).toBe(
      "CONTINUE",
    );
    expect(run(withHistory(progress, { flakes: ["x"] })).directive).toBe("CONTINUE");
  });

  test("stuckAfter sets the number of pushes", () => {
    expect(run(facts(["a", "a"]), { stuckAfter: 2 }).directive).toBe("UNSTUCK");
    expect(run(facts(STUCK), { stuckAfter: 4 }).directive).toBe("CONTINUE");
  });
});

describe("directives", () => {
  const stuck = facts(STUCK);
  const closed = { ...stuck.pullRequest, open: false };
  const baseRed = { base: { green: false, url: "u", failures: ["a"] } };
  const spentRounds = ["x", "y", "z"].reduce(
    (given, id) =>
      withRound(given, { ...FINISHED, head: sha(9), target: withRound(facts([id])).ledger.rounds[0].target }),
    stuck,
  );
  const manyRounds = many(7).reduce((given) => withRound(given, { ...FINISHED, automatic: false }), stuck);
  const owing = (given: Facts) => ({ ...given, ledger: { ...given.ledger, redChecks: ["ci.yml / test"] } });
  const twice = withRound(stuck).ledger.rounds[0].attempts.flatMap((attempt) => [attempt, attempt]);

  test.each<[string, Facts, string, string[]]>([
    [
      "closed, with work pending",
      withRound({ ...stuck, pullRequest: closed }, {}, [{}]),
      "CANCEL",
      ["end-round"],
    ],
    ["off", { ...stuck, ledger: { ...stuck.ledger, off: true } }, "CANCEL", []],
    ["three rounds spent", spentRounds, "CANCEL", []],
    [
      "no requests left to evolve",
      withRound(stuck, { usage: totalUsage([{ requests: 40 }]) }, [FAILED]),
      "CANCEL",
      ["end", "cleanup"],
    ],
    [
      "no requests left, but a patch to judge",
      withRound(stuck, { usage: totalUsage([{ requests: 40 }]) }, [{}]),
      "EVALUATE",
      ["judge"],
    ],
    ["green", owing(facts(["a", GREEN])), "CONVERGE", []],
    [
      "the failed check passed, others run",
      owing(facts([{ ...GREEN, state: "pending", unfinished: true }])),
      "CONVERGE",
      [],
    ],
    ["green because the failed check was skipped", owing(facts([{ state: "green" }])), "CONTINUE", []],
    ["many rounds", manyRounds, "COMPACT", ["compact"]],
    ["a patch without a verdict", withRound(stuck, {}, [{}]), "EVALUATE", ["judge"]],
    ["a pass", withRound(stuck, {}, [FAILED, verified(1)]), "EVALUATE", ["offer", "end", "cleanup"]],
    ["no pass", withRound(stuck, {}, [FAILED]), "EVOLVE", ["propose"]],
    [
      "no pass in the last generation",
      withRound(stuck, { attempts: twice }, [FAILED]),
      "EVALUATE",
      ["end", "cleanup"],
    ],
    ["a command on the first red push", facts(["a"], asking()), "UNSTUCK", ["open-round"]],
    [
      "a command, though the base is red",
      withHistory(facts(["a"], asking()), baseRed),
      "UNSTUCK",
      ["open-round"],
    ],
    [
      "a command, though the automatic rounds are spent",
      { ...spentRounds, ...asking() },
      "UNSTUCK",
      ["open-round"],
    ],
    ["a command during a round", { ...withRound(stuck, {}, [{}]), ...asking() }, "EVALUATE", ["judge"]],
    ["runs unfinished", facts([...STUCK, { checks: [check(reading(["a"]))], unfinished: true }]), "WAIT", []],
    ["the base fails the same way", withHistory(stuck, baseRed), "WAIT", []],
    ["a missing secret", facts([{ checks: [check(reading(["s"], { kind: "config" }))] }]), "WAIT", []],
    ["a wrong config", { ...stuck, configProblems: ["Wrong."] }, "WAIT", []],
    ["these failures had their round", withRound(stuck, { ...FINISHED, head: sha(9) }), "WAIT", []],
    ["an outage", facts([...STUCK, outage()]), "RETRY", ["retry"]],
    ["a known flake, before a pattern", withHistory(stuck, { flakes: ["a"] }), "RETRY", ["retry"]],
    ["an outage with no retry left", facts([outage(2)]), "CONTINUE", []],
    [
      "a round overtaken before it tried anything",
      withRound(stuck, {
        head: sha(9),
        experimented: false,
        end: { kind: "overtaken", reason: "", url: null },
      }),
      "UNSTUCK",
      ["open-round"],
    ],
    [
      "a round on an older head",
      withRound(facts(["a", "b"]), { head: sha(1) }, [{}]),
      "CONTINUE",
      ["end-round"],
    ],
    [
      "a round for another base",
      withRound(facts(["a"]), { baseBranch: "old" }, [{}]),
      "CONTINUE",
      ["end-round"],
    ],
  ])("%s", (_, given, directive, steps) => {
    const before = structuredClone(given);
    expect([run(given).directive, stepsOf(given)]).toEqual([directive, steps]);
    expect(given).toEqual(before);
  });

  test("with the tokens spent, status answers and a round is refused", () => {
    const broke = withRound(stuck, { ...FINISHED, usage: totalUsage([{ inputTokens: 2_000_000 }]) });
    const commands = [...asking().commands, { id: 8, permitted: true, command: { kind: "status" as const } }];
    expect(run({ ...broke, commands }).steps.map(({ notice }) => notice)).toMatchObject([
      { kind: "reply", text: expect.stringContaining("tokensPerPullRequest") },
      { kind: "status" },
    ]);
  });

  test("the Researcher goes first when the log shows no cause", () => {
    expect(run(facts([""], asking())).steps[0].round.personas).toEqual(["researcher"]);
  });
});
