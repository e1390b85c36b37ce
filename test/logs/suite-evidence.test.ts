import { expect, test } from "vitest";
import { readLog } from "../../src/logs/read-log.ts";

const GO = "example.com/shop TestTotal";
const GRADLE = "CartTest > total()";

test.each([
  ["ok  \texample.com/shop\t0.01s\n", GO, "suite-passed"],
  ["ok  \texample.com/shop\t0.01s [no tests to run]\n", GO, undefined],
  ["ok  \texample.com/shopping\t0.01s\n", GO, undefined],
  ["=== RUN   TestOther\n--- PASS: TestOther (0.00s)\nPASS\nok  \texample.com/shop\t0.01s\n", GO, "vanished"],
  ["> Task :app:test\n\nBUILD SUCCESSFUL in 2s\n", GRADLE, "suite-passed"],
  ["> Task :app:compileTestJava\n> Task :app:test NO-SOURCE\n\nBUILD SUCCESSFUL in 2s\n", GRADLE, undefined],
  ["> Task :app:test\n", GRADLE, undefined],
])("%j tells of a test that it does not name", async (log, name, outcome) => {
  const { watched } = await readLog([Buffer.from(log)], { watch: [name] });
  expect(watched[0]?.outcome).toBe(outcome);
});
