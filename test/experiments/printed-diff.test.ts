import { readdirSync, readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { changesPrintedIn } from "../../src/experiments/printed-diff.ts";
import { readerOf } from "../support/memory-reader.ts";

type Files = Record<string, string>;

const FOLDER = new URL("fixtures/printed-diff/", import.meta.url);
const TOOLS = readdirSync(FOLDER).flatMap((name) => (name.endsWith(".log") ? name.slice(0, -4) : []));

function fixture(tool: string): { log: string; before: Files; written: Files } {
  const text = (ending: string) => readFileSync(new URL(tool + ending, FOLDER), "utf8");
  return { log: text(".log"), ...JSON.parse(text(".json")) };
}

async function recovered(log: string, files: Files, chunkBytes = 4096): Promise<Files> {
  const bytes = Buffer.from(log);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  const changes = await changesPrintedIn(chunks, Object.keys(files), readerOf(files));
  return Object.fromEntries(changes.map(({ path, after }) => [path, after]));
}

const prefixed = (log: string, prefix: string) => log.replace(/[^\n]*\n/g, (line) => prefix + line);
const uncoloured = (log: string) => stripVTControlCharacters(log.replaceAll("\x1b(B", ""));
const formatted = (rows: string, path = "a.py") => `--- ${path}\n+++ ${path}\n${rows}\n`;

describe.each(TOOLS)("the diff from %s", (tool) => {
  const { log, before, written } = fixture(tool);

  test("gives what the tool itself writes", async () => {
    expect(Object.keys(written)).not.toEqual([]);
    expect(await recovered(log, before, 7)).toEqual(written);
  });

  test("is found in an Actions log, also when printed twice", async () => {
    const step = `##[group]Run check\n##[endgroup]\n${log}##[error]Process completed with exit code 1.\n`;
    expect(await recovered(prefixed(step + step, "2025-01-02T03:04:05.1234567Z "), before)).toEqual(written);
  });

  test("is found behind a task runner's prefix", async () => {
    expect(await recovered(prefixed(uncoloured(log), "shop:lint: "), before)).toEqual(written);
  });

  test("survives the loss of trailing white space, unless it adds some", async () => {
    const { "gen/api é.txt": _, ...rest } = written;
    expect(await recovered(uncoloured(log).replace(/[ \t\r]+\n/g, "\n"), before)).toEqual(rest);
  });

  test("changes nothing in files that have moved on", async () => {
    const moved = Object.fromEntries(Object.keys(written).map((path) => [path, `more\n${before[path]}`]));
    expect(await recovered(log, moved)).toEqual({});
  });
});

test.each([
  ["black", "+print(sys.argv)", "shop/cart.py"],
  ["cargo-fmt", "+    let j = 2;", "src/main.rs"],
  ["biome", "    18 15 │", "src/cart.js"],
  ["pre-commit", "@@ -14,5", "shop/cart.py"],
])("a diff from %s that stops at %j is skipped", async (tool, cut, path) => {
  const { log, before } = fixture(tool);
  const [head, tail] = uncoloured(log).split(cut);
  expect(tail).toBeDefined();
  expect(await recovered(head, before)).not.toHaveProperty([path]);
});

test.each([
  ["gofmt", "@@ -12,4", "... (output truncated)"],
  ["biome", "    ····· │", "  251 more lines truncated"],
  ["spotless-maven", "[ERROR]         @@ -9,5", "[ERROR]     ... (74 more lines that didn't fit)"],
])("a diff from %s that is cut between hunks is skipped", async (tool, cut, notice) => {
  const { log, before } = fixture(tool);
  expect(await recovered(`${uncoloured(log).split(cut)[0]}${notice}\n\n`, before)).toEqual({});
});

// These two are the real outputs, rewritten to the layouts that the other versions are known for.
test("rustfmt's older header is read", async () => {
  const { log, before, written } = fixture("cargo-fmt");
  expect(await recovered(`${log.replace(/\.rs:(\d+):/g, ".rs at line $1:")}+ exit 1\n`, before)).toEqual(
    written,
  );
});

test("Spotless is read under Gradle", async () => {
  const { log, before, written } = fixture("spotless-maven");
  expect(await recovered(log.replaceAll("[ERROR]", " "), before)).toEqual(written);
});

test.each([
  ["an assertion", "--- expected\n+++ actual\n@@ -1 +1 @@\n-x=1\n+x=2\n"],
  ["an assertion that names the file", "--- a.py\n+++ actual\n@@ -1 +1 @@\n-x=1\n+x=2\n"],
  ["a comparison with a golden file", formatted("@@ -1 +1 @@\n-x=1\n+x=2", "a.golden")],
  ["pytest's explanation", prefixed(formatted("@@ -1 +1 @@\n-x=1\n+x=2"), "E   ")],
  ["a Go test's message", prefixed(formatted("@@ -1 +1 @@\n-x=1\n+x=2"), "    ")],
  ["a masked line", formatted('@@ -1 +1 @@\n-x=1\n+x = "***"')],
  ["a credential", formatted(`@@ -1 +1 @@\n-x=1\n+x = "${"gh" + "p_"}${"a1B2".repeat(9)}"`)],
  ["a line too long to keep", formatted(`@@ -1 +1 @@\n-x=1\n+x = ${"1 + ".repeat(20_000)}1`)],
  ["a control character", formatted('@@ -1 +1 @@\n-x=1\n+x = "\x07"')],
  ["an installed namesake", formatted("@@ -1 +1 @@\n-x=1\n+x = 1", "/venv/site-packages/a.py")],
  ...["../b", "other/b"].map((path) => [
    `a new file at ${path}`,
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`,
  ]),
  ["no diff", "1 failed\n"],
])("nothing comes of %s", async (_, log) => {
  expect(await recovered(log, { "a.py": "x=1\n", "a.golden": "x=1\n" })).toEqual({});
});

test("a path from a sub-folder is taken only where one file fits", async () => {
  const log = formatted("@@ -1 +1 @@\n-x=1\n+x = 1");
  expect(await recovered(log, { "a.py": "y\n", "api/a.py": "x=1\n" })).toEqual({ "api/a.py": "x = 1\n" });
  expect(await recovered(log, { "web/a.py": "x=1\n", "api/a.py": "x=1\n" })).toEqual({});
});

test("two tools' changes to one file are joined", async () => {
  const { before } = fixture("isort");
  const { log, written } = fixture("black");
  const both = await recovered(fixture("isort").log + log, before);
  expect(both["shop/cart.py"]).toBe(written["shop/cart.py"].replace("sys\nimport os", "os\nimport sys"));
});

test("standard error may land inside a hunk", async () => {
  const log = formatted("@@ -1 +1 @@\n-x=1\nwould reformat a.py\n+x = 1");
  expect(await recovered(log, { "a.py": "x=1\n" })).toEqual({ "a.py": "x = 1\n" });
});

test("a file keeps its mode and encoding, and a new one gets its mode", async () => {
  const file = { text: "x=1\n# é\n", executable: true, encoding: "latin1" } as const;
  const log = [Buffer.from(formatted("@@ -1 +1 @@\n-x=1\n+x = 1"))];
  expect(await changesPrintedIn(log, ["a.py"], async () => ({ kind: "text", ...file }))).toEqual([
    { path: "a.py", before: file.text, after: "x = 1\n# é\n", executable: true, encoding: "latin1" },
  ]);
  const git = fixture("git-diff");
  expect(
    await changesPrintedIn([Buffer.from(git.log)], Object.keys(git.before), readerOf(git.before)),
  ).toContainEqual({
    path: "gen/new.sh",
    before: null,
    after: "#!/bin/sh\n",
    executable: true,
  });
});
