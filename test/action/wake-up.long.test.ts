import { expect, onTestFinished, test, vi } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { workflowsWrittenBy } from "../setup/written.ts";
import { actionsSettings, idleForSixtyDays, listenersOf } from "../stand-in/actions/settings.ts";
import { actionScene, SWEEP } from "./scene.ts";
import { PASSING, scriptedCi } from "./scripted-ci.ts";

const TRIAGE = ".github/workflows/lateral.yml";
const isPreview = ({ workflow }) => workflow.name === "Preview";

/** A dead end, on whose last push the preview ends after the tests. */
async function previewEndsLast(version: "release" | "today") {
  const scriptJob = (run) => (isPreview(run) ? PASSING : scriptedCi(run));
  const scene = await actionScene({ files: workflowsWrittenBy(version), github: { scriptJob } });
  const pull = await scene.open(SAMPLE_PUSHES.slice(0, 2));
  const release = scene.github.holdRuns(isPreview);
  await pull.push(SAMPLE_PUSHES[2]);
  await scene.github.idle();
  await pull.publishMerge();
  expect((await scene.run()).outputs.directive).toBe("WAIT");
  expect((await scene.run(SWEEP, { "find-only": true })).outputs["pull-requests"]).toBe("[]");
  release();
  await scene.github.idle();
  const { payload } = scene.github.deliveries.findLast(({ event }) => event === "workflow_run");
  return { ...scene, pull, ended: { name: "workflow_run", payload } };
}

test("a workflow that the gate leaves out wakes the triage workflow when it ends last", async () => {
  const { repo, ended, run } = await previewEndsLast("today");
  expect(listenersOf(repo, ended)).toEqual([TRIAGE]);
  expect((await run(ended)).outputs).toMatchObject({ directive: "UNSTUCK", verified: "1" });
  expect((await run(SWEEP, { "find-only": true })).outputs["pull-requests"]).toBe("[]");
});

test("the release's triage workflow sleeps through that, and its sweep catches up", async () => {
  const { repo, ended, run } = await previewEndsLast("release");
  expect(listenersOf(repo, ended)).toEqual([]);
  expect((await run(SWEEP)).outputs).toMatchObject({ directive: "UNSTUCK", verified: "1" });
});

test.each([
  ["release", []],
  ["today", [TRIAGE]],
] as const)("after 60 idle days, a command under the files of %s starts %j", async (version, started) => {
  const scene = await actionScene({ files: workflowsWrittenBy(version) });
  expect(listenersOf(scene.repo, SWEEP)).toHaveLength(1);
  idleForSixtyDays(scene.repo);
  expect(listenersOf(scene.repo, { name: "issue_comment", payload: {} })).toEqual(started);
});

test("a round whose gate a policy blocks ends, and says what to check", async () => {
  const scene = await actionScene();
  const pull = await scene.stuck();
  actionsSettings(scene.repo).forbidden.add("workflow_dispatch");
  await scene.run(scene.ciEnded(), { "timeout-minutes": 0.01 });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 10 * 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect((await scene.run()).outputs.verified).toBe("0");
  expect(scene.ownComments(pull)[0]).toContain("Check that the Actions policies");
});
