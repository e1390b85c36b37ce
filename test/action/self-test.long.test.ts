import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SAMPLE_FILES } from "../../examples/demo/sample.ts";
import { workflowsWrittenBy } from "../setup/written.ts";
import { actionsSettings, idleForSixtyDays } from "../stand-in/actions/settings.ts";
import { buildBundles, DIST } from "../support/bundles.ts";
import { GitRepo } from "../support/git-repo.ts";
import { startLateral } from "../support/lateral-cli.ts";
import { reasoningFor } from "../support/model-limits.ts";
import { WORKFLOW_LOGIN, workflowToken } from "./run-action.ts";
import { actionScene } from "./scene.ts";

const GATE = ".github/workflows/lateral-gate.yml";
const FILES = workflowsWrittenBy("today");
const GRANTED = { actions: "write", contents: "write", pull_requests: "write" };
const CALLS = () => ({ calls: [{ tool: "report", arguments: { ok: true } }] });
const gateRunning = (command: string) => ({ [GATE]: FILES[GATE].replace("node --test", command) });
const failing = (route: string, status: number, message?: string) => (scene) =>
  scene.github.failNext({ route: route.replace(" ", " /repos/{owner}/{repo}"), status, message, times: 99 });

/** The gate really runs. `files` are on the default branch, and `wait` is in seconds. */
async function prepare({ model = CALLS, files = {}, permissions = {}, before = (_) => {}, wait = 60 } = {}) {
  const scriptJob = ({ event }) => (event === "push" ? { conclusion: "success", output: "" } : undefined);
  const scene = await actionScene({ model, files: { ...FILES, ...files }, github: { scriptJob } });
  before(scene);
  await buildBundles();
  return { ...scene, wait, token: workflowToken(scene.github, { ...GRANTED, ...permissions }) };
}

function startCli({ github, model, token, wait }) {
  const checkout = new GitRepo({ ...SAMPLE_FILES, ...FILES });
  onTestFinished(() => checkout[Symbol.dispose]());
  checkout.git("remote", "add", "origin", "git@github.example:acme/shop.git");
  const env = { GITHUB_API_URL: github.url, GH_TOKEN: token, OPENAI_BASE_URL: model?.url };
  return startLateral(
    join(DIST, "cli.js"),
    checkout.root,
    ["doctor", "--live", "--json", "--wait", `${wait}`],
    env,
  );
}

/** Each gives its exit status, and its lines as "STATUS name: words". */
const WAYS = {
  async "doctor --live"(scene) {
    const { code, stdout } = await startCli(scene).finished;
    const lines = JSON.parse(stdout).checks.map(({ status, name, summary, details }) =>
      [`${status.toUpperCase()} ${name}: ${summary}`, ...details].join(" "),
    );
    return { code, lines };
  },
  async "the button"({ run, token, wait }) {
    const inputs = { "self-test": true, "timeout-minutes": wait / 60, "poll-seconds": 0.3 };
    const { code, stdout, summary } = await run({ name: "workflow_dispatch", payload: {} }, inputs, {
      token,
      bundled: true,
    });
    expect(summary).toContain("**config**");
    return { code, lines: stdout.match(/\b(?:OK|NOTE|PROBLEM) \w+: .*/g) };
  },
};

describe.each(Object.entries(WAYS))("%s", (_, selfTest) => {
  test("passes every line of a sound set-up, and leaves only the gate's run behind", async () => {
    const scene = await prepare();
    const refs = await scene.repo.refs();
    const { code, lines } = await selfTest(scene);
    const passed = lines.filter((line) => line.startsWith("OK")).map((line) => /\w+(?=:)/.exec(line)[0]);
    expect([code, passed], lines.join("\n")).toEqual([
      0,
      ["config", "model", "gate", "triage", "drift", "github", "ref", "run", "log"],
    ]);
    expect(await scene.repo.refs()).toEqual(refs);
    expect(scene.model.requests).toMatchObject([{ tools: ["report"] }]);
    const [run, ...others] = scene.repo.runs.filter(({ event }) => event === "workflow_dispatch");
    expect([run.headBranch, run.conclusion, others]).toEqual(["main", "success", []]);
    expect(run.jobs[0].log).toContain("Lateral self-test");
  });

  const forbid = (what: string) => (scene) => actionsSettings(scene.repo).forbidden.add(what);
  const disableGate = (scene) => actionsSettings(scene.repo).disabled.set(GATE, "disabled_manually");
  test.each([
    ["a read-only token", { permissions: { contents: "read" } }, /^PROBLEM ref.*contents(: |=)write/],
    [
      "a ruleset",
      { before: failing("POST /git/refs", 422, "Repository rule violations found") },
      /^PROBLEM ref.*ruleset/,
    ],
    [
      "a ref that stays",
      { before: failing("DELETE /git/refs/{ref}", 422) },
      /^PROBLEM ref.*git push origin :refs\/lateral/,
    ],
    ["no right to dispatch", { permissions: { actions: "read" } }, /^PROBLEM run.*actions(: |=)write/],
    ["no right to see runs", { permissions: { actions: undefined } }, /^PROBLEM github.*actions(: |=)read/],
    [
      "a policy on events",
      { before: forbid("workflow_dispatch") },
      /^PROBLEM run.*Settings > Actions.*workflow_dispatch/,
    ],
    ["a policy on actors", { before: forbid(WORKFLOW_LOGIN) }, /^PROBLEM run.*Settings > Actions.*actor/],
    [
      "60 idle days",
      { before: (scene) => idleForSixtyDays(scene.repo) },
      /^PROBLEM github.*enable lateral-sweep.yml/,
    ],
    ["a disabled gate", { before: disableGate }, /^PROBLEM run.*disabled workflow.*Enable/],
    ["a gate that is not merged", { files: { [GATE]: null } }, /^PROBLEM run.*Merge it/],
    [
      "a gate with a secret",
      { files: gateRunning(`echo \${{ secrets.KEY }}`) },
      /^PROBLEM run.*remove every use of secrets/,
    ],
    [
      "a gate that fails",
      { files: gateRunning("exit 1") },
      /^PROBLEM run.*"test" \(at "Run exit 1"\).*Repair/,
    ],
    ["no runner", { before: (scene) => scene.github.holdRuns(), wait: 1 }, /^PROBLEM run.*runs-on/],
    [
      "a log that is refused",
      { before: failing("GET /actions/jobs/{job_id}/logs", 403) },
      /^PROBLEM log.*actions: read/,
    ],
    [
      "a wrong key",
      { model: () => ({ status: 401, error: "Incorrect API key" }) },
      /^PROBLEM model.*OPENAI_API_KEY/,
    ],
    ["a model that only chats", { model: () => "Hello!" }, /^PROBLEM model.*LATERAL_MODEL/],
    ["a model that only thinks", { model: reasoningFor(1e6, CALLS) }, /^PROBLEM model.*used up its tokens/],
  ])("names what to change for %s", async (_, setUp, expected) => {
    const scene = await prepare({ files: gateRunning("echo passed"), ...setUp });
    const { code, lines } = await selfTest(scene);
    expect([code, lines]).toEqual([1, expect.arrayContaining([expect.stringMatching(expected)])]);
    expect(await scene.repo.refs("refs/lateral/")).toHaveLength(expected.source.includes("git push") ? 1 : 0);
  });

  test.each([
    ["a model without tools", { model: () => ({ json: { ok: true } }) }, /^NOTE model.*--jinja/],
    ["no model", { model: null }, /^NOTE model.*OPENAI_API_KEY/],
  ])("only notes %s", async (_, setUp, expected) => {
    const { code, lines } = await selfTest(await prepare(setUp));
    expect([code, lines]).toEqual([0, expect.arrayContaining([expect.stringMatching(expected)])]);
  });

  test("cancels a slow gate, and reads the log that it has by then", async () => {
    const scene = await prepare({ files: gateRunning("sleep 600"), wait: 4 });
    const { lines } = await selfTest(scene);
    expect(lines.slice(-2)).toEqual([
      expect.stringMatching(/^OK run.*cancelled/),
      expect.stringMatching(/^OK log/),
    ]);
    expect(scene.repo.runs.at(-1).conclusion).toBe("cancelled");
  });
});

test("a token that has expired is named", async () => {
  const { code, lines } = await WAYS["doctor --live"]({ ...(await prepare()), token: "expired" });
  expect([code, lines.at(-1)]).toEqual([1, expect.stringMatching(/^PROBLEM github.*expired, so replace it/)]);
});

test("an interrupted self-test leaves no ref", async () => {
  const scene = await prepare({ before: ({ github }) => github.holdRuns() });
  const { child, finished } = startCli(scene);
  await vi.waitUntil(() => scene.repo.runs.at(-1).event === "workflow_dispatch", 60_000);
  child.kill("SIGINT");
  expect([(await finished).code, await scene.repo.refs("refs/lateral/")]).toEqual([130, []]);
});
