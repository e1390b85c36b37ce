import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { failing, PASSING } from "../action/scripted-ci.ts";
import { CI_PATH } from "../e2e/scene.ts";
import type { Options } from "../stand-in/index.ts";
import { DRY_RUN, OLD_PERMISSIONS, PERMISSIONS, tickScene } from "./scene.ts";

const SPINNING = "UNSTUCK: The last 3 pushes failed the same way.";
const TOKENS = [
  ["with", PERMISSIONS],
  ["without", OLD_PERMISSIONS],
] as const;

const hangIn = (name: string) =>
  ({ conclusion: "cancelled", ending: "timed-out", output: `=== RUN   ${name}` }) as const;
const onPulls =
  (script: Options["scriptJob"]): Options["scriptJob"] =>
  (run, job) =>
    run.event === "pull_request" ? script(run, job) : PASSING;
const ciWith = (lines: string) => ({
  [CI_PATH]: SAMPLE_FILES[CI_PATH].replace("    steps:", `${lines}\n$&`),
});

test.each(TOKENS)("three hangs are a dead end, %s leave to read annotations", async (_, permissions) => {
  const scene = await tickScene({
    permissions,
    files: { ...DRY_RUN, ...ciWith("    timeout-minutes: 10") },
    scriptJob: onPulls(() => hangIn("TestDrain")),
  });
  await scene.pushThrice();
  const { decision, facts } = await scene.look();
  expect(`${decision.directive}: ${decision.reason}`).toBe(SPINNING);
  expect(facts.history.head.checks[0].reading.failures).toMatchObject([
    { id: "timeout TestDrain in test: Run tests" },
  ]);
});

test("hangs in different tests are progress", async () => {
  const scene = await tickScene({ scriptJob: onPulls((run) => hangIn(`Test${run.number}`)) });
  await scene.pushThrice();
  expect(await scene.decided()).toMatch(/^CONTINUE/);
});

test("a hang is found among the legs that fail-fast cancelled, and behind the job that sums up", async () => {
  const summary =
    "  ci-ok: { needs: test, if: always(), runs-on: ubuntu-latest, steps: [{ run: exit 1 }] }\n";
  const matrix = ciWith("    strategy: { matrix: { leg: [1, 2, 3, 4, 5, 6, 7, 8] } }")[CI_PATH];
  const scene = await tickScene({
    files: { [CI_PATH]: matrix + summary },
    scriptJob: onPulls((_, { name }) => {
      if (name === "ci-ok") return { conclusion: "failure", output: "::error::A job was cancelled." };
      return name === "test (7)" ? hangIn("TestDrain") : { conclusion: "cancelled", output: "" };
    }),
  });
  await scene.push();
  const { checks } = (await scene.look()).facts.history.head;
  expect(checks.filter(({ result }) => result === "failed").map(({ name }) => name)).toEqual(["test (7)"]);
});

test.each(TOKENS)(
  "a person's cancellation is no result, %s leave to read annotations",
  async (_, permissions) => {
    const cancelled = { conclusion: "cancelled", output: "=== RUN   TestDrain" } as const;
    const scene = await tickScene({ permissions, scriptJob: onPulls(() => cancelled) });
    await scene.push();
    expect(await scene.decided()).toBe("WAIT: CI has no result for this push.");
  },
);

test("a hang that the base branch has too is not the pull request's", async () => {
  const scene = await tickScene({ scriptJob: () => hangIn("TestDrain") });
  await scene.push();
  expect(await scene.decided()).toBe("WAIT: The base branch fails the same way.");
});

test.each([
  ["runner-lost", "with", PERMISSIONS],
  ["runner-lost", "without", OLD_PERMISSIONS],
  ["no-runner", "with", PERMISSIONS],
] as const)("%s is bad luck, %s leave to read annotations", async (ending, _, permissions) => {
  const scene = await tickScene({
    permissions,
    scriptJob: onPulls(({ attempt }) => (attempt === 1 ? { ...PASSING, ending } : PASSING)),
  });
  await scene.push();
  expect(await scene.decided()).toBe("RETRY: test failed on a transient fault.");
  await scene.github.idle();
  expect(await scene.decided()).toMatch(/^CONVERGE/);
});

test("a log that is late is waited for, and one that never comes says nothing", async () => {
  const scene = await tickScene();
  await scene.push();
  const [job] = scene.repo.runs.at(-1).jobs;
  job.log = null;
  await expect(scene.look()).rejects.toMatchObject({ retryAt: expect.any(Number) });
  job.completedAt = new Date(Date.now() - 180_000).toISOString();
  expect(await scene.decided()).toMatch(/^CONTINUE/);
});

test("a test reporter's check neither is waited for nor counts beside the job that it reports on", async () => {
  const report = { name: "Test results", annotations: [{ path: "test/cart.test.js", message: "24.98" }] };
  const scene = await tickScene({ scriptJob: onPulls(() => ({ ...failing(), report })) });
  await scene.push();
  const { checks } = (await scene.look()).facts.history.head;
  expect(checks.filter(({ result }) => result === "failed").map(({ name }) => name)).toEqual(["test"]);
  expect(scene.routes.filter((route) => route.endsWith("logs"))).toHaveLength(1);
});

test("a test reporter's check that fails alone is read from its annotations", async () => {
  const annotations = [{ path: "test/cart.test.js", title: "adds up", message: "24.98 is not 24.99" }];
  const scene = await tickScene({
    files: DRY_RUN,
    scriptJob: onPulls(() => ({ ...PASSING, report: { name: "Test results", annotations } })),
  });
  await scene.pushThrice();
  expect(await scene.decided()).toBe(SPINNING);
});
