import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { putFile } from "../../src/workspace/files.ts";
import { isolatedGit } from "../../src/workspace/git/git.ts";
import type { Files } from "../gate/project.ts";
import type { Edits, RepairCase } from "./case.ts";
import { changesBetween, headOf, patchTo, withEdits } from "./case-files.ts";
import { type Judgement, tryPatch } from "./case-judge.ts";
import { runJobs, withCheckout } from "./case-runs.ts";
import { requireToolchains, warmGoCache } from "./case-toolchains.ts";

export interface BuiltCase {
  repository: string;
  base: "main";
  pushes: { sha: string; title: string; log: string; passed: boolean }[];
}

/** With a fixed author and date, a case has the same commit ids everywhere. */
const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Benchmark"],
    [`GIT_${role}_EMAIL`, "benchmark@example.com"],
    [`GIT_${role}_DATE`, "2026-01-05T12:00:00Z"],
  ]),
);

/** Makes the case's repository in a new or empty folder, and runs the command on each push. */
export async function buildCase(c: RepairCase, folder: string): Promise<BuiltCase> {
  requireToolchains([c]);
  const repository = resolve(folder);
  mkdirSync(repository, { recursive: true });
  if (readdirSync(repository).length > 0)
    throw new Error(`${repository} is not empty. Build each case in a folder of its own.`);
  const pushes = await commitPushes(c, repository);
  if (c.language === "go") warmGoCache(repository);
  const jobs = pushes.map(({ sha }) => ({ commit: sha, changes: [] }));
  const runs = await withCheckout(repository, (checkout) => runJobs(checkout, c.command, jobs, true));
  return {
    repository,
    base: "main",
    pushes: pushes.map((push, at) => ({ ...push, log: "", passed: false, ...runs[at] })),
  };
}

/** Tries a unified diff on a copy of the third push, in the sandbox. */
export async function judgeFix(c: RepairCase, built: BuiltCase, patch: string): Promise<Judgement> {
  const { applies, visible, hidden } = await tryPatch(c, built.repository, patch, false);
  return { applies, visible, hidden };
}

export function referencePatch(c: RepairCase): string | null {
  return c.fix && patchTo(c, withEdits(headOf(c), c.fix));
}

export function decoyPatch(c: RepairCase): string {
  return patchTo(c, withEdits(headOf(c), c.decoy));
}

async function commitPushes(c: RepairCase, repository: string): Promise<{ sha: string; title: string }[]> {
  const git = isolatedGit(repository, new AbortController().signal).with({ env: IDENTITY });
  async function commit(files: Files, edits: Edits, message: string): Promise<Files> {
    const result = withEdits(files, edits);
    for (const { path, after } of changesBetween(files, result)) {
      if (after === null) rmSync(join(repository, path));
      else putFile(join(repository, path), after);
    }
    await git.text(["add", "--all"]);
    await git.text(["commit", "--message", message]);
    return result;
  }
  const tip = (): Promise<string> => git.text(["rev-parse", "HEAD"]);

  await git.text(["init", "--template=", "--initial-branch=main"]);
  await commit({}, c.base, "Start the project");
  const fork = await tip();
  if (c.moved) await commit(c.base, c.moved.edits, c.moved.title);
  await git.text(["checkout", "-b", "feature", fork]);
  let files = await commit(c.base, c.feature, `${c.title}\n\n${c.description}`);
  if (c.moved?.merged) {
    await git.text(["merge", "--no-edit", "main"]);
    files = withEdits(files, c.moved.edits);
  }
  const pushes = [{ sha: await tip(), title: c.title }];
  for (const { title, edits } of c.attempts) {
    files = await commit(files, edits, title);
    pushes.push({ sha: await tip(), title });
  }
  return pushes;
}
