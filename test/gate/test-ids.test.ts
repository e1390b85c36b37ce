import { expect, test } from "vitest";
import { objectToIds } from "../../src/gate/test-ids.ts";
import { readReports } from "../../src/logs/junit/reports.ts";
import { narrowed } from "../../src/workspace/narrow.ts";
import { reading } from "../support/facts.ts";

const job = (passed: string[], failed: string[] = [], complete = true) => ({
  reading: reading([], { ids: { passed, failed, complete } }),
});

test.each([
  ["all of them and more", job(["a", "b (line 7)", "c", "d"]), false],
  ["one under another line number", job(["a", "b (line 9)", "c"]), false],
  ["another in the place of one that passed", job(["x", "b (line 7)", "c"]), true],
  ["another in the place of the one that failed", job(["a", "b (line 7)", "x"]), true],
  ["one as failed", job(["a", "b (line 9)", "c"], ["b (line 7)"]), true],
  ["only its slow tests", job(["a"], [], false), false],
])("a trial that names %s", (_, trial, isRejected) => {
  expect(objectToIds(trial, job(["a", "b (line 7)"], ["c"]))?.kind === "rejected").toBe(isRejected);
});

async function* file(text: string) {
  yield* text.match(/.{1,7}/gs);
}

test("JUnit reports give ids, and other XML and cut-off reports give none", async () => {
  const report = `<?xml version="1.0"?><testsuites><testsuite name="s">
    <testcase classname="shop" name="a &amp; b"/><testcase name="b"><failure>no</failure></testcase>
    <testcase name="c"><skipped/></testcase><testcase name="d"><flakyFailure><error/></flakyFailure></testcase>
  </testsuite></testsuites>`;
  const useless = ["<project><testcase name='x'/></project>", "<testsuite><testcase name='y'/>"];
  expect((await readReports([report, ...useless].map(file))).ids).toEqual({
    passed: ["shop a & b", "d"],
    failed: ["b"],
    complete: true,
  });
  expect(await readReports(useless.map(file))).toBeNull();
});

test.each([
  ["pytest", "t/test_a.py::Cart::test_sum[1-'x']", "tox", "env|PYTEST_ADDOPTS=-k 'test_sum'|tox"],
  ["go-test", "example.com/shop TestSum/of_two", "go test -v ./...", "go|test|-run=^(TestSum)$|-v|./..."],
  ["go-test", "example.com/shop TestSum", "make test", undefined],
  ["cargo-test", "shop cart::sums", "cargo test --lib", "cargo|test|--lib|--|cart::sums"],
  ["node:test", "1+1", "node --test t/", String.raw`node|--test|--test-name-pattern=\x31\+1|t/`],
  ["jest", "a.test.js › cart › sums", "npm test", String.raw`npm|test|--|--testNamePattern=\x73ums`],
  ["vitest", "a.test.js > sums", "npx vitest run", String.raw`npx|vitest|run|--testNamePattern=\x73ums`],
  ["mocha", "sums", "yarn test", String.raw`yarn|test|--grep=\x73ums`],
  ["ctest", "sums", "ctest", undefined],
])("%s: %s narrows `%s`", (tool, name, line, expected) => {
  const failures = [{ id: `${tool} ${name}`, test: name, message: "", location: null }];
  expect(narrowed(line.split(" "), failures)?.join("|")).toBe(expected);
  expect(narrowed(["bash", "-e", "-c", line], failures)?.join("|")).toBe(expected);
});
