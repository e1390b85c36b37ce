import { expect, test } from "vitest";
import { SAMPLE_FILES, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { failing, PASSING, scriptedCi } from "../action/scripted-ci.ts";
import { byPersona, CI_PATH, ROUNDED, replacing } from "../e2e/scene.ts";
import { workflowRunning } from "../stand-in/scene.ts";
import { settings, tickScene } from "./scene.ts";

const model = byPersona({ hacker: replacing(ROUNDED), architect: replacing("Math.floor(price * 100)") });
const DISPATCH = {
  ...settings("gate: dispatch"),
  [CI_PATH]: SAMPLE_FILES[CI_PATH].replace("on:\n", "on:\n  workflow_dispatch:\n"),
};
const GATES = [
  ["the gate workflow", {}],
  ["the dispatch gate", DISPATCH],
] as const;
const HANG = { conclusion: "cancelled", ending: "timed-out", output: "=== RUN   TestDrain" } as const;

const verdictOn = (scene, persona: string) =>
  scene.ledger().candidates.find(({ personas, dropsChange }) => personas.includes(persona) && !dropsChange)
    ?.verdict;

test.each(GATES)("%s reproduces a hang, verifies its fix and fails a patch that hangs", async (_, files) => {
  const scriptJob = (run) => (scriptedCi(run) === PASSING ? PASSING : HANG);
  const scene = await tickScene({ lean: false, model, files, scriptJob });
  await scene.pushThrice();
  await scene.settle();
  expect(verdictOn(scene, "hacker").kind).toBe("verified");
  expect(verdictOn(scene, "architect")).toMatchObject({
    kind: "failed",
    reason: expect.stringContaining("TestDrain"),
  });
});

test("a trial whose runner was lost is inconclusive", async () => {
  const isTrial = (run) => /-product-/.test(run.inputs.key ?? "");
  const scriptJob = (run) =>
    isTrial(run) ? { ...PASSING, ending: "runner-lost" as const } : scriptedCi(run);
  const scene = await tickScene({ model, scriptJob });
  await scene.pushThrice();
  await scene.settle();
  expect(verdictOn(scene, "hacker")).toMatchObject({
    kind: "inconclusive",
    reason: expect.stringMatching(/infrastructure/),
  });
});

test.each([
  ...GATES.map(([name, files]) => [name, { files }] as const),
  ["a server whose dispatch names no run", { oldDispatch: true }] as const,
])("with stale lists, %s runs each trial once and verifies the fix", async (_, options) => {
  const scene = await tickScene({ lean: false, model, ...options });
  await scene.pushThrice();
  scene.repo.freezeSearchIndex();
  await scene.settle();
  expect(verdictOn(scene, "hacker").kind).toBe("verified");
  expect(scene.gateRuns()).toHaveLength(scene.ledger().rounds[0].usage.runs);
  expect(await scene.repo.refs("refs/lateral/")).toEqual([]);
});

test("a trial that drops out of every list is followed by its id", async () => {
  const scene = await tickScene({ model });
  scene.github.onRequest(() => {
    for (const run of scene.gateRuns()) run.isListed = false;
  });
  await scene.pushThrice();
  await scene.settle();
  expect(verdictOn(scene, "hacker").kind).toBe("verified");
});

test.each(GATES)(
  "a dispatch to %s whose answer was lost is not repeated while its run is unlisted",
  async (_, files) => {
    const scene = await tickScene({ files, dispatchDelayMs: 1_500 });
    await scene.pushThrice();
    scene.repo.freezeSearchIndex();
    await scene.pull().publishMerge();
    const route = "POST /repos/{owner}/{repo}/actions/workflows/{workflow_id}/dispatches";
    scene.github.failNext({ route, status: 502, afterEffect: true });
    await expect(scene.look()).rejects.toThrow("502");
    await scene.look().catch((error) => expect(error.retryAt).toBeGreaterThan(Date.now()));
    await scene.github.idle();
    await scene.settle();
    expect(
      scene.gateRuns().filter(({ inputs, headBranch }) => /control-1$/.test(inputs.key ?? headBranch)),
    ).toHaveLength(1);
    expect(scene.ledger().rounds[0].baseline).not.toBeNull();
  },
);

/** The first push also changes a workflow, so that GitHub wants the workflows permission for a ref on it. */
async function pushWithWorkflow(scene) {
  const [first] = SAMPLE_PUSHES;
  await scene.push({
    ...first,
    files: { ...first.files, ".github/workflows/new.yml": workflowRunning("true", "schedule") },
  });
  await scene.push();
  await scene.push();
}

test("a commit that may have no ref is tried without one", async () => {
  const scene = await tickScene({ lean: false, model, guardsEveryRef: true });
  await pushWithWorkflow(scene);
  await scene.settle();
  expect(verdictOn(scene, "hacker").kind).toBe("verified");
  expect(await scene.repo.refs("refs/lateral/")).toEqual([]);
});

test("the dispatch gate, which needs a branch, says what to change", async () => {
  const scene = await tickScene({ files: DISPATCH });
  await pushWithWorkflow(scene);
  await scene.settle();
  expect(scene.comment()).toContain("Update the branch from its base, or use the gate workflow");
});

test.each([
  ["the merge", {}],
  ["the bare head", { [CI_PATH]: workflowRunning("node --test", "push") }],
])("where CI ran on %s, a fix on the base is found before GitHub merges it", async (_, files) => {
  const isFixed = ({ repository, inputs, sha }) =>
    repository.git.text(inputs.sha ?? sha, "src/rates.js") !== null;
  const scene = await tickScene({
    files,
    scriptJob: (run) =>
      isFixed(run) || (run.headBranch === "main" && run.event === "push") ? PASSING : failing(),
  });
  await scene.pushThrice();
  await scene.repo.commit({
    message: "Add the rates",
    files: { "src/rates.js": "export const VAT = 20;\n" },
  });
  await scene.settle();
  expect(scene.ledger().candidates.find(({ title }) => title === "Merge `main`")?.verdict.kind).toBe(
    "verified",
  );
  expect(scene.comment()).not.toMatch(/has not moved|already ran on the merge|its latest commit/);
});
