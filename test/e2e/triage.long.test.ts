import { expect, test } from "vitest";
import { SAMPLE_FILES, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { CI_PATH, GATE_PATH, pushOf, ROUNDED, scene, workflowsRunning } from "./scene.ts";

const OUTAGE = "echo 'curl: (6) Could not resolve host: packages.example'; exit 6";
const reruns = (app) => app.writes().filter(({ route }) => route.endsWith("rerun-failed-jobs"));
const failingTest = (name: string, condition = "true") => ({
  message: `Work on ${name}`,
  files: {
    "test/extra.test.js": `import { test } from "node:test";\ntest("${name}", () => { if (${condition}) throw new Error("no"); });\n`,
  },
});

test("a green pull request costs six requests and no write", async () => {
  const app = await scene();
  await app.open(pushOf(ROUNDED));
  const before = app.github.requests.length;
  await app.nudge();
  expect(app.lastDirective()).toBe("CONVERGE");
  expect(app.github.requests.length - before).toBeLessThanOrEqual(6);
  expect(app.writes()).toEqual([]);
});

test("bad luck is re-run, in silence", async () => {
  const app = await scene({
    files: workflowsRunning(
      `if [ $GITHUB_EVENT_NAME$GITHUB_RUN_ATTEMPT = pull_request1 ]; then ${OUTAGE}; fi`,
    ),
  });
  const pull = await app.open();
  expect(app.decisions.map(({ directive }) => directive)).toContain("RETRY");
  expect(app.lastDirective()).toBe("CONVERGE");
  expect(reruns(app)).toHaveLength(1);
  expect(app.ownComments(pull)).toEqual([]);
});

test("what survives its two retries is left red", async () => {
  const app = await scene({
    files: workflowsRunning(`if [ $GITHUB_EVENT_NAME = pull_request ]; then ${OUTAGE}; fi`),
  });
  await app.open();
  await app.nudge();
  expect(reruns(app)).toHaveLength(2);
  expect(app.lastDirective()).toBe("CONTINUE");
});

test("a failure that has both failed and passed on one commit is re-run on later pushes", async () => {
  const app = await scene();
  const pull = await app.open(failingTest("wobbles", 'process.env.GITHUB_RUN_ATTEMPT === "1"'));
  expect(app.lastDirective()).toBe("CONTINUE");
  app.repo.rerunFailedJobs(app.repo.runs.at(-1));
  await app.settle();

  await app.push(pull, { message: "More", files: { "notes.txt": "more\n" } });
  expect(app.decisions).toContainEqual(
    expect.objectContaining({ directive: "RETRY", reason: "test failed on a known flake." }),
  );
  expect(app.lastDirective()).toBe("CONVERGE");

  // Beside a real failure, a re-run could not help.
  await app.push(pull, pushOf("0"));
  expect(app.lastDirective()).toBe("CONTINUE");
  expect(reruns(app)).toHaveLength(1);
});

test("a bare exit code is no evidence of a flake, a broken base or a dead end", async () => {
  const app = await scene({ files: workflowsRunning("[ $GITHUB_RUN_ATTEMPT != 1 ]") });
  const pull = await app.open();
  app.repo.rerunFailedJobs(app.repo.runs.at(-1));
  await app.settle();
  for (const name of ["a", "b", "c"]) await app.push(pull, failingTest(name));
  expect(app.lastDirective()).toBe("CONTINUE");
  expect(app.writes()).toEqual([]);
});

test("a base that fails the same way gets a note with the link, and no round", async () => {
  const app = await scene({ files: failingTest("broken on main").files });
  const pull = await app.open(pushOf(ROUNDED));
  for (const expression of [`1 * ${ROUNDED}`, `${ROUNDED} * 1`]) await app.push(pull, pushOf(expression));
  expect(app.lastDirective()).toBe("WAIT");
  expect(app.comment(pull)).toContain("the base branch fails the same way");
  expect(app.comment(pull)).toContain(`/actions/runs/${app.repo.runs[0].id})`);
  expect(app.gateRuns()).toEqual([]);
});

test("a base with no results is unknown, never an acquittal", async () => {
  const onlyPulls = SAMPLE_FILES[CI_PATH].replace("  push:\n    branches: [main]\n", "");
  const app = await scene({ files: { [CI_PATH]: onlyPulls, [GATE_PATH]: null } });
  expect(app.comment(await app.stuck())).toContain("it is unknown whether it fails too");
});

test("a missing secret waits for a person", async () => {
  const missing = "echo '::error::Input required and not supplied: token'; exit 1";
  const app = await scene({
    files: workflowsRunning(`if [ $GITHUB_EVENT_NAME = pull_request ]; then ${missing}; fi`),
  });
  const pull = await app.open();
  expect(app.lastDirective()).toBe("WAIT");
  expect(app.comment(pull)).toContain("CI lacks a secret or a permission");
  expect(reruns(app)).toEqual([]);
});

test("re-runs, rebases and empty pushes are not attempts, but amended commits are", async () => {
  const app = await scene({ files: { [GATE_PATH]: null } });
  const pull = await app.open();
  app.repo.rerunFailedJobs(app.repo.runs.at(-1));
  await app.repo.commit({ message: "Unrelated", files: { "notes.txt": "news\n" } });
  await app.settle();
  await pull.rebase();
  await app.settle();
  await app.push(pull, { message: "Run CI again", files: {} });
  await app.push(pull, { ...SAMPLE_PUSHES[1], amend: true });
  expect(app.lastDirective()).toBe("CONTINUE");

  await app.push(pull, { ...SAMPLE_PUSHES[2], amend: true });
  expect(app.comment(pull)).toContain("`spinning`");
});

test("a new failure on every push is progress, whatever the summing-up job prints", async () => {
  const summingUp = `  everything:
    needs: test
    if: always()
    name: all-green
    runs-on: ubuntu-latest
    steps:
      - run: "if [ $GITHUB_EVENT_NAME = pull_request ]; then echo 'Error: a required job has failed'; exit 1; fi"
`;
  const app = await scene({ files: { [CI_PATH]: SAMPLE_FILES[CI_PATH] + summingUp, [GATE_PATH]: null } });
  const pull = await app.open(failingTest("a"));
  for (const name of ["b", "c", "b"]) await app.push(pull, failingTest(name));
  expect(app.writes()).toEqual([]);

  await app.push(pull, failingTest("c"));
  expect(app.comment(pull)).toContain("`oscillation`");
});

test("expired logs say nothing", async () => {
  const app = await scene();
  const pull = await app.open();
  await app.push(pull, SAMPLE_PUSHES[1]);
  app.repo.expireLogs();
  await app.database.executeSql("DELETE FROM lateral_app.readings");
  await app.push(pull, SAMPLE_PUSHES[2]);
  expect(app.lastDirective()).toBe("CONTINUE");
});

test("only the configured workflows are watched", async () => {
  const other = SAMPLE_FILES[CI_PATH].replace("name: CI", "name: Docs").replace("node --test", '"true"');
  const app = await scene({ config: "workflows: [Docs]", files: { ".github/workflows/docs.yml": other } });
  await app.stuck();
  expect(app.lastDirective()).toBe("CONVERGE");
});
