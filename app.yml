name: Lateral
description: Tells bad luck from a dead end in a pull request's CI, and suggests only fixes that it has seen pass.
public: false

default_events:
  - issue_comment
  - pull_request
  - workflow_run

default_permissions:
  # Read runs and logs, re-run failed jobs, start and cancel the gate workflow.
  actions: write
  # Read files, keep trial commits under refs/lateral/, commit an idea on /lateral apply.
  contents: write
  # Hear comments, and react to commands.
  issues: write
  # Check that a command's author has write access.
  metadata: read
  # Read the pull request, post and edit the one comment.
  pull_requests: write
