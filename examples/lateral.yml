# .github/lateral.yml, on the default branch. The file is optional, and these are the defaults.
# It may have up to 100,000 bytes. For an editor's help, point a yaml-language-server comment at lateral.schema.json.

# auto: acts by itself. on-command: acts only on /lateral. dry-run: only logs its decisions.
mode: auto
# Workflow names or file names to watch. Empty means all.
workflows: []
# Whether to act unasked on draft pull requests.
drafts: true
# workflow: patches run in the gate workflow. dispatch: in the failed workflow itself, beside its secrets.
gate: workflow
# The file under .github/workflows/ that runs the trials.
gateWorkflow: lateral-gate.yml
# Globs that no patch may touch, besides workflows and Lateral's own files.
protectedPaths: []
# Whether the best patch is also offered as a one-click review suggestion.
reviewSuggestion: true
# Whether the model also reviews a patch that has passed, and may veto it as fitted to the test.
review: true
# Whether a package manager may use the network, in the sandbox, to update a stale lockfile.
resolveDependencies: true
# all: an automatic round asks every persona at once. one-at-a-time: best fit first, until an idea passes.
fanOut: all
# Pushes that must show "spinning" or "no-drift" (2 to 5).
stuckAfter: 3
# Re-runs of a transient failure or a known flake, for each run (0 to 10).
retries: 2
# How often a persona may answer in one round (1 to 5).
generations: 2

limits:
  # For each pull request. Rounds that someone asks for do not count.
  automaticRounds: 3
  # Runs of patches: trials, confirmations and probes. Up to three controls come on top.
  trialsPerRound: 12
  requestsPerRound: 40
  # Input and output together. Each request's worst case is reserved before it is sent.
  tokensPerRound: 400000
  tokensPerPullRequest: 2000000
  # For one reply, reasoning included.
  replyTokens: 16000
  briefingChars: 24000
  # Requests and time for one persona's whole turn.
  personaSteps: 20
  personaSeconds: 600
  # For one gate run, queueing included.
  trialMinutes: 90
