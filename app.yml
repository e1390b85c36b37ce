# The registration page cuts this manifest off at an apostrophe in any value.
name: Lateral
description: Tells bad luck from a dead end in the CI of a pull request, and suggests only fixes that it has seen pass.
# GitHub requires a home page. Put your own here.
url: https://github.com
public: false

default_events:
  - check_run
  - issue_comment
  - pull_request
  - status
  - workflow_run

default_permissions:
  # Read runs and logs, re-run failed jobs, start and cancel the gate workflow.
  actions: write
  # Read why a job was stopped, and the checks of other CI systems.
  checks: read
  # Read files, keep trial commits under refs/lateral/, commit an idea on /lateral apply.
  contents: write
  # Hear comments, and react to commands.
  issues: write
  # Check that a command's author has write access.
  metadata: read
  # Read the pull request, post and edit the one comment.
  pull_requests: write
  # Read the results that other CI systems post as commit statuses.
  statuses: read
