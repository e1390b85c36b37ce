import { expect, test } from "vitest";
import type { ReadFile } from "../../src/core/change.ts";
import { applyEdits } from "../../src/personas/edits.ts";
import { readerOf } from "../support/memory-reader.ts";

const latin1: ReadFile = async () => ({
  kind: "text",
  text: "café\n",
  executable: false,
  encoding: "latin1",
});
const replacing = (search: string, replace: string) => ({ path: "a.txt", search, replace });

test("an edited file keeps its encoding", async () => {
  expect(await applyEdits([replacing("caf", "th"), replacing("é", "ÿ")], latin1)).toEqual({
    ok: true,
    changes: [{ path: "a.txt", before: "café\n", after: "thÿ\n", executable: false, encoding: "latin1" }],
  });
});

test.each(["€", "🙂"])("%s goes back to the persona, unless the file is UTF-8", async (character) => {
  const edits = [replacing("é", character)];
  expect(await applyEdits(edits, latin1)).toEqual({
    ok: false,
    problem: expect.stringContaining(`not UTF-8, so it cannot hold "${character}"`),
  });
  expect(await applyEdits(edits, readerOf({ "a.txt": "café\n" }))).toMatchObject({ ok: true });
});

const token = `ghp_${"a1B2".repeat(9)}`;

test.each([
  [
    "a line of an earlier push",
    "return round(sum);",
    'the file has "\\treturn ceil(sum);", not "return round(sum);"',
  ],
  [
    "other indentation",
    "{\n  return ceil(sum);",
    'the file has "\\treturn ceil(sum);", not "  return ceil(sum);"',
  ],
  ["a diff's marker", "+total() {", 'the file has "total() {", not "+total() {"'],
  ["a credential", "key = '[REDACTED]'", `the file has "key = '[REDACTED]';", not "key = '[REDACTED]'"`],
  ["nothing like it", "(\\bround\\b)(.*)$", "as plain text"],
])("a search with %s is told what the file holds", async (_what, search, ending) => {
  const read = readerOf({ "a.txt": `key = '${token}';\ntotal() {\n\treturn ceil(sum);\n}\n` });
  const { problem } = await applyEdits([replacing(search, "x")], read);
  expect(problem.split("; ").at(-1).slice(-ending.length)).toBe(ending);
});
