import { ProbotOctokit } from "probot";
import { expect, onTestFinished } from "vitest";
import { type FileChanges, type Options, startGitHub } from "./index.ts";

export const at = { owner: "acme", repo: "shop" };
export const CI_PATH = ".github/workflows/ci.yml";

/** A workflow of one job, which checks out the commit and runs `script`. */
export function workflowRunning(script: string, on = "pull_request"): string {
  const steps = [{ uses: "actions/checkout@v6" }, { run: script }];
  return JSON.stringify({ name: "CI", on, jobs: { test: { "runs-on": "ubuntu-latest", steps } } });
}

/** For the stand-in's own tests: a repository, and Octokit signed in as the App. */
export async function scene(files: FileChanges = { "a.txt": "one\n" }, options: Options = {}) {
  const permissions = {
    actions: "write",
    contents: "write",
    issues: "read",
    pull_requests: "write",
  } as const;
  const events = ["issue_comment", "pull_request", "workflow_run"];
  const github = await startGitHub({ permissions, events, ...options });
  onTestFinished(async () => {
    await github.close();
    expect(github.violations).toEqual([]);
  });
  const collaborators = { alice: "write", mara: "maintain" } as const;
  const repo = await github.createRepository({ owner: at.owner, name: at.repo, files, collaborators });
  const { id: appId, privateKey, installationId } = github.app;
  const silent = () => undefined;
  const octokit = new ProbotOctokit({
    baseUrl: `${github.url}/api/v3`,
    auth: { appId, privateKey, installationId },
    throttle: { enabled: false },
    retry: { enabled: false },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });

  return {
    github,
    repo,
    octokit,
    rest: octokit.rest,
    open: (
      changes: FileChanges = { "a.txt": "two\n" },
      extra: { fork?: boolean; branch?: string; draft?: boolean } = {},
    ) =>
      repo.openPullRequest({
        author: "alice",
        branch: "feat/x",
        title: "Change it",
        message: "Try",
        files: changes,
        ...extra,
      }),
    /** A request with no client in between. */
    send: (path: string, init: RequestInit & { headers?: Record<string, string> } = {}) =>
      fetch(`${github.url}/repos/acme/shop${path}`, {
        redirect: "manual",
        ...init,
        headers: { authorization: `token ${github.issueToken()}`, ...init.headers },
      }),
  };
}

export function refusedWith(status: number, request: Promise<unknown>): Promise<void> {
  return expect(request).rejects.toMatchObject({ status });
}
