import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import type { FileChange, ReadFile } from "../../src/core/change.ts";
import { changedLineCount, resolvePatch, toPatch } from "../../src/core/patch.ts";
import { readerOf } from "../support/memory-reader.ts";

function folderWith(files: Record<string, string>, encoding: BufferEncoding): string {
  const folder = mkdtempSync(join(tmpdir(), "lateral-patch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, encoding);
  return folder;
}

function gitApply(
  patch: string,
  files: Record<string, string>,
  path: string,
  encoding: BufferEncoding,
  ...options: string[]
) {
  const cwd = folderWith(files, encoding);
  execFileSync("git", ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", ...options], {
    cwd,
    input: patch,
  });
  return existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), encoding) : null;
}

const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

test.each([
  ["a.txt", "a\nb\n", "a\nc\n"],
  ["a.txt", "a\nb", "a\nc"],
  ["a.txt", "a\nb", "a\nb\n"],
  ["a.txt", "a\nb\n", "a\nb"],
  ["a.txt", "a\r\nb\r\n", "a\r\nc\r\n"],
  ["a.txt", "\uFEFFa\nb\n", "\uFEFFz\nb\n"],
  ["a.txt", "-- a\n++ b\n", "-- c\n@@ d\n"],
  ["a.txt", "a\fb\u2028c\n", "a\fb\u2028d\n"],
  ["a.txt", "a\n", ""],
  ["a.txt", "", "a\n"],
  ["a.txt", "a\n", null],
  ["a.txt", "", null],
  ["a.txt", null, "a\n"],
  ["__init__.py", null, ""],
  ["with space.txt", "a\n", "b\n"],
  ['naïve "名".txt', null, "b\n"],
])("git and Lateral agree on the patch of %j from %j to %j", async (path, before, after) => {
  const changes = [
    { path, before, after, executable: false },
    { path: "z.txt", before: "1\n", after: "2\n", executable: false },
  ];
  const files = { "z.txt": "1\n", ...(before === null ? {} : { [path]: before }) };
  const patch = toPatch(changes);
  expect(await resolvePatch(patch, readerOf(files))).toEqual(changes);

  expect(gitApply(patch, files, path, "utf8")).toBe(after);
});

test.each([{}, { "a.txt": "other\n" }])("a patch does not apply to %j", async (files) => {
  const patch = toPatch([{ path: "a.txt", before: "a\n", after: "b\n", executable: false }]);
  expect(await resolvePatch(patch, readerOf(files))).toBeNull();
});

test("a patch over the size limit is refused", () => {
  expect(toPatch([{ path: "a", before: null, after: "x".repeat(20_000), executable: false }])).toBeNull();
});

describe("a file that is not UTF-8", () => {
  const path = "menu du café.txt";
  const reader =
    (text: string | null): ReadFile =>
    async () =>
      text === null ? { kind: "missing" } : { kind: "text", text, executable: false, encoding: "latin1" };

  async function roundTrip(before: string | null, after: string | null): Promise<string> {
    const change: FileChange = { path, before, after, executable: false, encoding: "latin1" };
    const patch = toPatch([change]);
    expect(gitApply(patch, before === null ? {} : { [path]: before }, path, "latin1")).toBe(after);
    expect(await resolvePatch(patch, reader(before))).toEqual([change]);
    return patch;
  }

  test.each([
    ["far from other bytes", "é\n1\n2\n3\nold\n4\n5\n6\né\n"],
    ["just below them", "é\nold\n1\né\n"],
    ["at its end", "é\nold"],
    ["on both sides of them", "old\n1\né\nold\n2\n"],
  ])("keeps a readable patch for a change %s", async (_, before) => {
    const patch = await roundTrip(before, before.replaceAll("old", "new"));
    expect(patch).toContain("\n+new\n");
  });

  test.each([
    ["a changed line", "a\ncafé\nb\n", "a\nthé\nb\n", 6],
    ["the line after a change", "a\né\n", "b\nc\né\n", 5],
    ["a new file", null, "é\nb\n", 2],
    ["a deleted file", "é\n", null, 1],
    ["an emptied file", "é\n", "", 1],
    ["a long file", `${numbered(2_000, String)}é\n`, `${numbered(2_000, String)}${"è".repeat(300)}\n`, 4_002],
  ])("gets a binary patch when they are in %s", async (_, before, after, changedLines) => {
    const patch = await roundTrip(before, after);
    expect(patch).toContain("GIT binary patch");
    expect(changedLineCount(patch)).toBe(changedLines);
    expect(gitApply(patch, after === null ? {} : { [path]: after }, path, "latin1", "-R")).toBe(before);
  });

  test("keeps its bytes, whatever is changed", async () => {
    const text = fc
      .array(fc.constantFrom("a\n", "b\n", "c\n", "\n", "d\r\n", "é\n", "\x85\xff\n", "e"), { maxLength: 25 })
      .map((lines) => lines.join(""));
    const property = fc.asyncProperty(text, text, text, text, async (head, old, fresh, tail) => {
      fc.pre(old !== fresh);
      await roundTrip(head + old + tail, head + fresh + tail);
    });
    await fc.assert(property, { numRuns: 100, seed: 1 });
  });

  test("shares a patch with UTF-8 files", async () => {
    const changes: FileChange[] = [
      { path: "a", before: null, after: "é\n", executable: true, encoding: "latin1" },
      { path: "b", before: "é\n", after: "名\n", executable: false },
    ];
    const patch = toPatch(changes);
    expect(await resolvePatch(patch, readerOf({ b: "é\n" }))).toEqual(changes);
    expect(gitApply(patch, { b: "é\n" }, "b", "utf8")).toBe("名\n");
    expect(changedLineCount(patch)).toBe(3);
  });

  test("takes no binary patch that is damaged or made for other contents", async () => {
    const patch = await roundTrip("é\n", "è\n");
    expect(await resolvePatch(patch, reader("ê\n"))).toBeNull();
    expect(await resolvePatch(patch.replace(/(literal \d+\n.{6})./, "$1~"), reader("é\n"))).toBeNull();
  });

  test("takes git's own binary patch", async () => {
    const before = numbered(500, (index) => `é ${index * 7919}`);
    const after = before.replace("é 7919", "è");
    const cwd = folderWith({ a: before, ".gitattributes": "a binary" }, "latin1");
    const git = (...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });
    git("init");
    git("add", "a");
    writeFileSync(join(cwd, "a"), after, "latin1");
    const patch = git("diff", "--binary");
    expect(patch).toContain("\ndelta ");
    expect(await resolvePatch(patch, reader(before))).toMatchObject([{ after }]);
    expect(await resolvePatch(git("diff"), reader(before))).toBeNull();
  });
});

test.each([
  ["every tenth line", (index: number) => (index % 10 ? `line ${index}` : "new"), 4_000],
  ["every line", (index: number) => `new ${index}`, 40_000],
  [
    "a moved line and many others",
    (index: number) => (index % 10 ? `line ${index}` : `line ${19_990 - index}`),
    4_000,
  ],
])("a larger limit takes a long file with a change in %s", async (_, line, changedLines) => {
  const before = numbered(20_000, (index) => `line ${index}`);
  const change = { path: "a", before, after: numbered(20_000, line), executable: false };
  expect(toPatch([change])).toBeNull();
  const patch = toPatch([change], 5_000_000);
  expect(changedLineCount(patch)).toBe(changedLines);
  expect(gitApply(patch, { a: before }, "a", "utf8")).toBe(change.after);
  expect(await resolvePatch(patch, readerOf({ a: before }))).toEqual([change]);
});

test("past the search's limit, a file is replaced whole", async () => {
  const [before, after] = ["a", "b"].map((word) => `same\n${numbered(3_000, (index) => word + index)}end`);
  const change = { path: "a", before, after, executable: false };
  const patch = toPatch([change], 5_000_000);
  expect(patch).toContain("@@ -1,3002 +1,3002 @@\n-same\n");
  expect(gitApply(patch, { a: before }, "a", "utf8")).toBe(after);
  expect(await resolvePatch(patch, readerOf({ a: before }))).toEqual([change]);
});
