# Copy to .github/workflows/lateral.yml on the default branch, and name your CI workflows under `workflows`.
# It holds a write token and your model's key, so it never checks out or runs a pull request's code.
name: Lateral

on:
  workflow_run:
    workflows: [CI]
    types: [completed]
  issue_comment:
    types: [created, edited]
  # Resumes rounds that outlasted a run, and tidies up after closed pull requests. It also finds unanswered commands
  # and re-runs of the last five hours, and takes 20 pull requests at a time.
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
      pull-requests: ${{ steps.find.outputs.pull-requests }}
    steps:
      - id: find
        uses: OWNER/lateral@v0
        with:
          find-only: true

  triage:
    needs: find
    if: needs.find.outputs.pull-requests != '[]'
    strategy:
      fail-fast: false
      matrix:
        pull-request: ${{ fromJSON(needs.find.result == 'success' && needs.find.outputs.pull-requests || '[]') }}
    # One writer for each pull request.
    concurrency:
      group: lateral-${{ matrix.pull-request }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: write # read logs, re-run failed jobs, start the gate workflow
      contents: write # keep trial commits under refs/lateral/, commit on /lateral apply
      issues: write # react to commands
      pull-requests: write # post and edit the one comment
    steps:
      - uses: OWNER/lateral@v0
        with:
          pull-request: ${{ matrix.pull-request }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
