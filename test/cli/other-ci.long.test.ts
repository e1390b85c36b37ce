import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../support/model-server.ts";
import { ciClones } from "../workspace/ci-clones.ts";
import { brokenBranch, SUM, TEST, useLateral } from "./local.ts";

const lateral = useLateral();
const FIX = {
  title: "Add again",
  diagnosis: "The sum subtracts.",
  assumption: "That the operator was right.",
  edits: [{ path: "sum.mjs", search: "a - b", replace: "a + b" }],
};

test.each([
  ["gitlab", 20, false],
  ["gitlab", 1, true],
  ["jenkins", "merge", false],
  ["jenkins", "head", true],
  ["circleci", "full", false],
  ["circleci", "blobless", true],
])(
  "`lateral run` finds the fix on %s (%s), in a container that allows no sandbox",
  async (system, how, lacksBase) => {
    const repo = brokenBranch();
    repo.write({ "../bin/bwrap": { executable: "#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1" } });
    const { cwd, env } = ciClones(repo)[system](how);
    const model = await startModelServer(() => ({ json: FIX }));
    onTestFinished(() => model.close());

    const { code, stdout, stderr } = await lateral.start(cwd, ["run", ...TEST], {
      ...env,
      PATH: [repo.path("../bin"), process.env.PATH].join(delimiter),
      ...(lacksBase && {
        OPENAI_BASE_URL: model.url,
        LATERAL_MODEL: "scripted",
        OPENAI_API_KEY: "plain-test-key",
      }),
    }).finished;

    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(`+${SUM}`) });
    expect(stderr).toContain("bubblewrap does not work here");
    expect(stderr.includes("This clone lacks")).toBe(lacksBase);
    expect(stdout + stderr).not.toContain("\x1b");
    expect(stdout).not.toContain("is to blame");
    expect(execFileSync("git", ["status", "--porcelain"], { cwd, encoding: "utf8" })).toBe("");
  },
);
