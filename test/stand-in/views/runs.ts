import type { Job, Run } from "../actions/run.ts";
import { actionsSettings } from "../actions/settings.ts";
import type { Workflow } from "../actions/workflow.ts";
import type { Repository } from "../state/repository.ts";
import { apiUrl, repositoryView, userView, webUrl } from "./accounts.ts";

export function workflowView(repository: Repository, { name, path }: Workflow) {
  const id = repository.workflowId(path);
  return {
    id,
    name,
    path,
    state: actionsSettings(repository).disabled.get(path) ?? "active",
    url: `${apiUrl(repository)}/actions/workflows/${id}`,
    html_url: `${webUrl(repository)}/blob/${repository.defaultBranch}/${path}`,
    created_at: repository.createdAt,
    updated_at: repository.createdAt,
  };
}

/** Not what started the run: the pull requests that match it now, with their present heads, and no fork's. */
function matchingPulls({ repository, headRepository, headBranch, headSha }: Run) {
  if (headRepository.isFork) return [];
  const repo = { id: repository.id, name: repository.name, url: apiUrl(repository) };
  return repository.pulls
    .filter((pull) => pull.state === "open" && !pull.headRepository.isFork)
    .filter((pull) => pull.branch === headBranch || pull.head === headSha)
    .map((pull) => ({
      id: pull.id,
      number: pull.number,
      url: `${repo.url}/pulls/${pull.number}`,
      head: { ref: pull.branch, sha: pull.head, repo },
      base: { ref: repository.defaultBranch, sha: pull.base, repo },
    }));
}

export function runView(run: Run, { withPulls = true } = {}) {
  const { repository, workflow } = run;
  const url = `${apiUrl(repository)}/actions/runs/${run.id}`;
  const { tree, message, author, committer } = repository.git.commit(run.headSha);
  return {
    id: run.id,
    name: run.name,
    display_title: run.title,
    path: workflow.path,
    workflow_id: repository.workflowId(workflow.path),
    check_suite_id: run.checkSuiteId,
    check_suite_node_id: `CS_${run.checkSuiteId}`,
    run_number: run.number,
    run_attempt: run.attempt,
    event: run.event,
    status: run.status,
    conclusion: run.conclusion,
    head_sha: run.headSha,
    head_branch: run.headBranch,
    head_commit: {
      id: run.headSha,
      tree_id: tree,
      message,
      timestamp: committer.date,
      author: { name: author.name, email: author.email.replace(/[[\]]/g, "") },
      committer: { name: committer.name, email: committer.email.replace(/[[\]]/g, "") },
    },
    pull_requests: withPulls ? matchingPulls(run) : [],
    actor: userView(repository.world, run.actor),
    triggering_actor: userView(repository.world, run.triggeringActor),
    repository: repositoryView(repository),
    head_repository: repositoryView(repository, run.headRepository),
    url,
    html_url: `${webUrl(repository)}/actions/runs/${run.id}`,
    jobs_url: `${url}/jobs`,
    previous_attempt_url: run.attempt > 1 ? `${url}/attempts/${run.attempt - 1}` : null,
    created_at: run.createdAt,
    run_started_at: run.startedAt,
    updated_at: run.updatedAt,
  };
}

export function jobView(run: Run, job: Job) {
  const api = apiUrl(run.repository);
  return {
    id: job.id,
    run_id: run.id,
    run_attempt: job.attempt,
    name: job.name,
    workflow_name: run.name,
    head_sha: run.headSha,
    head_branch: run.headBranch,
    status: job.status,
    conclusion: job.conclusion,
    labels: job.labels,
    runner_name: job.hadRunner ? `GitHub Actions ${job.id}` : null,
    steps: job.steps.map(({ name, conclusion, startedAt, completedAt }, index) => ({
      number: index + 1,
      name,
      status: conclusion ? "completed" : "in_progress",
      conclusion,
      started_at: startedAt,
      completed_at: completedAt,
    })),
    url: `${api}/actions/jobs/${job.id}`,
    run_url: `${api}/actions/runs/${run.id}`,
    check_run_url: `${api}/check-runs/${job.id}`,
    html_url: `${webUrl(run.repository)}/actions/runs/${run.id}/job/${job.id}`,
    created_at: job.createdAt,
    started_at: job.startedAt,
    completed_at: job.completedAt,
  };
}
