export const PLACEHOLDER_ACTION = "OWNER/lateral@v0";

/** The workflow that runs the Action whenever one of the named workflows ends. */
export function triageWorkflow(workflowNames: string[], action: string): string {
  const names = workflowNames.map((name) => JSON.stringify(asFilter(name)));
  return `# Made by \`lateral init\`.
# It holds a write token and your model's key, so it never checks out or runs a pull request's code.
name: Lateral

on:
  workflow_run:
    workflows: [${names.join(", ")}]
    types: [completed]
  issue_comment:
    types: [created, edited]
  # Resumes rounds that outlasted a run, and tidies up after closed pull requests.
  schedule:
    - cron: "23 */2 * * *"

permissions: {}

jobs:
  # A fork's run names no pull request and a sweep has many, so their numbers are looked up first.
  find:
    if: >-
      github.event_name == 'schedule'
      || github.event.workflow_run.event == 'pull_request'
      || (github.event.workflow_run.event == 'push' && github.event.workflow_run.pull_requests[0])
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
      pull-requests: \${{ steps.find.outputs.pull-requests }}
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
      contents: write # keep trial commits under refs/lateral/, commit on /lateral apply
      issues: write # react to commands
      pull-requests: write # post and edit the one comment
    steps:
      - uses: ${action}
        with:
          pull-request: \${{ matrix.pull-request }}
          openai-api-key: \${{ secrets.OPENAI_API_KEY }}
`;
}

/** GitHub reads the names under `workflow_run` as patterns. */
export function asFilter(name: string): string {
  return name.replace(/[*?+![\]\\]/g, "\\$&");
}
