import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { SAMPLE_PULL_REQUEST } from "../../examples/demo/sample.ts";
import { decodeLedger } from "../../src/triage/ledger-block.ts";
import { findProgram } from "../../src/workspace/process/programs.ts";
import type { FileChanges, Job, PullRequest, Run } from "../stand-in/index.ts";
import type { ModelScript } from "../support/model-server.ts";
import type { ActionRun } from "./run-action.ts";
import { actionScene } from "./scene.ts";
import { shallowCheckout } from "./shallow-checkout.ts";

export const COMMAND = "node --test --test-isolation=none";

type Push = { message: string; files: FileChanges };

/** The sample repository, whose CI really runs and stays in Lateral's step while the test runs the Action. */
export async function stepScene(
  options: { model?: ModelScript; files?: FileChanges; matrix?: boolean } = {},
) {
  const dir = mkdtempSync(join(tmpdir(), "lateral-step-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const hold = join(dir, "hold");
  const ci = `name: CI
on: { pull_request: {}, push: { branches: [main] } }
jobs:
  test:
    runs-on: ubuntu-latest
    ${options.matrix ? "strategy: { matrix: { leg: [a, b] } }" : ""}
    steps:
      - uses: actions/checkout@v6
      - run: ${COMMAND}
      - name: Lateral
        if: failure()
        run: while [ -e ${hold} ]; do sleep 0.1; done
`;
  const scene = await actionScene({
    model: options.model,
    files: { ".github/workflows/ci.yml": ci, ...options.files },
    github: { scriptJob: undefined, steadyScript: COMMAND },
  });
  const { github, repo } = scene;

  /** Lets earlier runs end, makes the change, and waits until its jobs have reached Lateral's step. */
  async function failing(change: () => Promise<unknown>): Promise<Run> {
    rmSync(hold, { force: true });
    await github.idle();
    writeFileSync(hold, "");
    await change();
    const waiting = () => repo.runs.at(-1).jobs.filter(({ steps }) => steps.at(-1)?.name === "Lateral");
    await vi.waitUntil(() => waiting().length === (options.matrix ? 2 : 1), { timeout: 60_000 });
    return repo.runs.at(-1);
  }

  /** Runs the Action as the Lateral step of one job of the newest run. */
  async function step({
    run = repo.runs.at(-1),
    job,
    inputs,
    env,
    ...rest
  }: Partial<ActionRun> & { run?: Run; job?: Job } = {}) {
    const workspace = rest.workspace ?? (await shallowCheckout(mkdtempSync(join(dir, "job-")), run));
    const runner = {
      GITHUB_RUN_ID: String(run.id),
      GITHUB_WORKFLOW: "CI",
      RUNNER_NAME: `GitHub Actions ${(job ?? run.jobs.at(-1)).id}`,
    };
    const outcome = await scene.run(
      rest.event ?? { name: run.event, payload: run.payload },
      { command: COMMAND, ...inputs },
      { ...rest, workspace, env: { ...runner, ...env } },
    );
    expect(outcome, outcome.stdout).toMatchObject({ code: 0, stderr: "" });
    expect(outcome.outputs, outcome.stdout).toHaveProperty("report");
    return { ...outcome, workspace, report: JSON.parse(readFileSync(outcome.outputs.report, "utf8")) };
  }

  return {
    ...scene,
    dir,
    failing,
    step,
    /** Opens the sample pull request with these pushes. The last one's run is left in progress. */
    async reach(pushes: Push[], extra: object = {}): Promise<PullRequest> {
      let pull = pushes.length > 1 ? await scene.open(pushes.slice(0, -1), extra) : null;
      await failing(async () => {
        if (pull) await pull.push(pushes.at(-1));
        else pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...pushes[0], ...extra });
      });
      return pull;
    },
    ledger: (pull: PullRequest) => decodeLedger(scene.ownComments(pull)[0]).ledger,
    /** A PATH with all that the step needs but bubblewrap. */
    pathWithoutSandbox() {
      const bin = mkdtempSync(join(dir, "bin-"));
      symlinkSync(process.execPath, join(bin, "node"));
      for (const name of ["git", "bash", "sh", "env", "cp", "rm"])
        symlinkSync(findProgram(name, "/", process.env), join(bin, name));
      return bin;
    },
  };
}
