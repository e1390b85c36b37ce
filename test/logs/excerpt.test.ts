import { expect, it } from "vitest";
import { learnGreenLog } from "../../src/logs/read-log.ts";
import { commandStep, failedJob, jobLog, many, read, word } from "./helpers.ts";

const chatter = many(3000, (n) => `wrote page ${n} of the manual`);

it("shows the whole of a step that fits", async () => {
  const output = many(200, (n) => (n % 3 === 0 ? `✓ case ${n}` : `Downloading part ${n}`));
  expect((await read(failedJob(output))).excerpt).toContain(output);
});

it("shows a long error line whole", async () => {
  const line = `Error: cannot resolve ${many(90, (n) => `module-${n}`).replaceAll("\n", ", ")}`;
  expect((await read(failedJob(`${chatter}\n${line}\n${chatter}`))).excerpt).toContain(line);
});

it.each([
  "  1) test adds (Shop.CartTest)\n     test/cart_test.exs:5\n     Assertion with == failed\n     left:  3\n     right: 4",
  "FAIL in (adds) (cart_test.clj:7)\nexpected: (= 4 (add 1 2))\n  actual: (not (= 4 3))",
  "src/Cart.hs:9:7: error:\n    • Variable not in scope: totl\n    • Perhaps you meant ‘total’\n  |\n9 | sum = totl",
  "#   Failed test 'adds'\n#   at t/cart.t line 5.\n#          got: '3'\n#     expected: '4'",
  "In deploy.sh line 4:\nrm $file\n   ^---^ SC2086: Double quote to prevent globbing.",
  "lib/cart.rb:3:5: C: Style/GuardClause: Use a guard clause.\n    if empty?\n    ^^",
  "! Undefined control sequence.\nl.12 \\totl",
  "E: Unable to locate package libfoo-dev",
])("keeps the block %j from the middle of a long step", async (block) => {
  const { excerpt } = await read(failedJob(`${chatter}\n${block}\n${chatter}`), { fallbackOnly: true });
  expect(excerpt).toContain(block);
});

it("keeps the one unusual error among thousands that are alike", async () => {
  const alike = many(5000, (n) => `ERROR job ${n} failed: queue is full\nqueued job ${n + 1}`);
  const { excerpt } = await read(failedJob(`${alike}\nERROR the ledger is corrupt\n${alike}`));
  expect(excerpt).toContain("ERROR the ledger is corrupt");
});

it("keeps the count of errors when there is no room for them all", async () => {
  const errors = many(500, (n) => `src/${word(n)}.x:1:1: error: unknown name ${word(n)}`);
  expect((await read(failedJob(`${errors}\nFound 500 errors in 9 modules\n${chatter}`))).excerpt).toContain(
    "Found 500",
  );
});

it("looks in other steps when the failed one shows no cause", async () => {
  const log = jobLog(
    commandStep("./lint > result", "Error: no schema for users"),
    commandStep("./verdict", "", 1),
  );
  expect(await read(log)).toMatchObject({ fingerprint: null, excerpt: expect.stringContaining("no schema") });
});

it.each(["Error: the ledger is corrupt", "the ledger has two owners"])(
  "finds %j among errors that a green log has too",
  async (cause) => {
    const usual = (from: number, ms: number): string =>
      many(600, (n) => `Error: expected in case ${word(from + n)} after ${ms + n} ms`);
    const green = await learnGreenLog([
      Buffer.from(jobLog(commandStep("./check", `${usual(0, 1)}\n${usual(600, 1)}`))),
    ]);
    const red = failedJob(`${usual(0, 70)}\n${cause}\n${usual(600, 70)}`);
    expect((await read(red)).excerpt).not.toContain(cause);
    expect((await read(red, { green })).excerpt).toContain(cause);
  },
);

it("remembers a green log of any size in bounded space", async () => {
  const { shapes } = await learnGreenLog([Buffer.from(many(150_000, (n) => `${word(n)}\nerror ${word(n)}`))]);
  expect(shapes.byteLength).toBe(512 * 1024);
});
