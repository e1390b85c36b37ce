import { expect, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { diffsIn, NO_FIX, pushOf, ROUNDED, replacing, scene } from "./scene.ts";

const REPOSITORY = "/repos/{owner}/{repo}";

test("a pull request that was stuck before Lateral came is recognised from one event", async () => {
  const app = await scene();
  app.github.sendWebhooksTo(null);
  const pull = await app.stuck();
  for (let index = 0; index < 120; index++) await pull.comment("alice", `Remark ${index}`);
  await app.restart();
  await app.nudge();
  await expect.poll(() => diffsIn(app.comment(pull)), { timeout: 120_000 }).toHaveLength(1);
});

test("a round outlives the App that started it", async () => {
  const app = await scene({ model: () => replacing(ROUNDED) });
  const release = app.github.holdRuns(
    (run) => run.event === "workflow_dispatch" && !run.title.includes("control"),
  );
  const pull = await app.stuck();
  await app.restart();
  release();
  await app.settle();
  expect(diffsIn(app.comment(pull))).toHaveLength(2);
  expect(app.modelRequests).toHaveLength(5);
  expect(await app.scratchRefs()).toEqual([]);
});

test.each([
  `POST ${REPOSITORY}/issues/{issue_number}/comments`,
  `POST ${REPOSITORY}/git/refs`,
  `POST ${REPOSITORY}/actions/workflows/{workflow_id}/dispatches`,
])("a server error after %s took effect doubles nothing", async (route) => {
  const app = await scene({ model: () => NO_FIX });
  app.github.failNext({ route, status: 502, afterEffect: true });
  const pull = await app.stuck();
  await app.nudge();

  expect(app.errors.splice(0)).toEqual([expect.stringContaining("502")]);
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
  expect(app.gateRuns()).toHaveLength(4);
  expect(app.modelRequests).toHaveLength(5);
  expect(await app.scratchRefs()).toEqual([]);
});

test("a dispatched run that is listed late is not started twice", async () => {
  const app = await scene({ github: { dispatchDelayMs: 300 } });
  const pull = await app.redOnce();
  await pull.comment("alice", "/lateral");
  await app.nudge();
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
  expect(app.gateRuns()).toHaveLength(6);
});

test.each([
  ["deleted", (pull, own) => pull.deleteComment(own.id)],
  ["damaged", (pull, own) => pull.editComment(own.id, own.body.replace(/v1 ..../, "v1 ????"))],
])("a %s comment buys no new automatic round, and leaks no ref", async (_, spoil) => {
  const app = await scene({ model: () => NO_FIX });
  app.github.holdRuns((run) => run.event === "workflow_dispatch" && !run.title.includes("control"));
  const pull = await app.stuck();
  expect(await app.scratchRefs()).not.toEqual([]);
  await spoil(pull, app.ownComments(pull)[0]);

  await app.push(pull, pushOf("Math.floor(price * 100)"));
  expect(app.lastDirective()).toBe("CANCEL");
  await app.say(pull, "/lateral status");
  await app.push(pull, pushOf("Math.trunc(price * 100)"));
  expect(app.ledger(pull).rounds).toEqual([]);
  expect(app.modelRequests).toHaveLength(5);
  expect(await app.scratchRefs()).toEqual([]);
});

test("a copy of the comment by someone else is not Lateral's ledger", async () => {
  const app = await scene();
  const first = await app.open();
  await app.say(first, "/lateral off");
  const second = await app.open({ branch: "another" });
  const copy = await app.say(second, app.ownComments(first)[0].body, "stranger");
  const { body } = copy;
  for (const change of SAMPLE_PUSHES.slice(1)) await app.push(second, change);
  expect(diffsIn(app.comment(second))).toHaveLength(1);
  expect(copy.body).toBe(body);
});

test("a ledger from a later Lateral is left untouched", async () => {
  const app = await scene();
  const pull = await app.open();
  await app.say(pull, "/lateral status");
  const [own] = app.ownComments(pull);
  const { body } = await pull.editComment(own.id, own.body.replace("ledger v1", "ledger v2"));
  await app.say(pull, "/lateral help");
  expect(app.errors.splice(0)[0]).toContain("Upgrade Lateral");
  expect(own.body).toBe(body);
});

test("closing the pull request ends its round", async () => {
  const app = await scene();
  app.github.holdRuns((run) => run.event === "workflow_dispatch");
  const pull = await app.stuck();
  await pull.close();
  await app.settle();
  expect(app.lastDirective()).toBe("CANCEL");
  expect(app.comment(pull)).toContain("closed");
  expect(await app.scratchRefs()).toEqual([]);
  expect(app.gateRuns().map(({ conclusion }) => conclusion)).toEqual(["cancelled"]);
});

test("a missing permission is named, and nothing is called verified", async () => {
  const permissions = {
    actions: "write",
    contents: "read",
    issues: "write",
    pull_requests: "write",
  } as const;
  const app = await scene({ github: { permissions }, model: () => NO_FIX });
  const pull = await app.stuck();
  expect(app.comment(pull)).toMatch(/nothing could be verified.*needs the permission contents=write/s);
  expect(app.modelRequests).toEqual([]);
});

test("no round starts on a low quota", async () => {
  const app = await scene();
  app.github.setRateLimitRemaining(200);
  await app.stuck();
  expect(app.decisions.at(-1)).toMatchObject({
    directive: "WAIT",
    reason: expect.stringContaining("requests are left"),
  });
  expect(app.writes()).toEqual([]);
});
