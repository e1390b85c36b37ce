import { expect, test } from "vitest";
import { failing, PASSING } from "../action/scripted-ci.ts";
import { CI_PATH, GATE_PATH } from "../e2e/scene.ts";
import { DRY_RUN, OLD_PERMISSIONS, settings, tickScene } from "./scene.ts";

const SPINNING = "UNSTUCK: The last 3 pushes failed the same way.";
const NO_ACTIONS = { [CI_PATH]: null, [GATE_PATH]: null };
const BARE = {
  context: "ci/circleci: test",
  state: "failure",
  description: "Your tests failed on CircleCI",
} as const;
const jenkins = (more: object) => ({
  app: "jenkins",
  name: "Tests",
  conclusion: "failure" as const,
  ...more,
});
const annotated = (title: string) =>
  jenkins({ annotations: [{ path: "test/cart.test.js", line: 9, title, message: "24.98 is not 24.99" }] });

test("three pushes with one annotation are a dead end, and the comment says what Lateral cannot do", async () => {
  const scene = await tickScene({ files: NO_ACTIONS });
  await scene.pushThrice((sha) => scene.repo.otherCi.reportCheck(sha, annotated("adds up")));
  await scene.settle();
  expect(scene.comment()).toContain("this pull request is at a dead end");
  expect(scene.comment()).toContain("adds up");
  expect(scene.comment()).toContain(
    "`Tests` ran outside GitHub Actions, where Lateral can neither read a log nor",
  );

  scene.repo.otherCi.reportCheck(scene.pull().head, jenkins({ conclusion: "success" }));
  await scene.settle();
  expect(scene.comment()).toContain("the checks pass");
});

test("a passing title check does not hide a failure elsewhere, and different failures are progress", async () => {
  const scene = await tickScene({ scriptJob: () => PASSING });
  await scene.pushThrice((sha, index) => scene.repo.otherCi.reportCheck(sha, annotated(`case ${index}`)));
  expect(await scene.decided()).toMatch(/^CONTINUE: Red, but not stagnant/);
});

test("a bare status is red, but never a dead end", async () => {
  const scene = await tickScene({ files: NO_ACTIONS });
  await scene.pushThrice((sha) => scene.repo.otherCi.reportStatus(sha, BARE));
  expect(await scene.decided()).toBe(
    "CONTINUE: Red, but ci/circleci: test names no failure, and Lateral cannot read a log outside GitHub Actions.",
  );
  expect(scene.pull().comments).toEqual([]);
});

test("bad luck elsewhere is named, and left to a person", async () => {
  const scene = await tickScene({ files: NO_ACTIONS });
  const text = "```\nnpm error code ECONNRESET\nnpm error network aborted\n```";
  scene.repo.otherCi.reportCheck(await scene.push(), jenkins({ output: { text } }));
  expect(await scene.decided()).toBe(
    "RETRY: Tests failed on a transient fault. Lateral cannot re-run a check outside GitHub Actions.",
  );
  expect(scene.routes.filter((route) => route.startsWith("POST"))).toEqual([]);
});

test.each([
  ["with an id", (scene, sha) => scene.repo.otherCi.reportCheck(sha, annotated("adds up")), PASSING],
  [
    "with no id, beside one in Actions",
    (scene, sha) => scene.repo.otherCi.reportStatus(sha, BARE),
    failing(),
  ],
])("a failure elsewhere %s does not hide that the base is broken", async (_, report, result) => {
  const scene = await tickScene({ scriptJob: () => result });
  for (const sha of [scene.repo.tip, await scene.push()]) report(scene, sha);
  expect(await scene.decided()).toBe("WAIT: The base branch fails the same way.");
});

test("checks elsewhere neither hold up a round on a failure in Actions, nor join its target", async () => {
  const scene = await tickScene({ files: DRY_RUN });
  await scene.pushThrice((sha) => {
    scene.repo.otherCi.reportStatus(sha, { context: "approval", state: "pending" });
    scene.repo.otherCi.reportCheck(sha, annotated("coverage fell"));
  });
  const { decision } = await scene.look();
  expect(`${decision.directive}: ${decision.reason}`).toBe(SPINNING);
  expect(decision.steps).toMatchObject([{ round: { target: { checks: ["test"], partial: false } } }]);
});

test.each([
  ["the token may not read them", { permissions: OLD_PERMISSIONS }],
  ["`workflows` does not name them", { files: settings("workflows: [CI]") }],
])("checks elsewhere are left out when %s", async (_, options) => {
  const scene = await tickScene({ scriptJob: () => PASSING, ...options });
  const sha = await scene.push();
  scene.repo.otherCi.reportStatus(sha, BARE);
  scene.repo.otherCi.reportCheck(sha, annotated("adds up"));
  expect(await scene.decided()).toMatch(/^CONVERGE/);
});
