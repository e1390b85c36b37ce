import { expect, test } from "vitest";
import { Batcher } from "../../src/entry/app/database/batcher.ts";

test("a failed write fails only the items that were in it", async () => {
  const writes = [];
  const batcher = new Batcher(async (items) => {
    writes.push(items);
    if (items.includes("b")) throw new Error("refused");
  });
  const outcomes = await Promise.allSettled(["a", "b", "c"].map((item) => batcher.add([item])));
  await batcher.add(["d"]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "rejected"]);
  expect(writes).toEqual([["a"], ["b", "c"], ["d"]]);
});
