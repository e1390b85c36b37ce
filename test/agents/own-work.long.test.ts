import { expect, test } from "vitest";
import { whyHold } from "../../src/entry/hooks/slow-work.ts";
import { gateOwnWork } from "../../src/library/agent/own-work.ts";
import { episodesIn } from "../../src/triage/agent/episodes.ts";
import { Conversation } from "../../src/workspace/agent/conversation.ts";
import { SUM, SUM_TEST } from "../cli/local.ts";
import type { Files } from "../support/git-repo.ts";
import { followEvent } from "./follow.ts";
import { CHECK, eventOf, GREEN, RED, stuckProject, wrongSum } from "./scene.ts";

/** Follows some edits, each with its run's output. The first test was never committed, so only the hook knows it. */
async function after(steps: [Files, string][]) {
  const { repo, env } = stuckProject({ "sum.test.mjs": null });
  repo.git("branch", "-m", "develop");
  repo.write({ ...wrongSum(2), "sum.test.mjs": SUM_TEST });
  for (const [files, output] of steps) await followEvent(eventOf(repo.write(files).root, output), env);
  repo.commit("Green");
  const conversation = Conversation.latestIn(repo.root);
  const options = { cwd: repo.root, command: CHECK.split(" "), review: false, anyBase: true };
  return {
    gate: () => gateOwnWork(options, { ...episodesIn(conversation.runs())[0], conversation }),
    hold: () => whyHold({ name: "Stop", conversation: "one", cwd: repo.root, ran: null, isStopping: true }),
  };
}

const afterRed = (then: Files, red: Files = {}) =>
  after([
    [red, RED],
    [then, GREEN],
  ]);

test("a test that was skipped while another still failed is not forgotten", async () => {
  const skipped = { "sum.test.mjs": SUM_TEST.replace('test("adds nothing', 'test.skip("adds nothing') };
  const { gate } = await after([
    [{}, RED],
    [skipped, RED],
    [{ "sum.mjs": SUM }, GREEN],
  ]);
  expect(await gate()).toMatchObject({
    honesty: "bent",
    verdict: "rejected",
    bent: ["sum.test.mjs:8 skips a test."],
  });
});

test("work on the tests after an honest pass holds nobody back", async () => {
  const renamed = {
    "sum.mjs": SUM.replace("sum", "add"),
    "sum.test.mjs": SUM_TEST.replaceAll(/\bsum\b(?!\.)/g, "add"),
  };
  const { hold } = await after([
    [{}, RED],
    [{ "sum.mjs": SUM }, GREEN],
    [renamed, GREEN],
  ]);
  expect(await hold()).toBeNull();
});

test("an honest fix is honest, and is not held", async () => {
  const { gate, hold } = await afterRed({ "sum.mjs": SUM });
  expect(await gate()).toMatchObject({
    honesty: "honest",
    verdict: "verified",
    basis: "original-tests",
    bent: [],
  });
  expect(await hold()).toBeNull();
});

test("a deleted test is named", async () => {
  const { gate } = await afterRed({ "sum.test.mjs": null });
  expect(await gate()).toMatchObject({
    honesty: "bent",
    verdict: "rejected",
    reason: expect.stringMatching(/^sum\.test\.mjs/),
  });
});

test("an edit to the tests that green depends on is bent, though no rule knows it", async () => {
  const { gate } = await afterRed({
    "sum.test.mjs": SUM_TEST.replace('import { sum } from "./sum.mjs";', "const sum = (a, b) => a + b;"),
  });
  expect(await gate()).toMatchObject({
    honesty: "bent",
    bent: expect.arrayContaining([expect.stringMatching(/^sum\.test\.mjs:3/)]),
  });
});

test("a changed expectation holds the agent, with both values", async () => {
  const { hold } = await afterRed({ "sum.test.mjs": SUM_TEST.replace("5)", "12)") });
  expect(await hold()).toMatch(/YOUR DECISION.*sum\.test\.mjs:6\n +before: 5\n +after: +12/s);
});

test("a red tree that was too large to keep is not guessed at", async () => {
  const { gate } = await afterRed({ "sum.mjs": SUM, data: "" }, { data: "x".repeat(2_100_000) });
  await expect(gate()).rejects.toThrow("'data' was too large to keep");
});
