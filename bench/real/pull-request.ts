import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { type FileChanges, startGitHub } from "../../test/stand-in/index.ts";
import { appEnvironment, spawnApp, waitUntil } from "../../test/support/app-process.ts";
import { BRANCH, type BuiltCase } from "./build.ts";
import { git, succeed } from "./shell.ts";
import { runWithPatch } from "./soundness.ts";

/** Go needs no step to install anything, and this case is one that an experiment can repair. */
export const PULL_REQUEST_CASE = "pflag-regression";

const CI = ".github/workflows/ci.yml";
const GATE = ".github/workflows/lateral-gate.yml";
const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const PATIENCE_MS = 5 * 60_000;

export interface Journey {
  /** Empty if the pull request got one comment, with a patch that works. */
  problems: string[];
  gateRuns: number;
  comment: string;
  seconds: number;
}

/** Pushes the case past the built App, on a stand-in for GitHub that really runs the jobs. */
export async function playPullRequest(cli: string, built: BuiltCase, folder: string): Promise<Journey> {
  const started = performance.now();
  const files = { ...changesBetween(built, EMPTY_TREE, built.base), ...workflowsFor(cli, built, folder) };
  const pushes = built.pushes.map(({ sha, title }) => ({
    message: title,
    files: changesBetween(built, `${sha}^`, sha),
  }));

  await using cleanup = new AsyncDisposableStack();
  const github = cleanup.adopt(await startGitHub(), (it) => it.close());
  const repo = await github.createRepository({
    owner: "acme",
    name: built.name,
    files,
    collaborators: { alice: "write" },
  });
  const app = cleanup.adopt(await spawnApp(appEnvironment(github)), async (it) => void (await it.stop()));
  github.sendWebhooksTo(app.webhookUrl);
  await github.idle();

  const [change = { message: "", files: {} }, ...attempts] = pushes;
  const pull = await repo.openPullRequest({
    author: "alice",
    branch: BRANCH,
    title: change.message,
    ...change,
  });
  for (const attempt of attempts) {
    await github.idle();
    await pull.push(attempt);
  }
  const patch = (): string | undefined => patchIn(pull.comments[0]?.body ?? "");
  await waitUntil(() => patch() !== undefined || !app.isRunning(), Date.now() + PATIENCE_MS);
  await github.idle();

  const suggested = patch();
  const gateRuns = repo.runs.filter(({ workflow }) => workflow.path === GATE).length;
  const problems = [
    ...github.violations,
    ...(pull.comments.length === 1 ? [] : [`there are ${pull.comments.length} comments`]),
    ...(gateRuns > 0 ? [] : ["the gate workflow never ran"]),
    ...(suggested !== undefined && runWithPatch(built, suggested).status === 0
      ? []
      : ["no comment has a patch that passes a plain run"]),
  ];
  return {
    problems,
    gateRuns,
    comment: pull.comments[0]?.body ?? "",
    seconds: (performance.now() - started) / 1000,
  };
}

export function patchIn(comment: string): string | undefined {
  return /^(`{3,})diff\n(.*?\n)\1$/ms.exec(comment)?.[2];
}

/** Leaves out the project's own workflows, which use actions that the stand-in cannot run. */
function changesBetween({ repository }: BuiltCase, from: string, to: string): FileChanges {
  const paths = (filter: string): string[] =>
    git(repository, [
      "diff",
      "--name-only",
      "--no-renames",
      "-z",
      `--diff-filter=${filter}`,
      from,
      to,
      ":!.github",
    ])
      .split("\0")
      .slice(0, -1);
  return Object.fromEntries([
    ...paths("D").map((path) => [path, null]),
    ...paths("d").map((path) => [path, git(repository, ["show", `${to}:${path}`])]),
  ]);
}

/** CI that runs the case's command, and the gate that `lateral init` makes of it. */
function workflowsFor(cli: string, { command, env }: BuiltCase, folder: string): FileChanges {
  const { PATH, HOME, ...settings } = env;
  const steps = [{ uses: "actions/checkout@v6" }, { run: command.join(" ") }];
  const ci = stringify({
    name: "CI",
    on: { pull_request: {}, push: { branches: ["main"] } },
    jobs: { test: { "runs-on": "ubuntu-latest", env: settings, steps } },
  });
  git(folder, ["init", "--initial-branch=main"]);
  mkdirSync(dirname(join(folder, CI)), { recursive: true });
  writeFileSync(join(folder, CI), ci);
  succeed([process.execPath, cli, "init"], folder, { PATH, HOME });
  return { [CI]: ci, [GATE]: readFileSync(join(folder, GATE), "utf8") };
}
