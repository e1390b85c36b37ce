import picomatch from "picomatch";
import { list, type Mapping, mapping, text, triggersOf } from "../workflows/yaml.ts";
import { WORKFLOW_FOLDER } from "./workflows.ts";

export const PLACEHOLDER_ACTION = "OWNER/lateral@v0";

const OTHER_CI_TRIGGERS = `
  # Other CI systems report through these.
  check_suite:
    types: [completed]
  status:`;

const OTHER_CI_CONDITION = `
      || (github.event_name == 'check_suite'
      && github.event.check_suite.head_branch != github.event.repository.default_branch)
      || (github.event_name == 'status'
      && github.event.state != 'pending'
      && !contains(github.event.branches.*.name, github.event.repository.default_branch))`;

/** The workflow that runs the Action whenever one of the named workflows ends, or another CI system reports. */
export function triageWorkflow(workflowNames: string[], action: string, hasOtherCi = false): string {
  const names = workflowNames.map((name) => JSON.stringify(asFilter(name)));
  const runs = `
  # Lateral waits for all of a push's workflows, so it must hear of whichever ends last.
  workflow_run:
    workflows: [${names.join(", ")}]
    types: [completed]`;
  return `# Made by \`lateral init\`.
# It holds a write token and your model's key, so it never checks out or runs a pull request's code.
name: Lateral

on:${names.length > 0 ? runs : ""}${hasOtherCi ? OTHER_CI_TRIGGERS : ""}
  issue_comment:
    types: [created, edited]
  # The "Run workflow" button tests the set-up.
  workflow_dispatch:
  # For the sweep.
  workflow_call:

permissions: {}

jobs:
  # A fork's run names no pull request and a sweep has many, so their numbers are looked up first.
  find:
    if: >-
      github.event_name == 'schedule'
      || github.event_name == 'workflow_dispatch'
      || github.event.workflow_run.event == 'pull_request'
      || (github.event.workflow_run.event == 'push' && github.event.workflow_run.pull_requests[0])${hasOtherCi ? OTHER_CI_CONDITION : ""}
      || (github.event.issue.pull_request
      && github.event.comment.user.type == 'User'
      && contains(github.event.comment.body, '/lateral'))
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: read
      contents: read
      pull-requests: read
    outputs:
      # The self-test is one job for no pull request.
      pull-requests: \${{ github.event_name == 'workflow_dispatch' && '[""]' || steps.find.outputs.pull-requests }}
    steps:
      - id: find
        uses: ${action}
        with:
          find-only: true

  triage:
    needs: find
    if: needs.find.outputs.pull-requests != '[]'
    strategy:
      fail-fast: false
      matrix:
        pull-request: \${{ fromJSON(needs.find.result == 'success' && needs.find.outputs.pull-requests || '[]') }}
    # One writer for each pull request.
    concurrency:
      group: lateral-\${{ matrix.pull-request }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: write # read logs, re-run failed jobs, start the gate workflow
      checks: read # read why a job was stopped, and other CI systems' checks
      contents: write # keep trial commits under refs/lateral/, commit on /lateral apply
      issues: write # react to commands
      pull-requests: write # post and edit the one comment
      statuses: read # read other CI systems' results
    steps:
      - uses: ${action}
        with:
          pull-request: \${{ matrix.pull-request }}
          self-test: \${{ github.event_name == 'workflow_dispatch' }}
          openai-api-key: \${{ secrets.OPENAI_API_KEY }}
`;
}

/** The workflow that calls the triage workflow on a schedule. */
export function sweepWorkflow(triageFile: string): string {
  return `# Made by \`lateral init\`. It resumes rounds that outlasted a run, and tidies up after closed pull requests.
# It is a file of its own, because GitHub disables a public repository's scheduled workflow after 60 idle days.
name: Lateral sweep

on:
  schedule:
    - cron: "23 */2 * * *"

jobs:
  sweep:
    uses: ./${WORKFLOW_FOLDER}/${triageFile}
    secrets: inherit
    # No fewer than that workflow's jobs ask for.
    permissions:
      actions: write
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
`;
}

/** Whether the end of the named workflow starts the triage workflow. */
export function hearsOf(triage: Mapping, name: string): boolean {
  return list(mapping(triggersOf(triage).workflow_run).workflows)
    .map(text)
    .filter(Boolean)
    .some(
      (pattern) =>
        [name, asFilter(name)].includes(pattern) || picomatch.isMatch(name, pattern, { dot: true }),
    );
}

/** GitHub reads the names under `workflow_run` as patterns. */
function asFilter(name: string): string {
  return name.replace(/[*?+![\]\\]/g, "\\$&");
}
