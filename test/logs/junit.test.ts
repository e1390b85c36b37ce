import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { historyOf } from "../../src/core/history.ts";
import { judgeControl, targetOf } from "../../src/gate/baseline.ts";
import { triageTexts } from "../../src/library/triage.ts";
import { withReport } from "../../src/logs/junit/with-report.ts";
import { readSaved } from "../../src/logs/read-saved.ts";
import { withHeadComparable } from "../../src/triage/comparable.ts";
import { failedJob, fixture, read } from "./helpers.ts";

const report = (name: string): string =>
  readFileSync(new URL(`fixtures/junit/${name}.xml`, import.meta.url), "utf8");

function readReport(file: string | Buffer, chunkBytes = 997, excerptChars?: number) {
  const bytes = Buffer.from(file);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  return readSaved(chunks(), { excerptChars });
}

const suite = (...cases: string[]): string => `<testsuite name="s">${cases.join("")}</testsuite>`;
const failing = (name: string, trace = "no", classname = "shop.CartTest"): string =>
  `<testcase classname="${classname}" name="${name}"><failure>${trace}</failure></testcase>`;
const idsIn = async (text: string): Promise<string[]> =>
  (await readReport(text)).failures.map(({ id }) => id);

// Each file was written by the tool itself. Those with reruns also hold a test that passed at its second attempt.
it.each([
  ["pytest", 5, 3, "tests.test_cart test_reports_an_outage", "assert 503 == 200", "tests/test_cart.py:13"],
  ["pytest-collection", 0, 1, "tests.test_stock", "No module named 'nothing_here'", "tests/test_stock.py:1"],
  ["surefire-reruns", 4, 2, "shop.CartTest opens", "the till is locked", "CartTest.java:11"],
  ["gradle-retries", 4, 2, "shop.CartTest adds()", "expected: <3> but was: <2>", "CartTest.java:10"],
  ["jest", 4, 1, "cart adds <two> & more", "expect(received).toBe", "test/cart.test.js:4"],
  ["vitest", 2, 2, "test/cart.test.js cart > adds <two> & more", "expected 2 to be 3", "test/cart.test.js:4"],
  ["gotestsum", 5, 1, "example.com/shop/cart TestTotal/two_items", "got 2, want 3", "cart_test.go:12"],
  ["gotestsum-reruns", 5, 1, "example.com/shop/cart TestTotal/two_items", "got 2, want 3", "cart_test.go:12"],
  ["gotestsum-build", 0, 1, "example.com/shop/stock TestMain", "[build failed]", null],
  ["nextest", 3, 1, "shop tests::adds", "assertion `left == right` failed", "src/lib.rs:7"],
  ["bun", 4, 1, "cart adds <two> & more", "expect(received).toBe", "test/cart.test.js:4"],
  ["node", 3, 1, "cart adds", "2 == 3", "/srv/ci/shop/node.mjs:2"],
])("reads the report of %s", async (name, run, failed, test, said, place) => {
  const { kind, tests, failures, excerpt } = await readReport(report(name));
  const { message, location } = failures.find(({ id }) => id === `junit ${test}`);
  expect([kind, tests.run, failures.length]).toEqual(["code", run, failed]);
  expect(location && `${location.path}:${location.line}`).toBe(place);
  for (const text of [message, excerpt]) expect(text).toContain(said);
});

it("reads the same from a report however it was saved", async () => {
  const text = report("vitest");
  const expected = await readReport(text);
  for (const saved of [
    gzipSync(text),
    `\ufeff\n${text.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ])
    expect(await readReport(saved, 7)).toEqual(expected);
  expect(await idsIn(report("jest") + report("nextest"))).toHaveLength(2);
  expect((await readReport(text, 997, 100)).excerpt.length).toBeLessThanOrEqual(100);
});

it("tells a dead end from progress", async () => {
  const directiveOf = async (...logs: string[]) => (await triageTexts({ logs })).directive;
  const [jest, build] = [report("jest"), report("gotestsum-build")];
  expect(await directiveOf(jest, jest.replaceAll("Received: 2", "Received: 4"), jest)).toBe("UNSTUCK");
  expect(await directiveOf(...["a", "b", "c"].map((name) => suite(failing(name))))).toBe("CONTINUE");
  expect(
    await directiveOf(...["a", "b", "c"].map((file) => jest.replaceAll("cart.test", `${file}.test`))),
  ).toBe("CONTINUE");
  expect(await directiveOf(...["1Z", "2Z", "3Z"].map((time) => build.replaceAll(/\dZ"/g, `${time}"`)))).toBe(
    "CONTINUE",
  );
  const specs = ["adds", "sums", "joins"].map((spec) => report("gotestsum-ginkgo").replaceAll("adds", spec));
  expect(await directiveOf(...specs)).toBe("CONTINUE");
  expect(await directiveOf(suite('<testcase name="a"/>'))).toBe("CONTINUE");
});

it("takes a namesake that passes for no retry", async () => {
  const passing = (classname: string, name = "adds") => `<testcase classname="${classname}" name="${name}"/>`;
  expect(await idsIn(suite(failing("adds", "no", "adds"), passing("adds")))).toEqual(["junit adds"]);
  expect(await idsIn(suite(failing("[1] true"), passing("shop.CartTest", "[1] true")))).toHaveLength(1);
  expect(await idsIn(suite(failing("adds")) + suite(passing("shop.CartTest")))).toHaveLength(1);
});

describe("a bad report", () => {
  it("is refused wherever it was cut off", async () => {
    const text = report("gotestsum").trimEnd();
    for (let length = 5; length < text.length; length += 23)
      await expect(triageTexts({ logs: [text.slice(0, length)] })).rejects.toThrow(
        /^log 1 is a JUnit report that was cut off/,
      );
  });

  it("is refused when its tags do not match", async () => {
    await expect(readReport("<testsuite><testcase></testsuite>")).rejects.toThrow(/damaged JUnit report/);
  });

  it("expands no entity", async () => {
    const entities = '<!DOCTYPE t [<!ENTITY a "boom"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "other.xml">]>';
    expect(await idsIn(entities + suite(failing("&b; &c;")))).toEqual(["junit shop.CartTest &b; &c;"]);
  });

  it("is read despite colour codes and a long output, with its secrets hidden", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const trace = `\x1b[31mbad ${token}&#27;[0m<![CDATA[\n${"x".repeat(300_000)}]]>`;
    const reading = await readReport(suite(failing("a", trace), failing("b")), 50_000);
    expect(reading.failures.map(({ message }) => message)).toEqual(["bad [REDACTED]", "no"]);
    expect(JSON.stringify(reading)).not.toContain(token);
  });

  it("is a log if it only begins with other XML", async () => {
    expect(await idsIn('<?xml version="1.0"?><Error/>\nError: no schema')).toEqual([
      expect.stringMatching(/^output /),
    ]);
  });
});

describe("beside a log", () => {
  it("yields to one that names its failures", async () => {
    const log = await read(failedJob(fixture("pytest")));
    expect(withReport(log, await readReport(report("pytest")))).toEqual(log);
  });

  it("names the failures of any other, which a run without the report still matches", async () => {
    const log = await read(failedJob("Error: socket hang up"));
    const reading = withReport(log, await readReport(report("nextest")));
    expect(reading).toMatchObject({ kind: "code", failures: [{ test: "shop tests::adds" }] });
    expect(reading.excerpt).toMatch(/left == right.*socket hang up/s);

    const check = { name: "ci", result: "failed", reading };
    const control = { ...check, reading: log };
    expect(judgeControl(targetOf([check], []), { jobs: [control] }).faithful).toBe(true);
    const other = { ...check, reading: await read(failedJob("Error: no schema")) };
    expect(judgeControl(targetOf([check], []), { jobs: [other] }).faithful).toBe(false);

    const headAfter = (earlier) =>
      withHeadComparable({ ...historyOf({}, check), earlier: [{ checks: [earlier] }] }).head.checks[0]
        .reading;
    expect(headAfter(control).failures).toEqual(log.failures);
    expect(headAfter(check).failures).toEqual(reading.failures);
  });
});
