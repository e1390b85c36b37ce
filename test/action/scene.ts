import { expect, onTestFinished } from "vitest";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { type FileChanges, type Options, type PullRequest, startGitHub } from "../stand-in/index.ts";
import { type ModelScript, startModelServer } from "../support/model-server.ts";
import { type ActionRun, runAction, WORKFLOW_LOGIN } from "./run-action.ts";
import { scriptedCi } from "./scripted-ci.ts";

/** The sample repository at the stand-in, with no App listening. */
export async function actionScene(
  options: { model?: ModelScript; files?: FileChanges; github?: Options } = {},
) {
  const github = await startGitHub({ scriptJob: scriptedCi, ...options.github });
  const model = options.model ? await startModelServer(options.model) : null;
  onTestFinished(async () => {
    await model?.close();
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const files = { ...SAMPLE_FILES, ...options.files };
  const repo = await github.createRepository({
    owner: "acme",
    name: "shop",
    files,
    collaborators: { alice: "write" },
  });
  await github.idle();

  /** The newest event of a kind, as a workflow would get it. */
  function latest(name: string, matches: (payload) => boolean = () => true) {
    const { payload } = github.deliveries.findLast((sent) => sent.event === name && matches(sent.payload));
    return { name, payload };
  }
  const ciEnded = () =>
    latest("workflow_run", (payload) => payload.action === "completed" && payload.workflow.name === "CI");

  /** Opens the sample pull request with the first of the pushes, and lets CI end after each. */
  async function open(pushes: { message: string; files: FileChanges }[], extra: object = {}) {
    const pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...pushes[0], ...extra });
    await github.idle();
    for (const push of pushes.slice(1)) {
      await pull.push(push);
      await github.idle();
    }
    // By the time that real CI has ended, GitHub has worked out the merge.
    await pull.publishMerge();
    return pull;
  }

  const modelInputs = model ? { "openai-base-url": model.url, model: "scripted" } : {};
  return {
    github,
    repo,
    model,
    open,
    stuck: (extra: object = {}) => open(SAMPLE_PUSHES, extra),
    ciEnded,
    async said(pull: PullRequest, text: string, user = "alice") {
      await pull.comment(user, text);
      return latest("issue_comment");
    },
    run: (event = ciEnded(), inputs: ActionRun["inputs"] = {}, rest: Partial<ActionRun> = {}) =>
      runAction({ github, event, inputs: { "poll-seconds": 0.1, ...modelInputs, ...inputs }, ...rest }),
    ownComments: (pull: PullRequest, login = WORKFLOW_LOGIN) =>
      pull.comments.filter(({ user }) => user === login).map(({ body }) => body),
    writes: () => github.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("graphql")),
  };
}

export const SWEEP = { name: "schedule", payload: { schedule: "23 */2 * * *" } };
