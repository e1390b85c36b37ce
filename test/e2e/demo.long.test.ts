import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { diffsIn } from "./scene.ts";

const run = (script: string, env: object) =>
  promisify(execFile)(process.execPath, [script], { env: { PATH: process.env.PATH, ...env } });

test("the demo takes the built App to a verified diff with no model", async () => {
  const { stdout } = await run("examples/demo/main.ts", {});
  expect(stdout).toMatch(/CONTINUE.*CONTINUE.*UNSTUCK.*EVALUATE.*1 verified way forward/s);
  expect(diffsIn(stdout)).toEqual([expect.stringContaining("-  return Math.trunc(")]);
  expect(stdout).toContain("0 model requests");
});
