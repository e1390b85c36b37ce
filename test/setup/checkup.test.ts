import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { configSchema, SCHEMA_FILE } from "../../scripts/config-schema.ts";
import { DEFAULT_CONFIG, parseConfig } from "../../src/core/config.ts";
import { checkUp } from "../../src/platforms/github/setup/checkup.ts";
import { driftBetween } from "../../src/platforms/github/setup/drift.ts";
import { otherCiIn } from "../../src/platforms/github/setup/other-ci.ts";
import { sweepProblems, triageProblems } from "../../src/platforms/github/setup/triage-audit.ts";
import {
  PLACEHOLDER_ACTION,
  sweepWorkflow,
  triageWorkflow,
} from "../../src/platforms/github/setup/triage-workflow.ts";
import { findCi } from "../../src/platforms/github/setup/workflows.ts";
import { holds } from "../stand-in/actions/expressions.ts";
import { ciWith, ECOSYSTEMS, gateFor, workflowsOf } from "./repositories.ts";

const example = (name: string) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), "utf8");

test("the triage workflow is the published example", () => {
  expect(parse(triageWorkflow(["CI"], PLACEHOLDER_ACTION))).toEqual(parse(example("lateral-triage.yml")));
  expect(parse(sweepWorkflow("lateral.yml"))).toEqual(parse(example("lateral-sweep.yml")));
});

test.each([
  ["statuses: read", "statuses: read\n      id-token: write", 'Add "id-token: write"'],
  ["checks: read", "checks: write", 'Add "checks: write"'],
  ["workflow_call:", "fork:", "workflow_call trigger"],
])("the sweep cannot call a triage workflow with %s changed to %s", (from, to, problem) => {
  const sound = triageWorkflow(["CI"], "acme/lateral@v1");
  const problems = (text: string) => [
    ...sweepProblems(sweepWorkflow("own.yml"), new Map([["own.yml", text]])),
  ];
  expect(problems(sound)).toEqual([]);
  expect(problems(sound.replace(from, to))).toEqual([expect.stringContaining(problem)]);
});

test("a sweep that is not YAML is called that", () => {
  expect([...sweepProblems("on: [", new Map())]).toEqual([expect.stringContaining("not a valid workflow")]);
});

test.each([
  ["check_suite", { check_suite: { head_branch: "topic" } }, true],
  ["check_suite", { check_suite: { head_branch: null } }, true],
  ["check_suite", { check_suite: { head_branch: "main" } }, false],
  ["status", { state: "failure", branches: [{ name: "topic" }] }, true],
  ["status", { state: "success", branches: [] }, true],
  ["status", { state: "pending", branches: [] }, false],
  ["status", { state: "failure", branches: [{ name: "main" }] }, false],
  ["workflow_run", { workflow_run: { event: "push", pull_requests: [] } }, false],
])("%s %j takes a runner: %s", (event_name, payload, expected) => {
  const { jobs } = parse(triageWorkflow(["CI"], "acme/lateral@v1", true));
  const github = { event_name, event: { ...payload, repository: { default_branch: "main" } } };
  expect(holds(jobs.find.if, { github }, { success: true, failure: false, cancelled: false })).toBe(expected);
});

test.each([
  [
    [".circleci", "Jenkinsfile.nightly", "azure-pipelines-pr.yaml"],
    ["Azure Pipelines", "CircleCI", "Jenkins"],
  ],
  [
    [".buildkite", ".gitlab-ci.yml", ".travis.yml"],
    ["Buildkite", "GitLab CI", "Travis CI"],
  ],
  [[".github", "jenkins-plugin", "travis.md", "buildkite-agent"], []],
])("%j shows the CI systems %j", (names, systems) => {
  expect(otherCiIn(names)).toEqual(systems);
});

test("every workflow that can end last is awaited, and a title check does not hide the tests on push", () => {
  const title = {
    title: { "runs-on": "ubuntu-latest", steps: [{ uses: "amannn/action-semantic-pull-request@v5" }] },
  };
  const { plan, names } = gateFor({
    "ci.yml": ciWith({ test: {} })["ci.yml"].replace("pull_request", "push"),
    "label.yml": "{ name: Label, on: { pull_request: { types: [labeled] } } }",
    "release.yml": "{ name: Release, on: { push: { tags: [v*] } } }",
    "title.yml": JSON.stringify({ name: "Title", on: "pull_request", jobs: title }),
  });
  expect(plan.awaited.map(({ name }) => name)).toEqual(["CI", "Label", "Title"]);
  expect(names).toEqual(["test"]);
});

test("workflow names survive YAML and GitHub's patterns", () => {
  const { on } = parse(triageWorkflow(["C++: a, b", "#1"], "acme/lateral@v1"));
  expect(on.workflow_run.workflows).toEqual(["C\\+\\+: a, b", "#1"]);
});

test.each([
  ["acme/lateral@v1", PLACEHOLDER_ACTION, "Replace OWNER"],
  ['"CI"', '"Old"', 'Add "CI" to'],
  ["actions: write", "actions: read", 'Add "actions: write"'],
  ["issue_comment:", "issues:", "issue_comment trigger"],
])("a triage workflow with %s changed to %s has a problem", (from, to, problem) => {
  const { workflows } = findCi(new Map(Object.entries(ciWith({ test: {} }))), DEFAULT_CONFIG);
  const sound = triageWorkflow(["CI"], "acme/lateral@v1");
  expect([...triageProblems(sound, workflows)]).toEqual([]);
  expect([...triageProblems(sound.replace(from, to), workflows)]).toEqual([expect.stringContaining(problem)]);
});

test("`workflows` ignores case in `init` and `doctor`, as it does for runs", () => {
  const files = new Map(Object.entries(ciWith({ test: {} })));
  const parsed = parseConfig("workflows: [ci, CI.YML]");
  expect(findCi(files, parsed.config).workflows.map(({ name }) => name)).toEqual(["CI"]);
  expect(checkUp(files, parsed, { missing: "shell" })[0]).toMatchObject({ name: "config", status: "ok" });
});

test.each(ECOSYSTEMS)("formatting is no drift: %s", (ecosystem) => {
  const { text } = gateFor(workflowsOf(ecosystem));
  const reformatted = stringify(parse(text), { sortMapEntries: true, indent: 4, lineWidth: 40 });
  expect(driftBetween(text, reformatted.replaceAll("{{ matrix.os }}", "{{matrix['os']}}"))).toEqual([]);
});

test("a gate written by hand matches the CI that it mirrors", () => {
  const setUp = { name: "Node", uses: "actions/setup-node@v6", with: { "node-version": "24", cache: "npm" } };
  const steps = [{ uses: "actions/checkout@v5" }, setUp, { run: "npm ci\n" }, { run: "npm test" }];
  expect(driftBetween(gateFor(ciWith({ test: { steps } })).text, example("lateral-gate.yml"))).toEqual([]);
});

test.each([
  ["pnpm build", "pnpm build --all", 'Job "build" does not run the step "pnpm build --all" as CI does.'],
  ["windows-latest]", "macos-latest]", "differs from CI in `matrix`"],
  ["size=4096", "size=8192", "differs from CI in `env`"],
  ["'browsers')", "'browsers') || true", 'CI has a job "browsers" that the gate lacks.'],
  ["name: Test ", "name: Try ", "does not mirror one of CI"],
])("changing %s to %s in CI is drift", (from, to, drift) => {
  const ci = workflowsOf("javascript")["ci.yml"];
  const now = gateFor({ "ci.yml": ci.replace(from, to) }).text;
  expect(driftBetween(now, gateFor({ "ci.yml": ci }).text)).toContainEqual(expect.stringContaining(drift));
});

test("lateral.schema.json is current; `npm run schema` makes it again", () => {
  expect(JSON.parse(readFileSync(SCHEMA_FILE, "utf8"))).toEqual(configSchema());
});

test.each([
  example("lateral.yml"),
  "",
  "workflows: CI",
  "limits:",
  "mode: fast",
  "retrys: 1",
  "limits: { replyTokens: 1 }",
])("the schema agrees with the parser on config %#", (text) => {
  expect(new Ajv({ allowUnionTypes: true }).validate(configSchema(), parse(text))).toBe(parseConfig(text).ok);
});
