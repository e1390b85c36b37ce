import { expect, test } from "vitest";
import { chooseArtifacts } from "../../src/platforms/github/artifacts.ts";
import { GitHubConnector } from "../../src/platforms/github/connect.ts";
import { Logs, readingsInMemory } from "../../src/platforms/github/logs.ts";
import { listJobs } from "../../src/platforms/github/runs.ts";
import { PASSING } from "../action/scripted-ci.ts";
import { GATE_PATH } from "../e2e/scene.ts";
import { uploadArtifact } from "../stand-in/routes/artifacts.ts";
import { at, CI_PATH, scene, workflowRunning } from "../stand-in/scene.ts";
import { tickScene } from "./scene.ts";

const report = (name: string): string =>
  `<testsuite><testcase classname="Cart" name="${name}"><failure message="no"/></testcase></testsuite>`;

test("a job whose log names no test gets its failures from the reports that it uploaded", async () => {
  const { github, repo, octokit, open } = await scene({ [CI_PATH]: workflowRunning("exit 1") });
  await open();
  await github.idle();
  const [run] = repo.runs;
  const upload = (name: string, files: Record<string, string>) =>
    uploadArtifact(run, run.jobs[0], name, files);
  upload("test-results", {
    "pom.xml": "<project/>",
    "cut.xml": report("cut").slice(0, -3),
    "a/TEST-Cart.xml": report("adds"),
    "notes.txt": report("text"),
  });
  upload("artifact", { "junit.xml": report("rounds") });
  upload("old-results", { "junit.xml": report("expired") }).expired = true;
  upload("damaged-results", { "junit.xml": report("damaged") }).zip.fill(255, 45, 60);

  const api = new GitHubConnector().api(octokit, at);
  const logs = new Logs(api, readingsInMemory());
  const jobs = await listJobs(api, run);
  const idsOf = async (watch?: string[]) =>
    (await logs.readFailures([jobs], [], watch))[0].reading.failures.map(({ id }) => id);
  expect(await idsOf()).toEqual(["junit Cart adds", "junit Cart rounds"]);
  const requests = github.requests.length;
  await idsOf();
  expect(github.requests).toHaveLength(requests);
  expect(await idsOf([])).toEqual([]);
});

test.each([
  ["a report that was cut off", report("cut").slice(0, -3), true],
  ["a whole report", report("whole"), false],
  ["other XML that was cut off", "<project><name>", false],
])("the comment tells only of what it could not read, given %s", async (_, xml, isTold) => {
  const output = "FAIL: the cart differs from the invoice\n::error::Process completed with exit code 1.";
  const onMain = [PASSING];
  const scene = await tickScene({
    scriptJob: () => onMain.pop() ?? { conclusion: "failure", output },
    files: { [GATE_PATH]: null },
  });
  await scene.pushThrice();
  for (const run of scene.repo.runs) uploadArtifact(run, run.jobs[0], "test-results", { "junit.xml": xml });
  await scene.settle();
  expect(scene.comment()).toContain("dead end");
  expect(scene.comment().includes("uploaded a JUnit report that was cut off")).toBe(isTold);
});

test("an artifact belongs to a job that was running and is named in it, within the size limits", () => {
  const minute = (n: number) => new Date(n * 60_000).toISOString();
  const job = (name: string, from: number, run_attempt = 1) => ({
    name,
    started_at: minute(from),
    completed_at: minute(from + 2),
    run_attempt,
  });
  const artifact = (name: string, made: number, size_in_bytes = 100) => ({
    name,
    created_at: minute(made),
    size_in_bytes,
  });
  const jobs = [
    job("test (3.11)", 0),
    job("test (3.12)", 0),
    job("lint", 0),
    job("e2e", 5),
    job("again", 10, 2),
  ];
  const artifacts = [
    artifact("junit-3.11", 1),
    artifact("junit-3.12", 1),
    artifact("results", 6),
    artifact("site", 6, 2_000_000),
    artifact("test-videos", 6, 60_000_000),
    artifact("junit-of-an-earlier-attempt", 4),
  ];
  const namesFor = (one, all = artifacts.slice(0, -1)) =>
    chooseArtifacts(all, one, jobs).map(({ name }) => name);
  expect(jobs.map((one) => namesFor(one))).toEqual([["junit-3.11"], ["junit-3.12"], [], ["results"], []]);
  expect(namesFor(jobs[4], artifacts)).toEqual([]);
});
