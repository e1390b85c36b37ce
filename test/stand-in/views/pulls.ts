import { commitsBetween, mergeBase } from "../git/commits.ts";
import { changedFiles } from "../git/diff.ts";
import type { PullRequest } from "../state/pull-request.ts";
import type { Repository, RepositoryName } from "../state/repository.ts";
import { apiUrl, repositoryView, userView } from "./accounts.ts";
import { conversationView } from "./comments.ts";

function sideView(repository: Repository, home: RepositoryName, ref: string, sha: string) {
  return {
    label: `${home.owner}:${ref}`,
    ref,
    sha,
    user: userView(repository.world, home.owner),
    repo: repositoryView(repository, home),
  };
}

export function pullView(pull: PullRequest) {
  const { repository } = pull;
  return {
    ...conversationView(pull),
    url: `${apiUrl(repository)}/pulls/${pull.number}`,
    head: sideView(repository, pull.headRepository, pull.branch, pull.head),
    base: sideView(repository, repository, repository.defaultBranch, pull.base),
    merge_commit_sha: repository.git.ref(pull.mergeRef) ?? null,
    merged_at: null,
  };
}

export function branchPoint({ repository, base, head }: PullRequest): string {
  return mergeBase(repository.git.objects, base, head) ?? base;
}

export async function pullDetailView(pull: PullRequest) {
  const { git } = pull.repository;
  const { mergeable } = pull;
  const knownState = mergeable ? "clean" : "dirty";
  const view = {
    ...pullView(pull),
    merged: false,
    mergeable,
    mergeable_state: mergeable === null ? "unknown" : knownState,
    maintainer_can_modify: pull.headRepository.isFork,
    comments: pull.comments.length,
    commits: commitsBetween(git.objects, pull.base, pull.head).length,
  };
  const files = await changedFiles(git, branchPoint(pull), pull.head);
  return {
    ...view,
    changed_files: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}
