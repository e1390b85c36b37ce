# Copy to .github/workflows/lateral.yml on the default branch, and list every workflow that runs for a pull request.
# It holds a write token and your model's key, so it never checks out or runs a pull request's code.
name: Lateral

on:
  # Lateral waits for all of a push's workflows, so it must hear of whichever ends last.
  workflow_run:
    workflows: [CI]
    types: [completed]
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
      # The self-test is one job for no pull request.
      pull-requests: ${{ github.event_name == 'workflow_dispatch' && '[""]' || steps.find.outputs.pull-requests }}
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
      checks: read # read why a job was stopped, and other CI systems' checks
      contents: write # keep trial commits under refs/lateral/, commit on /lateral apply
      issues: write # react to commands
      pull-requests: write # post and edit the one comment
      statuses: read # read other CI systems' results
    steps:
      - uses: OWNER/lateral@v0
        with:
          pull-request: ${{ matrix.pull-request }}
          self-test: ${{ github.event_name == 'workflow_dispatch' }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
