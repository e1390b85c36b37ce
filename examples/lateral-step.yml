# Your own CI, with Lateral as its last step. See docs/setup.md.
on: { pull_request: {}, push: { branches: [main] } }
permissions: { actions: read, checks: read, contents: read, issues: read, pull-requests: write }
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - run: npm ci
      - id: test
        run: npm test
      - name: Lateral
        if: failure() && steps.test.outcome == 'failure'
        uses: OWNER/lateral@v0
        with:
          command: npm test
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
