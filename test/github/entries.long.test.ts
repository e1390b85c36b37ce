import { expect, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { workflowToken } from "../action/run-action.ts";
import { actionScene } from "../action/scene.ts";
import { PASSING, scriptedCi } from "../action/scripted-ci.ts";
import { scene as appScene, byPersona, CI_PATH, ROUNDED, replacing } from "../e2e/scene.ts";
import { OLD_PERMISSIONS, PERMISSIONS } from "./scene.ts";

const events = ["check_run", "issue_comment", "pull_request", "status", "workflow_run"];
const github = { permissions: PERMISSIONS, events };
const PATIENTLY = { timeout: 120_000 };
const FAILED = {
  app: "jenkins",
  name: "Tests",
  conclusion: "failure" as const,
  annotations: [{ path: "test/cart.test.js", title: "adds up", message: "24.98 is not 24.99" }],
};
const DISPATCH = "POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches";

test("the App hears of a fork's check runs and statuses", async () => {
  const app = await appScene({ github, files: { [CI_PATH]: null } });
  const pull = await app.open({ fork: true, author: "visitor" });
  app.repo.otherCi.reportStatus(pull.head, { context: "buildkite", state: "error" });
  await app.settle();
  expect(app.lastDirective()).toBe("CONTINUE");
  for (const change of [null, ...SAMPLE_PUSHES.slice(1)]) {
    if (change) await app.push(pull, change);
    app.repo.otherCi.reportCheck(pull.head, FAILED);
    await app.settle();
  }
  expect(app.comment(pull)).toMatch(/at a dead end.*adds up.*outside GitHub Actions/s);
});

test("the Action finds the pull request of a status or a check suite, unless Actions reported it", async () => {
  const scene = await actionScene({ github });
  const { head } = await scene.open([SAMPLE_PUSHES[0]]);
  const found = async (name: string, payload: object) =>
    (await scene.run({ name, payload }, { "find-only": true })).outputs["pull-requests"];
  const suiteOf = (slug: string) => ({ check_suite: { head_sha: head, app: { slug } } });
  expect([
    await found("status", { sha: head, state: "failure" }),
    await found("status", { sha: head, state: "pending" }),
    await found("status", { sha: scene.repo.tip, state: "failure" }),
    await found("check_suite", suiteOf("jenkins")),
    await found("check_suite", suiteOf("github-actions")),
  ]).toEqual(["[1]", "[]", "[]", "[1]", "[]"]);
});

test("the Action waits for a late log, and does not go red", async () => {
  const scene = await actionScene();
  await scene.open([SAMPLE_PUSHES[0]]);
  scene.github.failNext({
    route: "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs",
    status: 404,
    times: 5,
  });
  expect(await scene.run()).toMatchObject({ code: 0, outputs: { directive: "CONTINUE" } });
});

test("with a released workflow's permissions and stale lists, the Action re-runs a lost job to its end", async () => {
  const scriptJob = ({ event, attempt }) =>
    event === "pull_request" && attempt === 1 ? { ...PASSING, ending: "runner-lost" as const } : PASSING;
  const scene = await actionScene({ github: { scriptJob } });
  await scene.open([SAMPLE_PUSHES[0]]);
  scene.repo.freezeSearchIndex();
  const token = workflowToken(scene.github, OLD_PERMISSIONS);
  expect(await scene.run(scene.ciEnded(), {}, { token })).toMatchObject({
    code: 0,
    outputs: { directive: "CONVERGE" },
  });
});

test.each([false, true])(
  "with stale lists the Action ends a round (old dispatch: %s)",
  async (oldDispatch) => {
    const scene = await actionScene({
      github: { oldDispatch },
      model: byPersona({ hacker: replacing(ROUNDED) }),
    });
    scene.repo.freezeSearchIndex();
    const pull = await scene.stuck();
    expect((await scene.run()).code).toBe(0);
    expect(scene.ownComments(pull)).toEqual([expect.stringContaining(ROUNDED)]);
  },
);

test("the App repeats a dispatch that had no effect, once its run would have been listed", async () => {
  const app = await appScene({ github: { scriptJob: scriptedCi } });
  app.github.failNext({ route: DISPATCH, status: 502 });
  const pull = await app.stuck();
  await expect.poll(() => app.ledger(pull).rounds[0].end?.kind, PATIENTLY).toBe("finished");
  expect(app.errors.splice(0)).toEqual([expect.stringContaining("502")]);
  expect(app.gateRuns()).toHaveLength(app.ledger(pull).rounds[0].usage.runs);
});

test("a sweep stops asking once an installation's quota is short", async () => {
  const app = await appScene({ env: { LATERAL_WORKERS: "1" } });
  for (const name of ["a", "b", "c"])
    await app.github.createRepository({ owner: "acme", name, files: { a: "" } });
  const listsRead = async (remaining: number) => {
    app.github.setRateLimitRemaining(remaining);
    const before = app.github.requests.length;
    await app.sweep();
    return app.github.requests.slice(before).filter(({ path }) => path.endsWith("/pulls")).length;
  };
  expect([await listsRead(900), await listsRead(5_000)]).toEqual([1, 4]);
});
