import { expect, test } from "vitest";
import { readLog } from "../../src/logs/read-log.ts";
import { triageLogs } from "../../src/triage/triage-logs.ts";

const ENDING = "make: *** [Makefile:3: all] Error 1\n##[error]Process completed with exit code 2.\n";
const read = (text: string) => readLog([Buffer.from(text + ENDING)]);

test("different failures that end in the same generic line neither match nor get a re-run", async () => {
  const causes = ["the schema lacks a title", "the icon is not square", "two routes share a name"];
  const readings = await Promise.all(causes.map((cause) => read(`ERROR: ${cause}\n`)));
  expect(new Set(readings.map(({ fingerprint }) => fingerprint)).size).toBe(3);
  expect(triageLogs(readings)).toMatchObject({ directive: "CONTINUE", pattern: null });
  expect(triageLogs(Array(3).fill(readings[0]))).toMatchObject({ directive: "UNSTUCK", pattern: "spinning" });
});

test("a log far larger than a model's context gives an excerpt within budget that holds the cause", async () => {
  const noise = Array.from({ length: 50_000 }, (_, index) => `compiling unit ${index}\n`).join("");
  const { excerpt } = await read(`${noise}ERROR: the schema lacks a title\n${noise}`);
  expect(excerpt.length).toBeLessThanOrEqual(6_000);
  expect(excerpt).toContain("ERROR: the schema lacks a title");
});
