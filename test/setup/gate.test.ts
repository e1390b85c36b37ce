import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { planInit } from "../../src/platforms/github/setup/init.ts";
import { findCi } from "../../src/platforms/github/setup/workflows.ts";
import { auditGateWorkflow } from "../../src/platforms/github/workflows/audit.ts";
import { expression } from "../../src/platforms/github/workflows/yaml.ts";
import { holds } from "../stand-in/actions/expressions.ts";
import { ciWith, ECOSYSTEMS, gateFor, workflowsOf } from "./repositories.ts";

const hasActionlint = spawnSync("actionlint", ["-version"]).status === 0;
const PINNED = { ref: expression("inputs.sha"), "persist-credentials": false };

function selected(jobs: Record<string, { if?: string }>, checks: string[]): string[] {
  const inputs = { checks: checks.length > 0 ? JSON.stringify(checks) : "", legs: "" };
  const progress = { success: true, failure: false, cancelled: false };
  return Object.keys(jobs).filter((id) => holds(jobs[id].if, { inputs }, progress));
}

describe.each(ECOSYSTEMS)("the gate for %s", (ecosystem) => {
  test("passes the audit, with no secret and no write permission", () => {
    const { text } = gateFor(workflowsOf(ecosystem));
    expect(auditGateWorkflow(text).problems).toEqual([]);
    expect(text).not.toMatch(/secrets|: write|cache-mode|concurrency/);
  });

  test.skipIf(!hasActionlint)("and its triage workflow are accepted by actionlint", () => {
    const { files } = planInit(new Map(Object.entries(workflowsOf(ecosystem))), DEFAULT_CONFIG, {});
    expect(files).toHaveLength(3);
    for (const { text } of files) {
      const lint = spawnSync("actionlint", ["-oneline", "-"], { input: text, encoding: "utf8" });
      expect([lint.stdout, lint.status]).toEqual(["", 0]);
    }
  });
});

test("filters, labels, aggregates and releases give way to the jobs that test", () => {
  const { jobs, reasons, plan } = gateFor(workflowsOf("javascript"));
  expect(Object.keys(jobs)).toEqual(["build", "test"]);
  expect(reasons).toEqual({
    "labels.yml": expect.stringContaining("pull_request_target"),
    changes: expect.stringContaining("finds what changed"),
    "codecov/codecov-action": expect.stringContaining("uploads coverage"),
    browsers: expect.stringContaining("ordinary pull request"),
    green: expect.stringContaining("sums up"),
    release: expect.stringContaining("publishes"),
  });
  expect(jobs.build.steps[0].with).toEqual(PINNED);
  expect(jobs.test).toMatchObject({ needs: ["build"], defaults: { run: { shell: "bash" } } });
  expect(jobs.test.env).toEqual({ NODE_OPTIONS: "--max-old-space-size=4096", TURBO_TOKEN: "" });
  expect(jobs.test.strategy.matrix).toContain('"package": [ "code", "site" ]');
  expect(jobs.test.steps.at(-1).if).toBe("failure()");
  expect(plan.emptied).toContain("TURBO_TOKEN");
});

test("a job runs when it is named, or when a job that needs it is", () => {
  const { jobs } = gateFor(ciWith({ a: {}, b: { needs: "a" }, c: { needs: "b", name: `it's "c"` }, ab: {} }));
  expect(selected(jobs, [`it's "c"`])).toEqual(["a", "b", "c"]);
  expect(selected(jobs, ["ab"])).toEqual(["ab"]);
  expect(selected(jobs, [])).toEqual(["a", "b", "c", "ab"]);
});

test("reusable workflows are inlined under GitHub's names, with their inputs", () => {
  const { jobs, names, reasons } = gateFor(workflowsOf("python"));
  expect(names).toEqual(["Unit (3.10) / tox", "Unit (3.13) / tox", "lint"]);
  expect(selected(jobs, ["Unit (3.13) / tox (macos-latest)"])).toEqual(["unit-2-tox"]);
  expect(jobs["unit-1-tox"].steps.slice(1)).toEqual([
    { uses: "actions/setup-python@v6", with: { "python-version": "3.10" } },
    { run: "tox -e py3.10" },
  ]);
  expect(jobs["unit-2-tox"].steps.at(-1)).toEqual({ run: "tox -e strict" });
  expect(jobs["unit-2-tox"]["timeout-minutes"]).toBe(15);
  expect(jobs["unit-2-tox"].env).toBeUndefined();
  expect(jobs.lint.steps.at(-1)).toEqual({ run: "uv run ruff check ." });
  expect(reasons).toMatchObject({
    live: "it needs a secret (SHOP_API_KEY)",
    "Upload timings": "it needs a secret (TIMINGS_KEY)",
    "Changelog names the pull request": "it needs the pull request itself",
    "context / changes": expect.stringContaining("finds what changed"),
  });
});

test("merged workflows share neither ids nor artifacts", () => {
  const { jobs, names, reasons } = gateFor(workflowsOf("go"));
  expect([Object.keys(jobs), names]).toEqual([
    ["test", "tools-test"],
    ["test", "test"],
  ]);
  expect(Object.keys(jobs).map((id) => jobs[id].steps.at(-1).with.name)).toEqual([
    "report",
    "report-tools.yml",
  ]);
  expect(jobs.test.steps[2].env).toEqual({ GITHUB_TOKEN: expression("github.token") });
  expect(reasons.compare).toContain("another commit");
  expect(reasons.preview).toContain("environment");
});

test("what CI lets fail cannot turn a patch down", () => {
  const { jobs, names, reasons } = gateFor(workflowsOf("rust"));
  expect(names).toEqual(["test", "package"]);
  expect(jobs.test.strategy.matrix).toContain('"rust": [ "stable", "beta" ]');
  expect(reasons).toMatchObject({
    miri: "it is allowed to fail",
    first: expect.stringContaining("another repository"),
  });
});

test.each([
  ["javascript", "build", "actions/setup-node@v6", { "node-version": 24, "package-manager-cache": false }],
  ["python", "lint", "astral-sh/setup-uv@v6", { "enable-cache": false }],
  ["go", "test", "actions/setup-go@v6", { "go-version-file": "go.mod", cache: false }],
  ["rust", "test", "Swatinem/rust-cache@v2", { "save-if": false }],
  [
    "gradle",
    "build",
    "gradle/actions/setup-gradle@v4",
    { "develocity-access-key": "", "cache-read-only": true },
  ],
  ["gradle", "build", "actions/cache/restore@v4", { path: "~/.konan", key: "konan" }],
])("%s: job %s saves no cache with %s", (ecosystem, job, uses, inputs) => {
  expect(gateFor(workflowsOf(ecosystem)).jobs[job].steps).toContainEqual({ uses, with: inputs });
});

test("strangers' code needs the flag, and hosted runners in every leg", () => {
  const risks = (ecosystem: string, forks: boolean) =>
    auditGateWorkflow(gateFor(workflowsOf(ecosystem), forks).text).unsafeForStrangers;
  expect(risks("python", true)).toEqual([]);
  expect(risks("python", false)).toHaveLength(3);
  expect(risks("javascript", true)).toEqual([expect.stringMatching(/"build" may run on a self-hosted/)]);
});

test("a job is left out with the job whose matrix or artifacts it needs", () => {
  const sign = { run: `sign ${expression("secrets.KEY")}` };
  const { names, reasons } = gateFor(
    ciWith({
      sign: {
        outputs: { list: expression("steps.s.outputs.list") },
        steps: [sign, { uses: "actions/upload-artifact@v4" }],
      },
      spread: { needs: "sign", strategy: { matrix: expression("fromJSON(needs.sign.outputs.list)") } },
      unpack: { needs: "sign", steps: [{ uses: "actions/download-artifact@v4" }, { run: "./check" }] },
      later: { needs: "sign" },
      restore: {
        needs: "later",
        steps: [{ uses: "actions/cache@v4", with: { key: expression("github.sha") } }],
      },
    }),
  );
  expect(names).toEqual(["later"]);
  expect(reasons).toMatchObject({
    spread: expect.stringContaining("outputs of sign"),
    unpack: expect.stringContaining("artifacts"),
    restore: expect.stringContaining("from a cache"),
  });
});

test("circles of needs and of calls end", () => {
  const call = { uses: "./.github/workflows/ci.yml" };
  const { names, reasons } = gateFor(ciWith({ a: { needs: "b" }, b: { needs: "a" }, call, test: {} }));
  expect(names).toEqual(["test"]);
  expect(reasons.call).toContain("never end");
});

test.each([
  [{ a: "on: push", b: "on: pull_request" }, ["b"]],
  [{ a: "on: push", b: "on: { push: { tags: [v*] } }", c: "on: { push: { branches: [main] } }" }, ["a"]],
  [
    { a: "on: { pull_request: { types: [closed] } }", b: "on: { pull_request: { branches: [release/*] } }" },
    [],
  ],
  [{ a: "on: [pull_request", b: "on: { pull_request: { branches: [canary] } }" }, ["b"]],
])("of %j, CI is %j", (files, expected) => {
  expect(findCi(new Map(Object.entries(files)), DEFAULT_CONFIG).workflows.map(({ file }) => file)).toEqual(
    expected,
  );
});

test("a matrix that a job computes stays, and moves from a caller to the job that it calls", () => {
  const { jobs, names } = gateFor(workflowsOf("gradle"));
  expect(names).toEqual(["build", "plan", "direct", `Sample ${expression("matrix.sample")} / run`]);
  expect(selected({ plan: jobs.plan, build: jobs.build }, ["Sample web / run"])).toEqual(["plan"]);
  expect(jobs["called-run"].strategy.matrix).toEqual({
    sample: expression("fromJSON(needs.plan.outputs.samples)"),
  });
  expect(jobs["called-run"].steps[1]).toEqual({
    run: `./gradlew ${expression("format(':{0}:run {{x}}', matrix.sample)")}`,
    env: { TOKEN: expression("github.token"), LICENCE: "" },
  });
  expect(jobs.build.steps[1]).toEqual({ uses: "./.github/actions/jdk" });
});
