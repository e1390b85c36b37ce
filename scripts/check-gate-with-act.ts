// Runs a gate that `lateral init` would write under act, which must be on the PATH with bubblewrap.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DEFAULT_CONFIG } from "../src/core/config.ts";
import { planGate } from "../src/platforms/github/setup/plan.ts";
import { gateInputs } from "../src/platforms/github/workflows/inputs.ts";

const CI = `
on: pull_request
env: { GREETING: hello }
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: test -f answer && echo "RAN build"
  test:
    needs: build
    if: github.event.pull_request.draft == false
    runs-on: ubuntu-latest
    strategy:
      matrix: { shard: [1, 2, 3], mode: [fast, slow] }
    steps:
      - uses: actions/checkout@v6
      - run: test "$GREETING $(cat answer)" = "hello 42" && echo "RAN test \${{ matrix.shard }} \${{ matrix.mode }}"
  lint:
    uses: ./.github/workflows/lint.yml
    with: { tool: style }
`;
const LINT = `
on: { workflow_call: { inputs: { tool: { type: string } } } }
jobs:
  run:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: test -f answer && echo "RAN \${{ inputs.tool }}"
`;
// There is no network to fetch the real action from. This one takes the same inputs.
const CHECKOUT = `
name: checkout
description: Checks out a commit of the repository at ORIGIN.
inputs: { ref: { description: commit }, persist-credentials: { description: unused } }
runs:
  using: composite
  steps:
    - shell: bash
      run: git init -q . && git fetch -q "$ORIGIN" \${{ inputs.ref }} && git checkout -qf FETCH_HEAD
`;

const folder = mkdtempSync(join(tmpdir(), "lateral-act-"));
const repository = join(folder, "repository");

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function git(...args: string[]): string {
  const identity = ["-c", "user.name=Lateral", "-c", "user.email=lateral@example.com"];
  return execFileSync("git", [...identity, ...args], { cwd: repository, encoding: "utf8" }).trim();
}

function commit(answer: string): string {
  write(join(repository, "answer"), answer);
  git("add", ".");
  git("commit", "-qm", answer);
  return git("rev-parse", "HEAD");
}

function runGate(inputs: Record<string, string>): { passed: boolean; ran: string[] } {
  write(join(folder, "event.json"), JSON.stringify({ inputs: { key: "trial", ...inputs } }));
  // act opens a socket towards a public address at every start, so it gets a network of its own.
  const sandbox = ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];
  const act = [
    ...["act", "workflow_dispatch", "-e", join(folder, "event.json"), "-P", "ubuntu-latest=-self-hosted"],
    ...["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ...["--action-offline-mode", "--container-daemon-socket", "-", "--no-skip-checkout"],
    ...["--local-repository", `actions/checkout@v6=${join(folder, "checkout")}`],
    ...["--env", "GITHUB_API_URL=http://127.0.0.1:9", "--env", `ORIGIN=${repository}`],
  ];
  const env = { PATH: process.env.PATH, HOME: folder, ACT_DISABLE_VERSION_CHECK: "1" };
  const run = spawnSync("bwrap", [...sandbox, ...act], { cwd: repository, env, encoding: "utf8" });
  if (run.error)
    throw new Error("Install bubblewrap and act, and put both on the PATH.", { cause: run.error });
  const ran = [...run.stdout.matchAll(/\| RAN (.*)/g)].map(([, what = ""]) => what.trim()).sort();
  console.log(`checks=${inputs.checks || "all"}: exit ${run.status}, passed ${ran.join(", ")}`);
  if (ran.length === 0) console.error(run.stdout, run.stderr);
  return { passed: run.status === 0, ran };
}

try {
  const { gate } = planGate(
    new Map(Object.entries({ "ci.yml": CI, "lint.yml": LINT })),
    DEFAULT_CONFIG,
    false,
  );
  assert("text" in gate);
  write(join(folder, "checkout", "action.yml"), CHECKOUT);
  write(join(repository, ".github/workflows/lateral-gate.yml"), gate.text);
  git("init", "-q", "-b", "main");
  const [patched, broken] = [commit("42"), commit("41")];

  const oneLeg = gateInputs(gate.text, ["test (2, slow)"]);
  assert.deepEqual(runGate({ sha: broken, ...oneLeg }), { passed: false, ran: ["build"] });
  assert.deepEqual(runGate({ sha: patched, ...oneLeg }), { passed: true, ran: ["build", "test 2 slow"] });
  assert.deepEqual(runGate({ sha: patched, ...gateInputs(gate.text, ["lint / run"]) }).ran, ["style"]);
  const everything = runGate({ sha: patched, ...gateInputs(gate.text, null) });
  assert.deepEqual([everything.passed, everything.ran.length], [true, 8]);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
