import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resolvePatch, toPatch } from "../../src/core/patch.ts";
import { readerOf } from "../support/memory-source.ts";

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

  const folder = mkdtempSync(join(tmpdir(), "lateral-patch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  execFileSync("git", ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"], {
    cwd: folder,
    input: patch,
  });
  const file = join(folder, path);
  expect(existsSync(file) ? readFileSync(file, "utf8") : null).toBe(after);
});

test.each([{}, { "a.txt": "other\n" }])("a patch does not apply to %j", async (files) => {
  const patch = toPatch([{ path: "a.txt", before: "a\n", after: "b\n", executable: false }]);
  expect(await resolvePatch(patch, readerOf(files))).toBeNull();
});

test("a patch over the size limit is refused", () => {
  expect(toPatch([{ path: "a", before: null, after: "x".repeat(20_000), executable: false }])).toBeNull();
});
