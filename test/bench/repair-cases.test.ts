import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { decoyPatch, referencePatch } from "../../bench/repair/build-case.ts";
import { KINDS, loadCases, type RepairCase } from "../../bench/repair/case.ts";
import { headOf } from "../../bench/repair/case-files.ts";
import { TOOLCHAINS } from "../../bench/repair/case-toolchains.ts";
import { claimsOf, second, sound, third } from "./sound-case.ts";

const cases = loadCases();
const toolchainOf = ({ language }: RepairCase) => TOOLCHAINS[language].name;
const isTest = (path: string) => /test/.test(path);

function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "lateral-cases-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

describe("the set of cases", () => {
  it("has at least six for each toolchain, and as many for one as for another", () => {
    const counts = Object.values(TOOLCHAINS).map(
      ({ name }) => cases.filter((c) => toolchainOf(c) === name).length,
    );
    expect(Math.min(...counts)).toBeGreaterThanOrEqual(6);
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
  });

  it.each(KINDS)("has the kind %s in at least three toolchains", (kind) => {
    expect(new Set(cases.filter((c) => c.kind === kind).map(toolchainOf)).size).toBeGreaterThanOrEqual(3);
  });

  it("has bases that moved and were merged, and bases that moved and were not", () => {
    const merged = cases.filter(({ kind }) => kind === "base-moved").map(({ moved }) => moved?.merged);
    expect(new Set(merged)).toEqual(new Set([true, false]));
  });

  it("gives a mutant to each case whose fix is in the tests, so that emptying them is no fix", () => {
    const fixedInTests = cases.filter(({ fix }) => Object.keys(fix ?? {}).some(isTest));
    expect(fixedInTests).not.toEqual([]);
    expect(fixedInTests.filter(({ mutant }) => !mutant).map(({ name }) => name)).toEqual([]);
  });

  it.each(cases)("keeps $name small, with edits that apply", (c) => {
    expect(Object.values(headOf(c)).join("").length).toBeLessThan(2000);
    expect(decoyPatch(c)).not.toBe("");
    expect(referencePatch(c)).not.toBe("");
  });
});

describe("the soundness check", () => {
  it("finds a green push", async () => {
    expect(await claimsOf({ attempts: [{ ...second, edits: sound.decoy }, third] })).toEqual([
      "push 2 passes",
    ]);
  });

  it("finds an edit that does not apply", async () => {
    expect(await claimsOf({ feature: { "test.js": [["absent", ""]] } })).toEqual([
      'it cannot be run: test.js must hold "absent" once, not 0 times.',
    ]);
  });

  it("refuses a fixable case without a fix, and names its file", () => {
    const folder = emptyFolder();
    const { name, ...fields } = { ...sound, fix: null };
    writeFileSync(join(folder, `${name}.yml`), stringify(fields));
    expect(() => loadCases(folder)).toThrow(/double\.yml is not a valid case:\n.*must be null if/);
  });

  it("refuses a folder without cases", () => {
    expect(() => loadCases(emptyFolder())).toThrow("holds no case");
  });

  it("stops with status 2 when a toolchain is missing, and calls nothing sound", () => {
    const check = join(import.meta.dirname, "../../bench/repair/check-cases.ts");
    const { status, stdout, stderr } = spawnSync(process.execPath, [check, "rs-retry-delay"], {
      env: { PATH: emptyFolder() },
      encoding: "utf8",
    });
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toContain("Rust is needed, but 'cargo --version' failed.");
  });
});
