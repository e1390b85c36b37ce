import { mkdirSync } from "node:fs";
import { runGit } from "../stand-in/git/run-git.ts";
import type { Run } from "../stand-in/index.ts";

/** What actions/checkout leaves: one commit, no branch, and none of its parents. */
export async function shallowCheckout(
  folder: string,
  { repository, sha }: Run,
  commit = sha,
): Promise<string> {
  mkdirSync(folder, { recursive: true });
  await runGit(folder, ["init", "-q"]);
  await runGit(folder, [
    "fetch",
    "-q",
    "--depth=1",
    `file://${repository.gitDir}`,
    `${commit}:refs/remotes/pull/merge`,
  ]);
  await runGit(folder, ["checkout", "-q", "--detach", commit]);
  return folder;
}
