// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workflow expressions look like template placeholders
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { auditGateWorkflow, type WorkflowAudit } from "../../src/platforms/github/workflows/audit.ts";

const EXAMPLE = readFileSync(new URL("../../examples/lateral-gate.yml", import.meta.url), "utf8");
const CLEAN = { problems: [], unsafeForStrangers: [] };
const RUNS_ON = "runs-on: ubuntu-latest";

type Edit = [search: string, replacement: string];

function audit([search, replacement]: Edit): WorkflowAudit {
  if (!EXAMPLE.includes(search)) throw new Error(`The example does not hold ${search}`);
  return auditGateWorkflow(EXAMPLE.replace(search, replacement));
}

const onWorkflow = (yaml: string): Edit => ["\njobs:", `\n${yaml}$&`];
const onJob = (yaml: string): Edit => [RUNS_ON, `$&\n    ${yaml}`];
const step = (yaml: string): Edit => ["- run: npm test", `- ${yaml}`];
const matrix = (runner: string, yaml: string): Edit => [
  RUNS_ON,
  `runs-on: ${runner}\n    strategy:\n      matrix: ${yaml}`,
];

describe("auditGateWorkflow", () => {
  it("passes the example", () => {
    expect(auditGateWorkflow(EXAMPLE)).toEqual(CLEAN);
  });

  it.each<Edit>([
    ["lateral ${{ inputs.key }} ", "lateral  ${{github.event.inputs.key}} "],
    ["ref: ${{ inputs.sha }}", "ref: ${{ inputs['sha'] }}"],
    ["    inputs:", "$&\n      extra: { required: true, default: false }"],
    ["permissions:\n  contents: read", "permissions: {}"],
    ["permissions:\n  contents: read", "permissions: read-all"],
    step("run: npm test # ${{ secrets.NPM_TOKEN }}"),
    step("run: echo secrets.txt ${{ secrets.GITHUB_TOKEN }} ${{ secrets['github_token'] }}"),
    step("run: echo ${{ hashFiles('secrets.json') }} ${{ steps.secrets.outcome }}"),
    step('run: echo "$CHECKS"\n        env:\n          CHECKS: ${{ inputs.checks }}'),
    step("uses: actions/checkout@v6\n        with: { repository: other/tools, path: tools }"),
    step("run: npm run optional\n        continue-on-error: true"),
    onWorkflow("concurrency: gate-${{ inputs.key }}"),
    matrix("${{ matrix.os }}", "{ os: [ubuntu-24.04, macos-15], include: [{ os: windows-latest }] }"),
    matrix("${{ matrix.leg.os }}-latest", "{ leg: [{ os: ubuntu }] }"),
  ])("accepts %j as %j", (...edit) => {
    expect(audit(edit)).toEqual(CLEAN);
  });

  it.each<[string, Edit]>([
    ["not valid YAML", onWorkflow("a: [")],
    ["not valid YAML", onWorkflow("env: &a { b: *a }")],
    ["declare key, sha, checks", ["workflow_dispatch:", "workflow_call:"]],
    ["declare checks", ["      checks:", "      jobs:"]],
    ['Input "extra"', ["    inputs:", "$&\n      extra: { required: true }"]],
    ["run-name", ["run-name: lateral", "run-name: gate"]],
    ["No job checks out", ["actions/checkout", "someone/checkout"]],
    ["something other than", ["ref: ${{ inputs.sha }}", "ref: ${{ inputs.sha && 'main' }}"]],
    ["something other than", step("uses: actions/checkout@v6")],
    ["something other than", step("uses: actions/checkout@v6\n        with: { repository: me/app }")],
    [
      "something other than",
      step("uses: actions/checkout@v6\n        with:\n          repository: ${{ github.repository }}"),
    ],
    ["reads a secret", step("run: echo ${{ secrets.NPM_TOKEN }}")],
    ["reads a secret", step("run: echo ${{ SECRETS['NPM_TOKEN'] }}")],
    ["reads a secret", step("run: echo ${{ toJSON(secrets) }}")],
    ["reads a secret", step("run: echo ${{ secrets.GITHUB_TOKEN_2 }}")],
    ["reads a secret", step("run: echo ${{ format('}}{0}', secrets.A) }}")],
    ["reads a secret", step("run: |\n          # ${{ secrets.A }}")],
    ["reads a secret", step("run: ls\n        if: secrets.A != ''")],
    ["The workflow reads a secret", onWorkflow("env:\n  A: ${{ secrets.A }}")],
    ["reusable workflow, which", ["\njobs:", "$&\n  shared:\n    uses: ./.github/workflows/ci.yml"]],
    ["passes secrets", onJob("secrets: inherit")],
    ["environment", onJob("environment: production")],
    ["read-only", ["permissions:\n  contents: read", ""]],
    ["read-only", ["contents: read", "id-token: write"]],
    ["read-only", onJob("permissions: write-all")],
    ["cache-mode", onJob("cache-mode: write-only")],
    ["continue-on-error", onJob("continue-on-error: ${{ matrix.experimental }}")],
    ["inputs.checks", step("run: echo ${{ github.event.inputs.checks }}")],
    ["inputs.checks", step("run: echo ${{ toJSON(inputs) }}")],
    ["concurrency", onWorkflow("concurrency: ${{ github.ref }}")],
    ["concurrency", onJob("concurrency: { group: inputs.key }")],
  ])("reports %j for %j", (problem, edit) => {
    expect(audit(edit).problems).toEqual([expect.stringContaining(problem)]);
  });

  it.each(["", "just words", "- a"])("reports that %j is no workflow", (text) => {
    expect(auditGateWorkflow(text).problems).toEqual([expect.stringContaining("holds no workflow")]);
  });

  it.each<[string, Edit]>([
    ["cache-mode", ["cache-mode: read", ""]],
    ["self-hosted", [RUNS_ON, "runs-on: [self-hosted, ubuntu-latest]"]],
    ["self-hosted", [RUNS_ON, "runs-on: ubuntu-office"]],
    ["self-hosted", [RUNS_ON, "runs-on: { group: big, labels: ubuntu-latest }"]],
    ["self-hosted", [RUNS_ON, "runs-on: ${{ vars.RUNNER }}"]],
    ["self-hosted", matrix("${{ matrix.os }}", "{ os: [ubuntu-latest], include: [{ os: gpu }] }")],
    ["self-hosted", matrix("${{ matrix.os }}", "${{ fromJSON(needs.plan.outputs.matrix) }}")],
  ])("keeps strangers out over %j for %j", (risk, edit) => {
    expect(audit(edit)).toEqual({ problems: [], unsafeForStrangers: [expect.stringContaining(risk)] });
  });
});
