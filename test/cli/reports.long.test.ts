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

test("a report that the command cut off is named in one warning", async () => {
  const command = ["--", "sh", "-c", "echo '<testsuite><testcase name=' > report.xml; exit 1"];
  const { warnings } = await lateral.json(brokenBranch(), ["run", "--no-experiments", ...command]);
  expect(warnings.filter((warning) => warning.includes("JUnit report that was cut off"))).toHaveLength(1);
});
