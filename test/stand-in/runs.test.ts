import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { at, CI_PATH, refusedWith, scene, workflowRunning } from "./scene.ts";

const PATIENTLY = { timeout: 60_000 };

// "${{" would be read as a template, so these workflows write "@{{".
const yaml = (text: string) => text.replaceAll("@{{", "${{");

test("a pull request's run tests the merge, reports the head, and logs as Actions does", async () => {
  vi.stubEnv("OPENAI_API_KEY", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  const script = "pwd; cat a.txt b.txt; env; node -v; echo '::error file=a::bad%0Aworse' >&2; exit 3";
  const { github, repo, rest, open, send } = await scene({ [CI_PATH]: workflowRunning(script) });
  await repo.commit({ branch: "feat/x", message: "Start", files: {} });
  const base = await repo.commit({ message: "Move on", files: { "b.txt": "from the base\n" } });
  const pr = await open();
  await github.idle();

  const { data } = await rest.actions.listWorkflowRuns({ ...at, workflow_id: "ci.yml", head_sha: pr.head });
  expect(data.workflow_runs).toMatchObject([{ conclusion: "failure", display_title: "Change it" }]);
  const { data: listed } = await rest.actions.listJobsForWorkflowRun({
    ...at,
    run_id: repo.runs[0]?.id ?? 0,
  });
  const job_id = listed.jobs[0]?.id ?? 0;
  const log = String((await rest.actions.downloadJobLogsForWorkflowRun({ ...at, job_id })).data);
  for (const line of log.trimEnd().split("\n")) expect(line).toMatch(/^\uFEFF?[\d-]{10}T[\d:]{8}\.\d{7}Z /);
  expect(log).toContain("\n\uFEFF");
  expect(log).toContain(`Merge ${pr.head} into ${base}`);
  expect(log).not.toMatch(/OPENAI|VITEST|NODE_OPTIONS/);
  expect(log.split("\n").map((line) => line.slice(line.indexOf(" ") + 1))).toEqual(
    expect.arrayContaining([
      `##[group]Run ${script}`,
      "/home/runner/work/shop/shop",
      "two",
      "from the base",
      "GITHUB_EVENT_NAME=pull_request",
      process.version,
      "##[error]bad",
      "##[error]Process completed with exit code 3.",
    ]),
  );

  const location = (await send(`/actions/jobs/${job_id}/logs`)).headers.get("location") ?? "";
  expect(new URL(location).origin).not.toBe(github.url);
  expect((await fetch(location, { headers: { authorization: "token x" } })).status).toBe(401);
  expect(github.violations.splice(0)).toHaveLength(1);
  repo.expireLogs();
  await refusedWith(410, rest.actions.downloadJobLogsForWorkflowRun({ ...at, job_id }));
});

const PIPELINE = yaml(`
on: { push: { branches: [main] } }
env: { LUCKY: 2 }
jobs:
  test:
    runs-on: ubuntu-latest
    strategy: { matrix: { os: [linux], node: [20, 22, 24], exclude: [{ node: 20 }] } }
    steps:
      - uses: actions/setup-node@v6
      - if: matrix.node == 24
        run: test "$GITHUB_RUN_ATTEMPT" = "$LUCKY"
      - if: failure()
        run: echo cleaning up
  deploy:
    needs: test
    runs-on: ubuntu-latest
    steps: [{ run: "true" }]
  verdict:
    name: All green
    if: always()
    needs: [test]
    runs-on: ubuntu-latest
    steps:
      - run: test @{{ contains(needs.*.result, 'failure') }} = false
`);

test("a re-run repeats the failed legs and what needs them, and carries the rest over", async () => {
  const { github, repo, rest } = await scene({ [CI_PATH]: PIPELINE });
  await repo.commit({ branch: "other", message: "Filtered out", files: {} });
  await github.idle();
  expect(repo.runs).toHaveLength(1);
  const run = { ...at, run_id: repo.runs[0]?.id ?? 0 };
  const jobs = async (filter?: "all") =>
    (await rest.actions.listJobsForWorkflowRun({ ...run, filter })).data.jobs;
  const before = await jobs();
  expect(before.map(({ name, conclusion }) => `${name}: ${conclusion}`)).toEqual([
    "test (linux, 22): success",
    "test (linux, 24): failure",
    "deploy: skipped",
    "All green: failure",
  ]);
  expect(before[1]?.steps?.map(({ conclusion }) => conclusion).slice(2, 4)).toEqual(["failure", "success"]);

  const release = github.holdRuns();
  await rest.actions.reRunWorkflowFailedJobs(run);
  await refusedWith(403, rest.actions.reRunWorkflowFailedJobs(run));
  release();
  await github.idle();
  expect((await rest.actions.getWorkflowRun(run)).data).toMatchObject({
    run_attempt: 2,
    conclusion: "success",
  });
  const after = await jobs();
  expect(after[0]).toMatchObject({ run_attempt: 2, started_at: before[0]?.started_at });
  expect(after[0]?.id).not.toBe(before[0]?.id);
  expect(after[1]?.started_at).not.toBe(before[1]?.started_at);
  expect(await jobs("all")).toHaveLength(8);
  expect((await rest.actions.listJobsForWorkflowRunAttempt({ ...run, attempt_number: 1 })).data.jobs).toEqual(
    before,
  );
});

const GATE = readFileSync(new URL("../../examples/lateral-gate.yml", import.meta.url), "utf8").replace(
  /run: npm .*/g,
  "run: grep patched a.txt",
);
const gateFiles = {
  ".github/workflows/gate.yml": GATE,
  [CI_PATH]: workflowRunning("true"),
  "a.txt": "one\n",
};
const gate = { ...at, workflow_id: "gate.yml", ref: "main" };

test("a dispatch checks out the commit that it is given, and reports the ref", async () => {
  const { github, repo, rest, send } = await scene(gateFiles);
  const sha = repo.writeCommit(repo.tip, { "a.txt": "patched\n" }, "Patch", "alice");
  expect((await rest.actions.createWorkflowDispatch({ ...gate, inputs: { key: "a", sha } })).status).toBe(
    204,
  );
  await rest.actions.createWorkflowDispatch({ ...gate, inputs: { key: "b", sha: repo.tip } });
  const body = JSON.stringify({
    ref: "main",
    inputs: { key: "c", sha, checks: '["lint"]' },
    return_run_details: true,
  });
  const detailed = await send("/actions/workflows/gate.yml/dispatches", { method: "POST", body });
  expect(await detailed.json()).toMatchObject({ workflow_run_id: repo.runs[2]?.id });
  await github.idle();

  const { data: workflow } = await rest.actions.getWorkflow({ ...at, workflow_id: "gate.yml" });
  const list = async (filters: object) =>
    (await rest.actions.listWorkflowRuns({ ...at, workflow_id: workflow.id, ...filters })).data.workflow_runs;
  expect(await list({ event: "workflow_dispatch", created: `>=${repo.createdAt}` })).toMatchObject([
    { conclusion: "skipped" },
    { conclusion: "failure" },
    { conclusion: "success", display_title: `lateral a ${sha}`, head_sha: repo.tip, head_branch: "main" },
  ]);
  expect(await list({ status: "failure", branch: "main" })).toHaveLength(1);
  expect(await list({ created: ">=2999-01-01" })).toEqual([]);
});

test("a dispatch is refused unless its workflow, ref and inputs are right, and may be listed late", async () => {
  const { repo, rest } = await scene(gateFiles, { dispatchDelayMs: 3_600_000 });
  const inputs = { key: "a", sha: repo.tip };
  const dispatch = (changes: object) => rest.actions.createWorkflowDispatch({ ...gate, inputs, ...changes });
  await refusedWith(404, dispatch({ workflow_id: "missing.yml" }));
  await refusedWith(422, dispatch({ workflow_id: "ci.yml" }));
  await refusedWith(422, dispatch({ ref: repo.tip }));
  await refusedWith(422, dispatch({ inputs: { key: "a" } }));
  await refusedWith(422, dispatch({ inputs: { ...inputs, extra: "x" } }));
  await dispatch({});
  expect((await rest.actions.listWorkflowRunsForRepo(at)).data.total_count).toBe(0);
  expect((await rest.actions.getWorkflowRun({ ...at, run_id: repo.runs[0]?.id ?? 0 })).data.status).toBe(
    "queued",
  );
});

test("two jobs run at once, an unfinished job has no log, and cancelling or closing kills it", async () => {
  const { github, repo, rest } = await scene();
  const pidFile = join(repo.gitDir, "pid");
  const files = { [CI_PATH]: workflowRunning(`echo $$ >> ${pidFile}; sleep 600`, "push") };
  for (const message of ["One", "Two", "Three"]) await repo.commit({ message, files });
  const pids = () => readFileSync(pidFile, "utf8").trim().split("\n").map(Number);
  await vi.waitFor(() => expect(pids()).toHaveLength(2), PATIENTLY);
  expect(repo.runs.map(({ status }) => status)).toEqual(["in_progress", "in_progress", "queued"]);
  const job_id = repo.runs[0]?.jobs[0]?.id ?? 0;
  await refusedWith(404, rest.actions.downloadJobLogsForWorkflowRun({ ...at, job_id }));

  const run = { ...at, run_id: repo.runs[0]?.id ?? 0 };
  await rest.actions.cancelWorkflowRun(run);
  await vi.waitFor(() => expect(pids()).toHaveLength(3), PATIENTLY);
  expect(repo.runs[0]?.conclusion).toBe("cancelled");
  await refusedWith(409, rest.actions.cancelWorkflowRun(run));

  const started = pids();
  await github.close();
  for (const pid of started) expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect(existsSync(repo.gitDir)).toBe(false);
});

test("a job that runs out of time is cancelled", async () => {
  const { github, repo } = await scene(
    { [CI_PATH]: workflowRunning("sleep 600", "push") },
    { jobTimeoutMs: 50 },
  );
  await github.idle();
  expect(repo.runs).toMatchObject([{ conclusion: "cancelled", jobs: [{ conclusion: "cancelled" }] }]);
});

test.each([
  ["actions/cache@v4", "on: push\njobs: { a: { runs-on: x, steps: [{ uses: actions/cache@v4 }] } }"],
  ["paths", "on: { push: { paths: [src] } }\njobs: {}"],
  ["nonsense", "on: push\njobs: { a: { runs-on: x, if: nonsense.value, steps: [] } }"],
])("a workflow with %s is a violation", async (culprit, workflow) => {
  const { github, repo } = await scene({ [CI_PATH]: workflow });
  await github.idle();
  expect(github.violations.splice(0)).toEqual([expect.stringContaining(culprit)]);
  expect(repo.runs.filter(({ conclusion }) => conclusion !== "failure")).toEqual([]);
});
