import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { read } from "./helpers.ts";

function run(reporter: string, tests: string): string {
  const folder = mkdtempSync(join(tmpdir(), "lateral-"));
  try {
    writeFileSync(join(folder, "a.test.mjs"), `import { before, describe, it } from "node:test";\n${tests}`);
    return spawnSync(process.execPath, ["--test", `--test-reporter=${reporter}`], {
      cwd: folder,
      encoding: "utf8",
    }).stdout;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe.each(["spec", "tap"])("the %s reporter of the Node that runs these tests", (reporter) => {
  it("shows a failing test passing once it is repaired", async () => {
    const red = await read(
      run(reporter, `describe("cart.js", () => it("adds", () => { throw new Error("no"); }));`),
    );
    expect(red).toMatchObject({ failures: [{ test: "cart.js > adds" }], tests: { run: 1, skipped: 0 } });

    const green = await read(run(reporter, `describe("cart.js", () => it("adds", () => {}));`), {
      watch: ["cart.js > adds"],
    });
    expect(green).toMatchObject({ failures: [], tests: { run: 1 }, watched: [{ outcome: "passed" }] });
  });

  it("counts no test in a file that was emptied", async () => {
    expect((await read(run(reporter, ""))).tests).toEqual({ run: 0, skipped: 0 });
  });

  it("keeps namesakes under different parents apart, even when a hook cancels them", async () => {
    const suite = (name: string): string =>
      `describe("${name}", () => { before(() => { throw new Error("no"); }); it("x", () => {}); });\n`;
    const { failures } = await read(run(reporter, suite("a") + suite("b")));
    expect(failures.map(({ test }) => test)).toEqual(["a", "a > x", "b", "b > x"]);
  });
});
