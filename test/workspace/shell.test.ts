import { expect, test } from "vitest";
import { Pool } from "../../src/workspace/copies/pool.ts";
import { startAndEnd } from "../../src/workspace/shell.ts";
import { GitRepo } from "../support/git-repo.ts";
import { lacks, openOn, shellOf } from "./support.ts";

test.skipIf(lacks("bubblewrap"))("a shell line builds on the changes that it is given", async (context) => {
  using repo = new GitRepo({ ".gitignore": "*.log\n", a: "1\n", "old/x": "x", "old/y": "y" });
  const run = shellOf(await openOn(context, "bubblewrap", repo, "true"));
  const first = await run("echo 2 >> a; touch b.log; rm -r old; mkdir old; printf z > old/x; exit 3");
  expect(first.ending).toBe("exited with 3");
  expect(first.changes.map(({ path, before, after }) => [path, before, after])).toEqual([
    ["a", "1\n", "1\n2\n"],
    ["old/x", "x", "z"],
    ["old/y", "y", null],
  ]);
  expect(await run("cat a; ls . old", first.changes)).toEqual({
    ending: "exited with 0",
    output: "1\n2\n.:\na\nold\n\nold:\nx\n",
    changes: first.changes,
  });
});

test("long output keeps its start and its end, within any limit", () => {
  const text = `start${"😀".repeat(500)}end`;
  expect(startAndEnd(text, 100)).toMatch(/^start.*\n.*left out.*\n.*end$/);
  expect(startAndEnd(text, text.length)).toBe(text);
  for (let most = 0; most < 60; most++) {
    expect(startAndEnd(text, most).length).toBeLessThanOrEqual(most);
    expect(startAndEnd(text, most).isWellFormed()).toBe(true);
  }
});

test("one who leaves a pool's queue takes nothing from those behind", async () => {
  const pool = new Pool(1, () => null);
  const held = Promise.withResolvers<string>();
  const stop = new AbortController();
  const turns = [
    pool.lend(() => held.promise),
    pool.lend(async () => "second", stop.signal).catch((reason: unknown) => reason),
    pool.lend(async () => "third"),
  ];
  stop.abort("left");
  expect(await turns[1]).toBe("left");
  held.resolve("first");
  expect(await Promise.all(turns)).toEqual(["first", "left", "third"]);
});
