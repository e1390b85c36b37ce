import { expect, test } from "vitest";
import { brokenBranch, SUM, useLateral } from "./local.ts";

const lateral = useLateral();
const QUIET = ["--", "node", "--test", "--test-reporter=junit", "--test-reporter-destination=junit.xml"];

test("a command that prints nothing is judged by the report that it writes", async () => {
  const repo = brokenBranch({ ".gitignore": "junit.xml\n" });
  const { code, stdout, stderr } = await lateral.call(repo.root, ["run", ...QUIET]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(`+${SUM}`) });
  expect(stdout + stderr).toMatch(/junit \w+ adds|test adds/);

  const leavesEarly = repo.patch({ "sum.mjs": `process.exit(0);\n${SUM.replace("+", "-")}` });
  const patch = repo.write({ "../early.diff": leavesEarly }).path("../early.diff");
  expect((await lateral.json(repo, ["gate", "--patch", patch, ...QUIET])).code).toBe(1);
});
