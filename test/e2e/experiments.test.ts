import { expect, test } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { CI_PATH, diffsIn, NO_FIX, pushOf, ROUNDED, scene, workflowsRunning } from "./scene.ts";

const BROKEN_BASE = { "src/money.js": pushOf("0").files["src/money.js"] };
const NOTES = { files: { "notes.js": "export default 1;\n" } };

test("the diff that a check printed is tried as a patch", async () => {
  const app = await scene({ files: workflowsRunning("sed -i 's/ *$//' src/*.js && git diff --exit-code") });
  const pull = await app.open({ files: { "src/new.js": "export const a = 1;  \nexport const b = 2;\n" } });
  await app.say(pull, "/lateral");
  expect(app.comment(pull)).toContain("Apply the diff that the check printed** · Hacker");
  expect(diffsIn(app.comment(pull))[0]).toContain("+export const a = 1;\n");
});

test("a version that changed since the last green log reaches the briefing and the comment", async () => {
  const install = 'echo "Successfully installed left-pad-$(cat version.txt)"; node --test';
  const app = await scene({
    model: () => NO_FIX,
    files: { ...workflowsRunning(install), "version.txt": "1.0.0" },
  });
  const pull = await app.open({ files: { ...pushOf("0").files, "version.txt": "2.0.0" } });
  await app.say(pull, "/lateral");
  expect(app.comment(pull)).toContain("Researcher: Changed since the last green run: left-pad 1.0.0 → 2.0.0");
  expect(app.modelRequests[0].text).toContain("left-pad 1.0.0 → 2.0.0");
});

test("a base that has brought the fix since CI ran is named, and costs no token", async () => {
  const app = await scene({ model: () => NO_FIX, files: BROKEN_BASE });
  const pull = await app.open(NOTES);
  await app.repo.commit(pushOf(ROUNDED));
  pull.ageMerge();
  await app.say(pull, "/lateral all");
  await expect
    .poll(() => app.comment(pull), { timeout: 120_000 })
    .toMatch(/Architect: `main` has moved since CI ran, and the merge with \w+ passed/);
  expect(app.modelRequests).toEqual([]);
});

test("where CI tests the bare head, merging a base that has moved goes through the gate", async () => {
  const onPush = SAMPLE_FILES[CI_PATH].replace(/^on:.*^jobs:/ms, "on: push\njobs:");
  const app = await scene({ files: { ...BROKEN_BASE, [CI_PATH]: onPush } });
  const pull = await app.open(NOTES);
  await app.repo.commit(pushOf(ROUNDED));
  await app.settle();
  await app.say(pull, "/lateral");
  expect(app.comment(pull)).toMatch(/Merge `main`\*\* · Architect.*git merge main/s);
  expect(diffsIn(app.comment(pull))).toEqual([expect.stringContaining(ROUNDED)]);
});
