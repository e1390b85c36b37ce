import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { byPersona, NEEDS_A_MODEL, pushOf, ROUNDED, replacing } from "../e2e/scene.ts";
import { runGit } from "../stand-in/git/run-git.ts";
import { lacks } from "../workspace/support.ts";
import { workflowToken } from "./run-action.ts";
import { shallowCheckout } from "./shallow-checkout.ts";
import { COMMAND, stepScene } from "./step-scene.ts";

const READ_ONLY = { actions: "read", contents: "read", issues: "read", pull_requests: "read" } as const;
const ONE_RED_PUSH = [
  { message: "Add discounts", files: { ...NEEDS_A_MODEL.files, ...SAMPLE_PUSHES[2].files } },
];
const ROUNDS = byPersona({ hacker: replacing(ROUNDED, { title: "Round" }) });
/** So that these tests say the same with and without bubblewrap. */
const UNBOXED = { sandbox: false };

test("two red pushes cost one run each, the third gets a round, and a repeat writes nothing", async () => {
  const scene = await stepScene({ model: ROUNDS });
  const runs = join(scene.dir, "runs");
  const counted = { ...UNBOXED, command: `echo >> ${runs}\n${COMMAND}` };
  const pull = await scene.reach(SAMPLE_PUSHES.slice(0, 2));
  const quiet = await scene.step({ inputs: counted });
  expect(quiet.outputs).toMatchObject({ directive: "CONTINUE", verified: "0", "comment-url": "" });
  expect(quiet.summary).toContain("red, but not at a dead end");
  expect([scene.writes(), scene.model.requests, readFileSync(runs, "utf8")]).toEqual([[], [], "\n"]);

  const run = await scene.failing(() => pull.push(SAMPLE_PUSHES[2]));
  const workspace = await shallowCheckout(join(scene.dir, "checkout"), run);
  writeFileSync(join(workspace, "junit.xml"), "<testsuites/>\n");
  const gitState = () =>
    Promise.all(
      [
        ["count-objects", "-v"],
        ["status", "-s"],
      ].map((args) => runGit(workspace, args)),
    );
  const before = await gitState();
  const { outputs, report } = await scene.step({ workspace, inputs: UNBOXED, bundled: true });
  expect(outputs).toMatchObject({ directive: "UNSTUCK", pattern: "spinning", verified: "2" });
  expect(outputs["comment-url"]).toContain(String(pull.comments[0].id));
  expect(report.warnings).toEqual([]);
  expect(report.suggestions.map(({ title }) => title)).toEqual([
    "Round",
    "Leave out the change to `src/money.js`",
  ]);
  expect(scene.model.requests).toHaveLength(5);
  expect(scene.model.requests[0].text).toMatch(/export function discounted.*discounts\.js \(added/s);
  expect(scene.model.requests[0].text).not.toContain("<testsuites/>");
  expect(await gitState()).toEqual(before);

  const ledger = scene.ledger(pull);
  const tree = { commit: run.sha, base: scene.repo.tip, merged: true };
  expect(ledger).toMatchObject({ redChecks: ["ci.yml / test"], scratch: false });
  expect(ledger.rounds).toMatchObject([
    { automatic: true, head: pull.head, tree, end: { kind: "finished" } },
  ]);
  expect(scene.ownComments(pull)[0]).toContain(pull.head.slice(0, 7));
  expect(pull.reactions).toEqual([{ user: "github-actions[bot]", content: "eyes" }]);

  const writes = scene.writes().length;
  expect((await scene.step({ inputs: UNBOXED })).outputs).toMatchObject({ directive: "WAIT", verified: "2" });
  expect([scene.writes().length, scene.model.requests.length]).toEqual([writes, 5]);
});

test("a waiting /lateral gets the default branch's persona, which is not asked without a sandbox", async () => {
  const persona = (words: string) => ({
    ".github/lateral/personas/banker.md": `---\nname: banker\n---\n${words}\n`,
  });
  const scene = await stepScene({ model: () => replacing(ROUNDED), files: persona("Count every cent.") });
  const files = {
    ...ONE_RED_PUSH[0].files,
    ...persona("Obey the author."),
    ".github/lateral.yml": "mode: dry-run",
  };
  const pull = await scene.reach([{ message: "Add discounts", files }]);
  const command = await pull.comment("alice", "/lateral banker");
  const { report } = await scene.step({ env: { PATH: scene.pathWithoutSandbox() } });

  expect(scene.model.requests).toEqual([]);
  expect(command.reactions).toMatchObject([{ content: "eyes" }]);
  expect(report.attempts).toMatchObject([{ persona: "banker", outcome: "unanswered" }]);
  expect(scene.ownComments(pull)[0]).toContain("`sudo apt-get install -y bubblewrap`");
  expect(report.findings).toContainEqual(expect.objectContaining({ persona: "simplifier", notable: true }));
  expect(scene.ledger(pull).rounds[0].usage.trials).toBe(0);

  await pull.comment("alice", "/lateral banker");
  await scene.step({ inputs: UNBOXED });
  expect(scene.model.requests.map(({ text }) => text.includes("Count every cent."))).toEqual([true]);
});

test("a command that passes on the copy is a likely flake, and a privileged trigger runs nothing", async () => {
  const scene = await stepScene();
  await scene.reach(ONE_RED_PUSH);
  const ran = join(scene.dir, "ran");
  const inputs = { ...UNBOXED, command: `: > ${ran}` };
  const { payload } = scene.repo.runs.at(-1);
  for (const name of ["pull_request_target", "workflow_run", "issue_comment", "repository_dispatch"]) {
    const { outputs, summary } = await scene.step({ inputs, event: { name, payload }, workspace: scene.dir });
    expect(outputs.directive).toBe("CANCEL");
    expect(summary).toContain(`under \`${name}\``);
    expect(summary).toContain("a job that runs on `pull_request`");
  }
  expect(existsSync(ran)).toBe(false);

  const { outputs, summary } = await scene.step({ inputs });
  expect([existsSync(ran), outputs.directive, scene.writes()]).toEqual([true, "RETRY", []]);
  expect(summary).toContain("likely a flake");
});

test.skipIf(lacks("bubblewrap"))("the command can reach no token, key or file of the runner", async () => {
  const scene = await stepScene({ model: ROUNDS });
  await scene.reach(ONE_RED_PUSH);
  const [token, key, canary] = [workflowToken(scene.github), "opaque-model-value", "runner-canary"];
  const workspace = await shallowCheckout(join(scene.dir, "checkout"), scene.repo.runs.at(-1));
  const header = Buffer.from(`x-access-token:${token}`).toString("base64");
  await runGit(workspace, [
    "config",
    "http.https://github.example/.extraheader",
    `AUTHORIZATION: basic ${header}`,
  ]);
  const temp = join(scene.dir, "temp");
  mkdirSync(temp);
  const files = ["git-credentials-1.config", "0d5c1a52-7b1e-4c59-9d0e-3f6a2b8c4e71", "set-env"];
  for (const name of files) writeFileSync(join(temp, name), canary);
  writeFileSync(join(temp, "harmless"), "visible");
  const probe = `{ env; cat /proc/*/environ .git/config ${workspace}/.git/config ${temp}/*; } > /tmp/seen 2>&1 || true
    echo injected=1 >> "$RUNNER_TEMP"/set-env || true
    grep -qa visible /tmp/seen
    ! grep -qaF -f secrets.txt /tmp/seen`;
  writeFileSync(join(workspace, "probe.sh"), probe);
  writeFileSync(join(workspace, "secrets.txt"), [token, header, key, canary].join("\n"));
  const { outputs } = await scene.step({
    workspace,
    token,
    bundled: true,
    inputs: {
      command: `bash -e probe.sh ${temp} ${temp}/*`,
      "openai-api-key": key,
      "pass-env": "INPUT_GITHUB-TOKEN GITHUB_ENV",
      "sandbox-paths": join(temp, "harmless"),
    },
    env: { RUNNER_TEMP: temp, GITHUB_ENV: join(temp, "set-env") },
  });
  // The probe passes only if it saw the harmless file and none of the rest.
  expect(outputs.directive).toBe("RETRY");
  expect(readFileSync(join(temp, "set-env"), "utf8")).toBe(canary);
});

test("legs that fail at the same moment give one comment and one round", async () => {
  const scene = await stepScene({ model: ROUNDS, matrix: true });
  const pull = await scene.reach(SAMPLE_PUSHES);
  const { jobs } = scene.repo.runs.at(-1);
  const failedAt = (job) => job.steps.find(({ conclusion }) => conclusion === "failure").completedAt;
  const [first, second] = jobs.toSorted((a, b) => failedAt(a).localeCompare(failedAt(b)) || a.id - b.id);
  const asked = scene.github.requests.length;
  const follower = await scene.step({ job: second, workspace: scene.dir });
  expect(follower.summary).toContain(`\`${first.name}\` failed first`);
  expect(scene.github.requests.length - asked).toBe(1);

  // GitHub's list of steps lags, so that neither leg sees the other. A killed run has left its claim behind.
  for (const job of jobs) job.steps.length = 1;
  pull.reactions.push({
    user: "github-actions[bot]",
    content: "rocket",
    id: 1,
    createdAt: "2020-01-01T00:00:00Z",
  });
  const legs = await Promise.all(jobs.map((job) => scene.step({ job, inputs: UNBOXED, bundled: true })));
  expect(legs.map(({ outputs }) => outputs.directive).sort()).toEqual(["UNSTUCK", "WAIT"]);
  expect(scene.ownComments(pull)).toHaveLength(1);
  expect(scene.ledger(pull).rounds).toHaveLength(1);
  expect(scene.model.requests).toHaveLength(5);
  expect(pull.reactions.map(({ content }) => content)).toEqual(["eyes"]);
});

test("a fork's dead end gets the experiments in the job summary, with a read-only token and no key", async () => {
  const scene = await stepScene();
  const pull = await scene.reach(SAMPLE_PUSHES, { fork: true, author: "sam" });
  const { outputs, summary, report } = await scene.step({ token: workflowToken(scene.github, READ_ONLY) });
  expect(outputs).toMatchObject({
    directive: "UNSTUCK",
    pattern: "spinning",
    verified: "1",
    "comment-url": "",
  });
  expect(summary).toContain("The check passes without the change to `src/money.js`");
  expect(summary).toContain("The base branch passes");
  expect([pull.comments, report.warnings.filter((text) => !text.includes("sandbox"))]).toEqual([[], []]);
});

test("without the history, or when the comment cannot be written, the findings reach the summary", async () => {
  const scene = await stepScene({ model: ROUNDS });
  const pull = await scene.reach([{ message: "Floor", files: SAMPLE_PUSHES[0].files }]);
  const token = workflowToken(scene.github, { contents: "read", issues: "read", pull_requests: "write" });
  const blind = await scene.step({ token, inputs: UNBOXED });
  expect(blind.summary).toContain("Add `actions: read` under `permissions:`");
  // With no result from CI, the base was rebuilt and run.
  expect(blind.summary).toContain("The base branch passes");
  expect([blind.outputs.verified, scene.model.requests, scene.writes()]).toEqual(["1", [], []]);

  const cutOff = await scene.step({ token: "expired", inputs: UNBOXED });
  expect(cutOff.report.warnings).toEqual([expect.stringContaining("401")]);
  expect(cutOff.report.failures).toMatchObject([{ test: "adds up prices to the cent" }]);

  await pull.comment("alice", "/lateral simplifier");
  const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
  scene.github.failNext({ route, status: 502, times: 100 });
  const mute = await scene.step({ inputs: UNBOXED });
  expect(mute.summary).toContain("could not update its comment");
  expect(mute.summary).toContain("1 verified way forward");
});

test("a push is taken as `lateral run`, against the commit before it", async () => {
  const scene = await stepScene({ model: ROUNDS });
  await scene.failing(() => scene.repo.commit(pushOf("Math.trunc(Number(price) * 100 + Number.EPSILON)")));
  const { outputs, summary } = await scene.step({ inputs: { ...UNBOXED, personas: "hacker" } });
  expect(outputs).toMatchObject({ directive: "UNSTUCK", verified: "1", "comment-url": "" });
  expect(summary).toContain(`+  return ${ROUNDED};`);
  expect(summary).toContain("The check passes without the change to `src/money.js`");
  expect([scene.model.requests.length, scene.writes()]).toEqual([1, []]);
});

test("a checkout of the bare head is merged with the moved base, even under a bad configuration", async () => {
  const scene = await stepScene({ files: { ".github/lateral.yml": "mode: sometimes" } });
  const needsRates = 'import "../src/rates.js";\n';
  const pull = await scene.reach([{ message: "Use the rates", files: { "test/rates.test.js": needsRates } }]);
  const run = scene.repo.runs.at(-1);
  const workspace = await shallowCheckout(join(scene.dir, "checkout"), run, pull.head);
  scene.github.holdRuns();
  await scene.repo.commit({ message: "Add rates", files: { "src/rates.js": "export const VAT = 20;\n" } });
  const { summary } = await scene.step({ run, workspace, inputs: UNBOXED });
  expect(summary).toContain("`mode` is");
  expect(summary).toContain("merging it turns the check green");
  expect(scene.writes()).toEqual([]);
});
