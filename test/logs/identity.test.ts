import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { historyOf } from "../../src/core/history.ts";
import { shortHash } from "../../src/core/text.ts";
import { judgeControl } from "../../src/gate/baseline.ts";
import { fingerprintOf } from "../../src/logs/fingerprint.ts";
import { withCurrentIds } from "../../src/triage/former-ids.ts";
import { emptyLedger } from "../../src/triage/ledger.ts";
import { triageLogs } from "../../src/triage/triage-logs.ts";
import { failedJob, fixture, idsOfLines, read } from "./helpers.ts";
import * as RUNNERS from "./unread-runners.ts";

async function triage(...outputs: string[]) {
  return triageLogs(await Promise.all(outputs.map((output) => read(failedJob(output)))));
}

describe.each(Object.entries(RUNNERS))("%s", (_, print) => {
  it("is a dead end when one test fails three times", async () => {
    const { directive, pattern, pushes } = await triage(...[0, 1, 2].map((run) => print("trims", run)));
    expect([directive, pattern, pushes[2].failures.length]).toEqual(["UNSTUCK", "spinning", 1]);
  });

  it("is progress when three tests fail in turn", async () => {
    const outputs = ["trims", "lowers", "joins"].map((test, run) => print(test, run));
    expect((await triage(...outputs)).directive).toBe("CONTINUE");
  });
});

it("tells namesakes in different files apart", async () => {
  const outputs = ["slug", "cart", "till"].map((file) => RUNNERS.bun("works", 0, file));
  expect((await triage(...outputs)).directive).toBe("CONTINUE");
});

it.each(["javascript/bun", "javascript/bun-actions"])("names the test in %s", async (name) => {
  expect((await read(failedJob(fixture(name)))).failures).toMatchObject([
    { id: "test cart > adds <two> & more", location: { path: "test/cart.test.js", line: 4 } },
  ]);
});

it.each(["Fail", "PANICKED!", "TIMEDOUT"])(
  "has the gate watch the Go test that runs a [%s] spec",
  async (mark) => {
    expect((await read(failedJob(RUNNERS.ginkgo("trims", 0, mark)))).failures).toMatchObject([
      { id: "test slug [It] trims", test: "shop/e2e TestShop" },
    ]);
  },
);

it.each([
  ["go/ginkgo", ["test cart [It] adds [fast]", "test cart [It] opens"]],
  ["go/ginkgo-json", ["test cart [It] adds [fast]", "test cart [It] opens"]],
  ["python/pre-commit", ["hook trim-ends"]],
])("names what failed in %s", async (name, ids) => {
  expect(await idsOfLines(fixture(name))).toEqual(ids);
});

describe("Gradle's retries", () => {
  const failed = (test: string, line = 1): string => `A > ${test} FAILED\n    x.Error at A.java:${line}`;

  it.each(["jvm/gradle-retried", "jvm/gradle-retried-quiet"])("overcome a failure in %s", async (name) => {
    expect(await idsOfLines(fixture(name))).toEqual([
      "gradle-test CartTest > adds()",
      "gradle-test CartTest > opens()",
    ]);
  });

  it.each([
    ["another task", [failed("a()"), failed("b()"), "> Task :web:test", "A > a() PASSED"]],
    ["another method", [failed("b()"), failed("[1] true", 2), failed("[1] true", 3)]],
  ])("are not seen in a namesake from %s", async (_, lines) => {
    expect(await idsOfLines("> Task :test", ...lines)).toHaveLength(2);
  });

  it("leave a failure that nothing else explains", async () => {
    expect(await idsOfLines("> Task :test", failed("a()"), "A > a() PASSED")).toEqual([
      "gradle-test A > a()",
    ]);
  });
});

// The ids are what `lateral triage --json` of version 0.1.0 printed for the same logs.
const RELEASED: Record<string, string[]> = JSON.parse(
  readFileSync(new URL("fixtures/released-ids.json", import.meta.url), "utf8"),
);

it.each(Object.entries(RELEASED).filter(([, ids]) => ids.length > 0))(
  "a stored ledger still matches the failures of %s",
  async (name, ids) => {
    const reading = await read(
      failedJob(new Map(Object.entries(RUNNERS)).get(name)?.("trims") ?? fixture(name)),
    );
    const fingerprint = fingerprintOf(ids);
    const target = { fingerprint, checks: ["ci"], failures: ids.map(shortHash), flakes: [], partial: false };
    const empty = emptyLedger();
    const stored = {
      ...empty,
      rounds: [{ head: "abc", target }],
      folded: { ...empty.folded, fingerprints: [fingerprint, "other"] },
    };
    const check = { id: "ci", name: "ci", result: "failed", retries: 0, reading };
    const ledger = withCurrentIds(stored, historyOf({ sha: "abc", title: "" }, check), DEFAULT_CONFIG);

    expect(judgeControl(ledger.rounds[0].target, { jobs: [check] }).faithful).toBe(true);
    expect(ledger.rounds[0].target.fingerprint).toBe(reading.fingerprint);
    expect(ledger.folded.fingerprints).toEqual([reading.fingerprint, "other"]);
    expect(ledger === stored).toBe(fingerprint === reading.fingerprint);
  },
);
