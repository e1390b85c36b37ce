# Copy to .github/workflows/lateral-gate.yml on the default branch, and mirror your CI jobs in it.
# It runs code that a model wrote, so it must hold no secret and no write permission.
# Lateral commits each patch under refs/lateral/, on the tree that failed, and starts this workflow on that commit.
# Jobs that ignore `checks` work too, but cost more minutes. To run only the failed legs of a matrix, declare a fourth
# input, `legs`, which receives a JSON object with a matrix for each job id. `lateral init` writes such a workflow.
name: Lateral gate
run-name: lateral ${{ inputs.key }} ${{ inputs.sha }}

on:
  workflow_dispatch:
    inputs:
      key:
        description: Names the trial, so that Lateral finds this run.
        required: true
      sha:
        description: The commit to test.
        required: true
      checks:
        description: A JSON list of the jobs to run. Empty means all of them.
        required: false

permissions:
  contents: read

cache-mode: read

jobs:
  test:
    if: inputs.checks == '' || contains(inputs.checks, '"test')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ inputs.sha }}
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - run: npm test
