/** Set by GitLab, CircleCI, Jenkins and Buildkite. */
const SYSTEMS = ["GITLAB_CI", "CIRCLECI", "JENKINS_URL", "BUILDKITE"];
const TARGET_BRANCHES = [
  ...["CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"],
  ...["CHANGE_TARGET", "ghprbTargetBranch", "BUILDKITE_PULL_REQUEST_BASE_BRANCH"],
  ...["CI_DEFAULT_BRANCH", "BUILDKITE_PIPELINE_DEFAULT_BRANCH"],
];
/** GitLab fetches no target branch, but its commit is often within the clone's depth. */
const TARGET_COMMITS = ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"];

/** What a CI system says that the change will be merged into. */
export interface CiTarget {
  /** CircleCI names none. */
  branch: string | undefined;
  commits: string[];
}

/** Null outside those systems. */
export function ciTarget(env: NodeJS.ProcessEnv): CiTarget | null {
  const valuesOf = (names: string[]): string[] => names.flatMap((name) => env[name] || []);
  const [[branch], commits] = [valuesOf(TARGET_BRANCHES), valuesOf(TARGET_COMMITS)];
  return branch !== undefined || commits.length + valuesOf(SYSTEMS).length > 0 ? { branch, commits } : null;
}
