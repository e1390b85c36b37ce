import { expect, test } from "vitest";
import type { ReadFile } from "../../src/core/change.ts";
import { applyEdits } from "../../src/think/edits.ts";
import { readerOf } from "../support/memory-source.ts";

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
