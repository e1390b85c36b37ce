import { join } from "node:path";
import type { GitRepo } from "../support/git-repo.ts";

export interface CiClone {
  cwd: string;
  env: Record<string, string>;
}

/** Clones of the branch `change`, which is to be merged into `main`, made with each system's own git commands. */
export function ciClones(repo: GitRepo) {
  const url = `file://${repo.root}`;
  const sha = repo.sha("change");
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("update-ref", "refs/pipelines/7", sha);
  repo.git("update-ref", "refs/pull/3/head", sha);
  let made = 0;

  function job(env: CiClone["env"], ...commands: string[]): CiClone {
    const cwd = join(repo.outside, `job-${made++}`);
    repo.git("init", "-q", cwd);
    for (const command of commands) repo.git("-C", cwd, ...command.split(" "));
    return { cwd, env: { CI: "true", ...env } };
  }

  return {
    gitlab: (depth: number): CiClone =>
      job(
        {
          GITLAB_CI: "true",
          CI_DEFAULT_BRANCH: "production",
          CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
          CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "",
          CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git("merge-base", "main", "change").trim(),
        },
        `remote add origin ${url}`,
        `fetch -q origin +refs/pipelines/7:refs/pipelines/7 --depth ${depth} --prune`,
        `checkout -f -q ${sha}`,
      ),

    jenkins: (strategy: "merge" | "head"): CiClone =>
      job(
        { JENKINS_URL: "http://127.0.0.1:9/", CHANGE_TARGET: "main" },
        `config remote.origin.url ${url}`,
        `fetch -q --no-tags --force -- ${url} +refs/pull/3/head:refs/remotes/origin/PR-3`,
        `checkout -q -f ${sha}`,
        ...(strategy === "merge"
          ? [`fetch -q --no-tags -- ${url} +refs/heads/main:refs/remotes/origin/main`, "merge -q origin/main"]
          : []),
      ),

    circleci(method: "full" | "blobless"): CiClone {
      const cwd = join(repo.outside, `job-${made++}`);
      const filter = method === "blobless" ? ["--filter=blob:none"] : [];
      repo.git("symbolic-ref", "HEAD", "refs/heads/main");
      repo.git("clone", "-q", "--no-checkout", ...filter, url, cwd);
      repo.git("-C", cwd, "checkout", "-q", "--force", "-B", "change", sha);
      return { cwd, env: { CI: "true", CIRCLECI: "true" } };
    },
  };
}
