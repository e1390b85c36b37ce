import picomatch from "picomatch";
import { timestamp } from "../state/clock.ts";
import type { PullRequest } from "../state/pull-request.ts";
import type { Repository } from "../state/repository.ts";
import { repositoryView } from "../views/accounts.ts";
import { runContexts } from "./contexts.ts";
import { interpolate } from "./expressions.ts";
import type { Run, Trigger } from "./run.ts";
import { isBlocked } from "./settings.ts";
import { type Filters, type Workflow, workflowsAt } from "./workflow.ts";

function admitsBranch(filters: Filters, branch: string): boolean {
  // The last pattern that matches decides, and one that starts with "!" excludes.
  const isListed = (patterns: string[]) =>
    patterns.findLast((pattern) => picomatch.isMatch(branch, pattern.replace(/^!/, "")))?.startsWith("!") ===
    false;
  if (filters.branches) return isListed(filters.branches);
  return filters["branches-ignore"] ? !isListed(filters["branches-ignore"]) : !filters.tags;
}

function startRun(workflow: Workflow, trigger: Trigger, defaultTitle: string, delayMs = 0): Run {
  const { repository } = trigger;
  const { world } = repository;
  const now = timestamp();
  const run: Run = {
    ...trigger,
    id: world.nextId(),
    checkSuiteId: world.nextId(),
    number: repository.runs.filter((earlier) => earlier.workflow.path === workflow.path).length + 1,
    attempt: 1,
    workflow,
    name: workflow.name,
    title: defaultTitle,
    triggeringActor: trigger.actor,
    status: "queued",
    conclusion: null,
    jobs: [],
    isListed: false,
    createdAt: now,
    startedAt: now,
    updatedAt: now,
  };
  if (isBlocked(run)) {
    repository.runs.push(
      Object.assign(run, { status: "completed", conclusion: "startup_failure", isListed: true }),
    );
    return run;
  }
  const runName = interpolate(workflow["run-name"] ?? "", runContexts(run)).trim();
  if (runName) Object.assign(run, { name: runName, title: runName });
  repository.runs.push(run);
  world.scheduler.submit(run, delayMs);
  return run;
}

function onRef(repository: Repository, ref: string, sha: string) {
  const headBranch = ref.split("/").slice(2).join("/");
  return { repository, headRepository: repository, ref, sha, headSha: sha, headBranch };
}

export function startPushRuns(
  repository: Repository,
  { branch, before, sha, actor }: { branch: string; before: string | undefined; sha: string; actor: string },
): void {
  const ref = `refs/heads/${branch}`;
  const { message } = repository.git.commit(sha);
  if (message.includes("[skip ci]")) return;
  const payload = {
    ref,
    before: before ?? "0".repeat(40),
    after: sha,
    head_commit: { id: sha, message },
    repository: repositoryView(repository),
  };
  const trigger: Trigger = { ...onRef(repository, ref, sha), event: "push", actor, payload, inputs: {} };
  for (const workflow of workflowsAt(repository, sha)) {
    const filters = workflow.on.push;
    if (filters && admitsBranch(filters, branch)) startRun(workflow, trigger, message.split("\n")[0] ?? "");
  }
}

export function startPullRequestRuns(
  pull: PullRequest,
  event: { action: string; actor: string; payload: object; head: string; merge: string },
): void {
  const { repository } = pull;
  const trigger: Trigger = {
    repository,
    event: "pull_request",
    actor: event.actor,
    ref: pull.mergeRef,
    sha: event.merge,
    headSha: event.head,
    headBranch: pull.branch,
    headRepository: pull.headRepository,
    payload: event.payload,
    inputs: {},
  };
  for (const workflow of workflowsAt(repository, event.merge)) {
    const filters: Filters | undefined = workflow.on.pull_request;
    if (!filters || !admitsBranch(filters, repository.defaultBranch)) continue;
    const types = filters.types ?? ["opened", "synchronize", "reopened"];
    if (types.includes(event.action)) startRun(workflow, trigger, pull.title);
  }
}

export function startDispatchedRun(
  repository: Repository,
  workflow: Workflow,
  { ref, sha, actor, inputs }: { ref: string; sha: string; actor: string; inputs: Record<string, unknown> },
): Run {
  // The event holds every input as a string; only the `inputs` context keeps booleans.
  const asText = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, String(value)]));
  const payload = { ref, inputs: asText, workflow: workflow.path, repository: repositoryView(repository) };
  const trigger: Trigger = {
    ...onRef(repository, ref, sha),
    event: "workflow_dispatch",
    actor,
    payload,
    inputs,
  };
  return startRun(workflow, trigger, workflow.name, repository.world.options.dispatchDelayMs);
}
