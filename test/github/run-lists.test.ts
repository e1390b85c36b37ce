import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { failing, PASSING, scriptedCi } from "../action/scripted-ci.ts";
import { CI_PATH } from "../e2e/scene.ts";
import { workflowRunning } from "../stand-in/scene.ts";
import { DRY_RUN, tickScene } from "./scene.ts";

const SPINNING = "UNSTUCK: The last 3 pushes failed the same way.";
const TITLE_PATH = ".github/workflows/title.yml";

test("a stale list hides neither the pushes nor the end of a run", async () => {
  const scene = await tickScene({ files: DRY_RUN });
  const release = scene.github.holdRuns();
  await scene.push();
  scene.repo.freezeSearchIndex();
  release();
  await scene.github.idle();
  expect(await scene.decided()).toMatch(/^CONTINUE/);
  await scene.push();
  await scene.push();
  expect(await scene.decided()).toBe(SPINNING);
});

test("a stale list does not make an old run the base branch's", async () => {
  const scene = await tickScene({ scriptJob: (run) => (run.number === 1 ? PASSING : failing()) });
  scene.repo.freezeSearchIndex();
  await scene.repo.commit({ message: "Break it", files: { "NOTES.md": "Broken.\n" } });
  await scene.push();
  expect(await scene.decided()).toBe("WAIT: The base branch fails the same way.");
});

test("a red workflow that a ruleset requires is judged like any other", async () => {
  const scene = await tickScene({ files: DRY_RUN });
  scene.repo.requiredWorkflows.push(CI_PATH);
  await scene.pushThrice();
  expect(await scene.decided()).toBe(SPINNING);
});

test("a small pull_request workflow does not hide CI that runs on push", async () => {
  const scene = await tickScene({
    files: {
      ...DRY_RUN,
      [CI_PATH]: workflowRunning("node --test", "push"),
      [TITLE_PATH]: workflowRunning("true"),
    },
    scriptJob: (run) => (run.workflow.path === TITLE_PATH ? PASSING : scriptedCi(run)),
  });
  await scene.pushThrice();
  expect(await scene.decided()).toBe(SPINNING);
});

test("a workflow on both events counts once, and a failed pull_request run waits for no push run", async () => {
  const scene = await tickScene({
    files: {
      [CI_PATH]: SAMPLE_FILES[CI_PATH].replace("    branches: [main]\n", ""),
      ".github/workflows/preview.yml": workflowRunning("true", "push"),
    },
  });
  scene.github.holdRuns(({ workflow }) => workflow.path.endsWith("preview.yml"));
  await scene.push();
  expect((await scene.look()).facts.history.head).toMatchObject({
    unfinished: false,
    checks: [{ name: "test" }],
  });
});

test("a new token pays for a reply once more, and then gets it free again", async () => {
  const scene = await tickScene({ scriptJob: () => PASSING });
  await scene.push();
  const { quota } = scene.github.installation();
  const cost = async () => {
    const before = quota.remaining;
    expect(await scene.decided()).toMatch(/^CONVERGE/);
    return before - quota.remaining;
  };
  // The first look has GitHub work out the merge, which changes the pull request.
  const [cold, , warm] = [await cost(), await cost(), await cost()];
  scene.renewToken();
  expect(warm).toBeLessThan(cold);
  expect([await cost(), await cost()]).toEqual([cold, warm]);
});
