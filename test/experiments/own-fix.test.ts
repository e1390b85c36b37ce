import { expect, test } from "vitest";
import { tryOwnFix } from "../../src/experiments/own-fix.ts";

test.each([
  ['test -z "$(gofmt -l .)"', ["Run `gofmt`"]],
  ["ls *.go; false", []],
])("file names that `%s` prints lead to %j", async (script, titles) => {
  const copy = {
    runTool: async () => ({ ended: "passed" }),
    changes: async () => [{ path: "a.go", before: "a", after: "b", executable: false }],
  };
  const { candidates } = await tryOwnFix({
    dossier: {
      tree: { commit: "head" },
      diff: [],
      failed: [{ reading: { excerpt: "a.go\n", failures: [] } }],
    },
    reader: { paths: async () => ["a.go"] },
    logs: { openLog: async () => null },
    workspace: { withCopy: (_, use) => use(copy) },
    checks: { command: ["sh", "-c", script] },
    isAllowed: async () => false,
    announce() {},
  });
  expect(candidates.map(({ title }) => title)).toEqual(titles);
});
