import { expect, test } from "vitest";
import { readCheckOutput } from "../../src/platforms/github/check-output.ts";

const annotation = (path: string, message: string, title: string | null = null, start_line = 1) => ({
  path,
  start_line,
  annotation_level: "failure",
  title,
  message,
});
const idsOf = async (texts: string[], ...annotations) =>
  (await readCheckOutput(texts, annotations)).failures.map(({ id }) => id);

test.each([
  "Your tests failed on CircleCI",
  "Build #412 failed (3 minutes, 4 seconds)",
  "This commit cannot be built",
  "The Travis CI build failed",
  "Pipeline failed on GitLab",
  "Error: deployment has failed",
  "72.1% of diff hit (target 80.0%)",
  "* [test](https://ci.example/job/81) - Failed",
])("%s gives no id", async (text) => {
  expect(await readCheckOutput([text], [])).toMatchObject({
    kind: "unknown",
    failures: [],
    fingerprint: null,
  });
});

test.each([
  annotation("Build log", "Bash exited with code '1'."),
  annotation(".circleci/config.yml", "The step named test broke"),
  annotation("src/cart.js", "Your tests failed on CircleCI"),
])("an annotation on $path that says $message gives no id", async (one) => {
  expect(await idsOf([], one)).toEqual([]);
});

test("an annotation keeps its id when its line moves, and its secret stays out", async () => {
  const at = (line: number) => annotation("src/cart.js", "'total' is unused", `src/cart.js#L${line}`, line);
  expect([await idsOf([], at(3)), await idsOf([], at(9))]).toEqual(
    Array(2).fill(["check 'total' is unused in src/cart.js"]),
  );
  const token = `ghp_${"a1B2".repeat(9)}`;
  const reading = await readCheckOutput([token], [annotation("src/cart.js", `Refused ${token}`)]);
  expect(JSON.stringify(reading)).not.toContain(token);
});

test("quoted output has the ids that its log would have", async () => {
  const text =
    "### Log\r\n```text\r\n--- FAIL: TestAdd (0.00s)\r\nFAIL\r\nFAIL\tshop\t0.002s\r\n```\r\nBuild failed";
  expect(await idsOf(["Failed", text])).toEqual(["go-test shop TestAdd"]);
});
