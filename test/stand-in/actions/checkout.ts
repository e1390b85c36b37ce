import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "../git/run-git.ts";
import { readTree } from "../git/trees.ts";
import { fullName } from "../views/accounts.ts";
import type { JobLog } from "./job-log.ts";
import type { Run } from "./run.ts";

export interface Checkout {
  /** Equal for two checkouts that differ only in `.github`. */
  contents: string;
  /** Puts the files in the workspace. */
  write(): Promise<void>;
}

/** Does what actions/checkout does. Null if it fails. */
export function checkout(
  run: Run,
  inputs: Record<string, string>,
  workspace: string,
  log: JobLog,
): Checkout | null {
  const { git } = run.repository;
  const ref = inputs.ref || run.ref;
  const sha = ref === run.ref ? run.sha : git.resolve(ref);
  log.write(`Syncing repository: ${fullName(run.repository)}`);
  if (!sha) {
    log.write(
      `##[error]fatal: remote error: upload-pack: not our ref ${ref}`,
      "##[error]The process '/usr/bin/git' failed with exit code 128",
    );
    return null;
  }

  log.group("Checking out the ref", [
    `[command]/usr/bin/git checkout --progress --force ${ref.replace("refs/pull/", "refs/remotes/pull/")}`,
    `HEAD is now at ${sha.slice(0, 7)} ${git.commit(sha).message.split("\n")[0]}`,
  ]);
  log.write("[command]/usr/bin/git log -1 --format=%H", sha);

  const entries = readTree(git.objects, git.commit(sha).tree).filter(({ path }) => path !== ".github");
  return {
    contents: JSON.stringify([inputs.path, entries]),
    async write() {
      // Borrowing the objects makes a clone with one process in place of three.
      const directory = join(workspace, inputs.path ?? "");
      const dotGit = join(directory, ".git");
      for (const folder of ["objects/info", "refs"]) mkdirSync(join(dotGit, folder), { recursive: true });
      writeFileSync(join(dotGit, "objects/info/alternates"), `${join(git.dir, "objects")}\n`);
      writeFileSync(join(dotGit, "HEAD"), `${sha}\n`);
      if ((inputs["fetch-depth"] ?? "1") === "1") writeFileSync(join(dotGit, "shallow"), `${sha}\n`);
      await runGit(directory, ["read-tree", "--reset", "-u", sha]);
    },
  };
}
