# Copy to .github/workflows/lateral-sweep.yml, beside the triage workflow.
# It resumes rounds that outlasted a run, and tidies up after closed pull requests. It also finds unanswered commands,
# re-runs and unheard results of the last five hours, and takes 20 pull requests at a time.
# It is a file of its own, because GitHub disables a public repository's scheduled workflow after 60 idle days.
name: Lateral sweep

on:
  schedule:
    - cron: "23 */2 * * *"

jobs:
  sweep:
    uses: ./.github/workflows/lateral.yml
    secrets: inherit
    # No fewer than that workflow's jobs ask for.
    permissions:
      actions: write
      checks: read
      contents: write
      issues: write
      pull-requests: write
      statuses: read
