name: Lateral
description: Tells bad luck from a dead end in a pull request's CI, and suggests only fixes that it has seen pass.

branding:
  icon: corner-up-right
  color: purple

inputs:
  github-token:
    description: >-
      The token that Lateral reads and comments with. A GitHub App's token or a personal one works too. Lateral trusts
      only its own comment, so it posts a new one when the token's account changes.
    default: ${{ github.token }}
  workflow-token:
    description: Leave this alone. It lets Lateral see, without a request, that github-token is the job's own.
    default: ${{ github.token }}
  openai-api-key:
    description: The key of the model's server. With neither this nor openai-base-url, only the experiments run.
  openai-base-url:
    description: The API root of any OpenAI-compatible server. OpenAI's when left out.
  model:
    description: The model that the personas think with.
  timeout-minutes:
    description: >-
      How long Lateral goes on. Keep it ten minutes or more below the job's own timeout-minutes. In the triage
      workflow, a later run resumes an unfinished round. In the workflow step, one run of the command may take a third.
    default: "45"

  find-only:
    description: Triage workflow. Only work out which pull requests the event concerns, and set the output pull-requests.
    default: "false"
  self-test:
    description: >-
      Triage workflow. Do what `lateral doctor --live` does, on the default branch and with this job's token and key,
      instead of looking at a pull request. A problem fails the job.
    default: "false"
  pull-request:
    description: Triage workflow. The number of the pull request to look at. Those that the event concerns when left out.
  poll-seconds:
    description: Triage workflow. The first pause between looks at unfinished runs. Pauses grow to three times this.
    default: "20"

  command:
    description: >-
      Workflow step. The shell command that has just failed in this job. Setting it chooses this mode. It runs with
      `bash -e`, so add `set -o pipefail` if your own step has `shell: bash`. It runs only on pull_request, push,
      merge_group, schedule, workflow_dispatch, create and release.
  working-directory:
    description: Workflow step. Where the command runs, from the root of the checkout.
    default: .
  personas:
    description: Workflow step. Whom to ask when the event has no pull request, as a list of names or `all`.
  sandbox:
    description: Workflow step. Set to false to run a model's patches without bubblewrap, beside this job's secrets.
    default: "true"
  install-sandbox:
    description: >-
      Workflow step. Set to false to forbid changes to the runner. Otherwise, on a GitHub-hosted Linux runner, Lateral
      uses sudo to install bubblewrap if it is missing, and to allow user namespaces if it cannot start without. It
      never changes a self-hosted runner.
    default: "true"
  network:
    description: Workflow step. Set to true to let the command use the network inside the sandbox, as for downloads and service containers.
    default: "false"
  pass-env:
    description: Workflow step. Names of variables to pass to the command that would be withheld as secrets.
  sandbox-paths:
    description: Workflow step. More files and folders that the command may read inside the sandbox, one on each line.
  fail-fast:
    description: Leave this alone. It tells the legs of a matrix not to end while another is running Lateral's round.
    default: ${{ strategy.fail-fast && strategy.job-total > 1 }}

# No output holds text from a log, a model or a pull request. With find-only, or with no pull request to look at, the
# triage workflow sets only pull-requests.
outputs:
  directive:
    description: What Lateral decided. CONTINUE, RETRY, WAIT, UNSTUCK, EVALUATE, EVOLVE, COMPACT, CONVERGE or CANCEL. It is UNSTUCK after a round.
  pattern:
    description: How the pull request is stuck. spinning, oscillation, no-drift, diminishing-returns, or empty.
  verified:
    description: The number of ideas that passed the gate on the pull request's head.
  report:
    description: >-
      The path of a JSON report with the fields of `lateral run --json`, and pullRequest, head, pattern and commentUrl.
      It quotes logs and models, so treat it as untrusted.
  comment-url:
    description: The address of Lateral's comment, or empty when there is none.
  pull-requests:
    description: Triage workflow. A JSON list of the numbers of the pull requests that the event concerns.

runs:
  using: node24
  main: dist/action.js
