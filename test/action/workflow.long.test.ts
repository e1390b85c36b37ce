import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { INPUT_NAMES, parseInputs } from "../../src/entry/action/inputs.ts";
import { diffsIn } from "../e2e/scene.ts";
import { bundle, MANIFEST, ROOT } from "./run-action.ts";

/** Looks without starting it: act must never start outside its own network namespace. */
function isInstalled(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

test("action.yml declares the inputs that are read, with the same defaults", () => {
  expect(Object.keys(MANIFEST.inputs).sort()).toEqual(INPUT_NAMES.toSorted());
  const declared = (name: string) => MANIFEST.inputs[name].default ?? "";
  expect(parseInputs(declared)).toEqual(
    parseInputs((name) => (name.endsWith("-token") ? declared(name) : "")),
  );
});

test.skipIf(!isInstalled("actionlint"))("actionlint accepts the example workflow", () => {
  expect(
    execFileSync("actionlint", ["examples/lateral-triage.yml", "examples/lateral-step.yml"], {
      cwd: ROOT,
      encoding: "utf8",
    }),
  ).toBe("");
});

const lacksAct = !isInstalled("act") || !isInstalled("bwrap");

/** Runs a script of this folder where there is no network but loopback. */
async function withoutNetwork(script: string) {
  const home = mkdtempSync(join(tmpdir(), "lateral-act-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const { stdout } = await promisify(execFile)("bwrap", [
    ...["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"],
    ...[process.execPath, join(import.meta.dirname, script), await bundle(), home],
  ]);
  return JSON.parse(stdout);
}

test.skipIf(lacksAct)("the example step runs under act, and the job stays red", async () => {
  const { code, log, comments, head, violations } = await withoutNetwork("step-under-act.ts");
  expect({ code, comments, violations }, log).toEqual({
    code: 1,
    comments: [expect.any(String)],
    violations: [],
  });
  expect(log).toMatch(/Success - Main Lateral/);
  expect(log).not.toContain("::warning");
  expect(comments[0]).toContain(head.slice(0, 7));
  expect(diffsIn(comments[0])).not.toEqual([]);
});

test.skipIf(lacksAct)("the example workflow runs under act", async () => {
  const { ciEnded, chatter, command, sweep, button, violations } = await withoutNetwork("under-act.ts");

  expect(ciEnded, ciEnded.log).toMatchObject({
    code: 0,
    jobs: ["find", "triage"],
    comments: [expect.any(String)],
  });
  expect(diffsIn(ciEnded.comments[0])).toEqual([]);
  expect(chatter.jobs, chatter.log).toEqual([]);
  expect(command, command.log).toMatchObject({
    code: 0,
    jobs: ["find", "triage"],
    comments: [expect.any(String)],
  });
  expect(diffsIn(command.comments[0])).not.toEqual([]);
  expect(sweep, sweep.log).toMatchObject({ code: 0, jobs: ["find"], comments: command.comments });
  expect(button, button.log).toMatchObject({ code: 0, jobs: ["find", "triage"], comments: command.comments });
  expect(button.log).toMatch(/OK ref: .*OK run: .*OK log: /s);
  expect([chatter.code, violations], chatter.log).toEqual([0, []]);
});
