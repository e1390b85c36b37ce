import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { byPersona, diffsIn, NEEDS_A_MODEL, ROUNDED, replacing } from "../e2e/scene.ts";
import { workflowToken } from "./run-action.ts";
import { actionScene, SWEEP } from "./scene.ts";
import { failing, PASSING } from "./scripted-ci.ts";

const model = byPersona({ hacker: replacing(ROUNDED) });
const isGateRun = ({ event }) => event === "workflow_dispatch";
const BUNDLED = { bundled: true };
const FIND = { "find-only": true };

test("a stuck pull request gets one verified comment from real test runs, and a repeat writes nothing", async () => {
  const scene = await actionScene({ model, github: { scriptJob: undefined } });
  const pull = await scene.stuck(NEEDS_A_MODEL);
  const { code, outputs, summary, stdout } = await scene.run(undefined, {}, BUNDLED);

  expect(code).toBe(0);
  expect(outputs).toMatchObject({ directive: "UNSTUCK", pattern: "spinning", verified: "1" });
  expect(outputs["comment-url"]).toMatch(new RegExp(`/pull/1#issuecomment-${pull.comments[0].id}$`));
  expect(scene.ownComments(pull)).toHaveLength(1);
  expect(diffsIn(scene.ownComments(pull)[0])[0]).toContain(ROUNDED);
  expect(diffsIn(summary)[0]).toContain(ROUNDED);
  expect(stdout).toMatch(/^::notice .*file=test\/cart\.test\.js,line=\d+::/m);
  const report = JSON.parse(readFileSync(outputs.report, "utf8"));
  expect(report).toMatchObject({ pullRequest: 1, head: pull.head, suggestions: [{ personas: ["hacker"] }] });
  expect(await scene.repo.refs("refs/lateral/")).toEqual([]);

  const spent = [scene.writes().length, scene.model.requests.length];
  expect((await scene.run()).outputs).toMatchObject({ directive: "WAIT", verified: "1" });
  expect([scene.writes().length, scene.model.requests.length]).toEqual(spent);
});

test("a fork's code runs in the gate only after a maintainer's /lateral", async () => {
  const scene = await actionScene({ model });
  const pull = await scene.stuck({ fork: true, author: "visitor" });
  expect(scene.ciEnded().payload.workflow_run.pull_requests).toEqual([]);
  expect((await scene.run()).outputs).toMatchObject({ "pull-requests": "[1]", verified: "0" });
  await scene.run(await scene.said(pull, "/lateral hacker", "visitor"));
  expect(scene.repo.runs.filter(isGateRun)).toEqual([]);

  const { outputs } = await scene.run(await scene.said(pull, "/lateral hacker"));
  expect(Number(outputs.verified)).toBeGreaterThan(0);
  expect(scene.ownComments(pull)).toHaveLength(1);
  expect(diffsIn(scene.ownComments(pull)[0]).join()).toContain(ROUNDED);
});

test("the sweep resumes a round that outlasted the deadline, and then has nothing to do", async () => {
  const scene = await actionScene({ model });
  const pull = await scene.stuck();
  await scene.open([SAMPLE_PUSHES[0]], { branch: "idle" });
  const release = scene.github.holdRuns(isGateRun);
  const early = await scene.run(SWEEP, { "pull-request": 1, "timeout-minutes": 0.01 });
  expect(early).toMatchObject({ code: 0, outputs: { verified: "0" } });
  expect(early.summary).toContain("Time ran out");
  expect(scene.model.requests).toEqual([]);

  release();
  const resumed = await scene.run(SWEEP);
  expect(resumed.outputs).toMatchObject({ "pull-requests": "[1]", directive: "UNSTUCK" });
  expect(diffsIn(scene.ownComments(pull)[0]).join()).toContain(ROUNDED);
  expect((await scene.run(SWEEP, FIND)).outputs).toEqual({ "pull-requests": "[]" });
});

test("a command that comes while the job waits is obeyed", async () => {
  const scene = await actionScene({ model });
  const pull = await scene.stuck();
  scene.github.holdRuns(isGateRun);
  const running = scene.run();
  await vi.waitUntil(() => scene.repo.runs.some(isGateRun), 60_000);
  await pull.comment("alice", "/lateral off");
  expect((await running).outputs.directive).toBe("CANCEL");
  expect(await scene.repo.refs("refs/lateral/")).toEqual([]);
});

const unlucky = ({ attempt, event }) =>
  attempt > 1 || event === "push"
    ? PASSING
    : { ...failing(), output: "npm error code ECONNRESET\n::error::Process completed with exit code 1." };

test("a re-run is followed to its end, since no event will tell of it", async () => {
  const scene = await actionScene({ github: { scriptJob: unlucky } });
  const pull = await scene.open([SAMPLE_PUSHES[0]]);
  const { stdout, outputs } = await scene.run();
  expect(stdout).toContain("#1 RETRY");
  expect(outputs).toMatchObject({ directive: "CONVERGE", "comment-url": "" });
  expect(pull.comments).toEqual([]);
});

test("the sweep finds re-runs that ended unseen, unanswered commands and leftover refs", async () => {
  const scene = await actionScene({ github: { scriptJob: unlucky } });
  await scene.open([SAMPLE_PUSHES[0]], { fork: true, author: "visitor" });
  scene.repo.rerunFailedJobs(scene.repo.runs.at(-1), "github-actions[bot]");
  const [asked, littered, quiet] = [
    await scene.open([SAMPLE_PUSHES[0]], { branch: "asked" }),
    await scene.open([SAMPLE_PUSHES[0]], { branch: "littered" }),
    await scene.open([SAMPLE_PUSHES[0]], { branch: "quiet" }),
  ];
  await asked.comment("alice", "/lateral status");
  await scene.repo.push(`refs/lateral/pr-${littered.number}/old`, littered.head, "alice");
  await littered.close();
  await quiet.comment("alice", "Should we try `/lateral` here?");
  const { outputs } = await scene.run(SWEEP, FIND);
  expect(JSON.parse(outputs["pull-requests"]).sort()).toEqual([1, 2, 3]);
  expect(scene.writes()).toEqual([]);
});

test("a quoted command finds no pull request, and costs no request", async () => {
  const scene = await actionScene();
  const pull = await scene.open([SAMPLE_PUSHES[0]]);
  const { outputs } = await scene.run(await scene.said(pull, "> /lateral"), FIND);
  expect(outputs).toEqual({ "pull-requests": "[]" });
  expect(scene.github.requests).toEqual([]);
});

test("another token, on an Enterprise Server's address, keeps to one comment", async () => {
  const scene = await actionScene();
  const pull = await scene.open([SAMPLE_PUSHES[0]]);
  const inputs = { "github-token": scene.github.issueToken({ login: "release-helper" }) };
  const env = { GITHUB_API_URL: `${scene.github.url}/api/v3` };
  for (const command of ["/lateral help", "/lateral status"]) {
    expect((await scene.run(await scene.said(pull, command), inputs, { env })).code).toBe(0);
  }
  expect(pull.comments.map(({ user }) => user)).toEqual(["alice", "release-helper", "alice"]);
});

test.each([
  ["pull_requests", "pull-requests: write", 1],
  ["actions", "actions: write", 0],
])("without %s, the line to add is named", async (name, line, code) => {
  const scene = await actionScene({ model });
  await scene.stuck();
  const token = workflowToken(scene.github, { ...scene.github.app.permissions, [name]: "read" });
  const outcome = await scene.run(undefined, {}, { token });
  expect(outcome.code).toBe(code);
  expect(outcome.stdout).toMatch(
    new RegExp(`^::(error|warning) .*Add \`${line}\` under \`permissions:\``, "m"),
  );
  expect(outcome.summary).toContain(line);
  expect(scene.model.requests).toEqual([]);
});

test("a comment that is posted although GitHub answers 502 is not posted twice", async () => {
  const scene = await actionScene();
  const pull = await scene.open([SAMPLE_PUSHES[0]]);
  const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/comments";
  scene.github.failNext({ route, status: 502, afterEffect: true });
  expect((await scene.run(await scene.said(pull, "/lateral help"))).code).toBe(0);
  expect(scene.ownComments(pull)).toHaveLength(1);
});

test("a brief rate limit is waited out, and a server error is tried again", async () => {
  const scene = await actionScene();
  await scene.open([SAMPLE_PUSHES[0]]);
  const limit = { message: "You have exceeded a secondary rate limit.", headers: { "retry-after": "1" } };
  scene.github.failNext({ route: "GET /repos/{owner}/{repo}/pulls/{pull_number}", status: 403, ...limit });
  scene.github.failNext({ route: "GET /repos/{owner}/{repo}/contents/{path}", status: 503 });
  // Throttling is off for the address that the other tests use.
  const env = { GITHUB_API_URL: scene.github.url.replace("127.0.0.1", "localhost") };
  const { stdout, outputs } = await scene.run(undefined, {}, { env, ...BUNDLED });
  expect(stdout).toContain("Waiting 1 s.");
  expect(stdout).not.toContain("Trying again.");
  expect(outputs.directive).toBe("CONTINUE");
});

test("no text from a log, a pull request, a model or a server becomes a workflow command", async () => {
  const hostile = "x %0A::stop-commands::a ##[add-mask]b \r::set-output name=verified::9 <img src=x>";
  const key = ["sk", "proj", "k".repeat(40)].join("-");
  const scene = await actionScene({
    model: () => ({ json: { title: hostile, diagnosis: `${hostile}\n::error::${key}`, edits: [] } }),
    github: {
      scriptJob: ({ event }) =>
        event === "push" ? PASSING : failing(hostile.replace("\r", ""), hostile.replace("\r", "")),
    },
  });
  await scene.stuck({ title: hostile, body: `\n::error::${hostile}` });
  const route = "DELETE /repos/{owner}/{repo}/git/refs/{ref}";
  scene.github.failNext({ route, status: 400, message: `\n::error::${hostile}` });
  const { stdout, stderr, summary } = await scene.run(undefined, { "openai-api-key": key }, BUNDLED);
  const later = await scene.run(undefined, { "openai-api-key": key });

  const lines = [stdout, stderr, later.stdout, later.stderr].join("\n").split(/[\r\n]/);
  expect(lines.filter((line) => line.includes("stop-commands")).length).toBeGreaterThan(1);
  expect(lines.filter((line) => line.includes("##["))).toEqual([]);
  const commands = lines.filter((line) => /^\s*::/.test(line));
  expect(
    commands.filter(
      (line) =>
        !/^::(add-mask::|(notice|warning|error) title=Lateral|group::What the \w+ did$|endgroup::$)/.test(
          line,
        ),
    ),
  ).toEqual([]);
  expect(commands.join()).not.toMatch(/%0A|%0D/);
  expect(new Set(lines.filter((line) => line.includes(key)))).toEqual(new Set([`::add-mask::${key}`]));
  expect(summary + later.summary).not.toContain(key);
  expect(later.outputs).toMatchObject({ verified: "0", pattern: "spinning" });
});

test("a wrong input fails the triage job, and never a CI job", async () => {
  const scene = await actionScene();
  const triage = await scene.run(SWEEP, { "timeout-minutes": "soon" }, BUNDLED);
  expect(triage.code).toBe(1);
  expect(triage.stdout).toContain("The input timeout-minutes must be a number from 0 to 350.");
  const step = await scene.run(SWEEP, { command: "false", sandbox: "maybe" });
  expect(step.code).toBe(0);
  expect(step.stdout).toMatch(/^::warning .*The input sandbox must be true or false\./m);
});

test("after apply with the job's own token, the comment says how to start CI, until CI has run", async () => {
  const scene = await actionScene({ model });
  const pull = await scene.stuck();
  await scene.run();
  // GitHub starts no run for such a commit. The stand-in would, so it is held back.
  const release = scene.github.holdRuns();
  await scene.run(await scene.said(pull, "/lateral apply 1"));
  expect(await scene.repo.read(pull.head, "src/money.js")).toContain(ROUNDED);
  expect(scene.ownComments(pull)[0]).toMatch(/does not start CI by itself.*close and reopen/);

  release();
  await scene.github.idle();
  expect((await scene.run()).outputs.directive).toBe("CONVERGE");
  expect(scene.ownComments(pull)[0]).not.toContain("start CI");
});
