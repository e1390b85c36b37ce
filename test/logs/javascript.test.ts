import { expect, it } from "vitest";
import { failedJob, fixture, idsOf, read } from "./helpers.ts";

it.each([
  ["eslint-max-warnings", "eslint src/cart.js no-unused-vars: 'spare' is assigned a value but never used"],
  ["biome-warnings", "biome src/cart.js lint/correctness/noUnusedVariables: This variable spare is unused."],
])("counts the warnings that failed the run in %s", async (name, id) => {
  expect(await idsOf(fixture(`javascript/${name}`))).toEqual([id]);
});

it("reads ESLint's rows after a problem matcher has marked them", async () => {
  const log = fixture("javascript/eslint");
  expect(await idsOf(failedJob(log.replace(/^(?=.*error.*no-undef)/gm, "##[error]")))).toEqual(
    await idsOf(log),
  );
});

it("takes fixing one of two like errors for progress, and one error printed twice for one", async () => {
  const log = fixture("javascript/tsc");
  const before = await idsOf(log);
  expect(await idsOf(log + log)).toEqual(before);
  expect(await idsOf(log.slice(log.indexOf("\n")))).toEqual(before.slice(0, -1));
});

it("leaves node:test's TAP to its own reader, even between two other TAP runs", async () => {
  const logs = ["javascript/tape", "node-tap", "javascript/bats"].map(fixture);
  const apart = (await Promise.all(logs.map(idsOf))).flat();
  const together = await read(logs.join(""));
  expect(together.failures.map(({ id }) => id)).toEqual([...new Set(apart)].sort());
  expect(together.tests).toEqual({ run: 3 + 8 + 3, skipped: 1 + 3 + 1 });
});

it("gives no count for a TAP run that stops short of its plan", async () => {
  expect((await read(fixture("javascript/bats").split("ok 3")[0] ?? "")).tests).toBeNull();
});

it("takes a Playwright test that passed on a retry for passed", async () => {
  const test = "[api] › tests/cart.spec.js › settles";
  const { watched } = await read(fixture("javascript/playwright-dot"), { watch: [test] });
  expect(watched).toEqual([{ test, outcome: "passed" }]);
});

it("names the failures of a Playwright run that was killed before its totals", async () => {
  const log = fixture("javascript/playwright");
  expect(await idsOf(log.slice(0, log.indexOf("  1) ")))).toEqual(await idsOf(log));
});

it("does not take another tool's [warn] lines for Prettier's", async () => {
  expect((await idsOf("[warn] build.sbt\n")).filter((id) => id.startsWith("prettier"))).toEqual([]);
});

it("counts tape's tests and not their assertions, since some are made only on failure", async () => {
  const tape = (results: string[]) =>
    `TAP version 13\n# adds\nok 1 equal\n# never leaks\n${results.join("\n")}\n`;
  const red = await read(tape(["not ok 2 leaked", "not ok 3 leaked", "1..3"]), { ids: true });
  const green = await read(tape(["1..1"]), { ids: true });
  expect([red.tests, green.tests]).toEqual([0, 1].map(() => ({ run: 2, skipped: 0 })));
  expect(green.ids).toEqual({ passed: ["adds", "never leaks"], failed: [], complete: true });
});
