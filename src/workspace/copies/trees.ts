import { copyFileSync, lutimesSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FileChange } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { SetupError } from "../../core/setup-error.ts";
import { listSome, oneLine, shortSha } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import { putFile } from "../files.ts";
import { makeGitDir, NO_CONVERSIONS, nulEnded, type Setting } from "../git/git.ts";
import { diskPath } from "../git/snapshot.ts";
import { type Listing, MODE } from "../git/store.ts";
import { excludes } from "../git/survey.ts";

const DATE_STEP_MS = 0.01;
/** Files are dated by a clock that may lag by a tick. */
const CLOCK_TICK_MS = 10;
/** A copied file keeps its size and date but not its inode, and git need not read it again. */
const COPY_SETTINGS: Setting[] = [
  ["core.checkStat", "minimal"],
  ["core.trustctime", "false"],
];

/** One commit's files, written out once and never changed by a run. */
export interface WrittenTree {
  commit: Sha;
  folder: string;
  index: string;
  listing: Listing;
}

export async function writeOutTree(
  { store, snapshot }: Materials,
  at: Sha,
  scratch: string,
): Promise<WrittenTree> {
  const commit = await snapshot.onDisk(at);
  const [listing, head] = await Promise.all([store.list(commit), store.list(snapshot.head)]);
  const tree = { commit, listing, folder: join(scratch, `tree-${at}`), index: join(scratch, `index-${at}`) };
  mkdirSync(tree.folder, { recursive: true });
  const git = store.reader.with({
    cwd: tree.folder,
    env: { GIT_WORK_TREE: tree.folder, GIT_INDEX_FILE: tree.index },
  });
  const entries = [...listing.entries].filter(([, { name }]) => !snapshot.sparse.has(name));
  const blobs = entries.filter(([, { mode }]) => mode !== MODE.submodule);
  const present = await store.sizes(blobs.map(([, { sha }]) => sha));
  const lacking = blobs.filter(([, { sha }]) => !present.has(sha)).map(([path]) => path);
  if (lacking.length > 0) {
    throw new SetupError(
      `this partial clone lacks ${oneLine(listSome(lacking, 2), 200)} of commit ${shortSha(at)}. Run 'git diff --stat ${shortSha(at)}', which fetches what is missing.`,
    );
  }
  await git.bytes(["read-tree", commit]);
  await git.bytes(
    ["checkout-index", "-f", "-z", "--stdin"],
    nulEnded(
      entries.map(([, { name }]) => name),
      "latin1",
    ),
  );
  if (snapshot.sparse.size > 0) {
    const absent = [...listing.entries.values()]
      .map(({ name }) => name)
      .filter((name) => snapshot.sparse.has(name));
    await git.bytes(["update-index", "--skip-worktree", "-z", "--stdin"], nulEnded(absent, "latin1"));
  }

  // Every file is newer than the user's build output, so it is all rebuilt. Among themselves the files keep the
  // order of their dates, which tells a build tool the same about output that git does not ignore.
  const dated = entries.map(([path, { name, sha }]) => {
    const isAsOnDisk = head.entries.get(path)?.sha === sha;
    return { name, was: (isAsOnDisk ? snapshot.modified.get(name) : undefined) ?? Number.MAX_VALUE };
  });
  let date = Date.now();
  for (const [, files] of Map.groupBy(
    dated.sort((a, b) => a.was - b.was),
    ({ was }) => was,
  )) {
    date += DATE_STEP_MS;
    for (const { name } of files) lutimesSync(diskPath(tree.folder, name), date / 1000, date / 1000);
  }
  await git.attempt(["update-index", "-q", "--refresh"]);
  await sleep(Math.max(0, date + CLOCK_TICK_MS - Date.now()));
  return tree;
}

/**
 * Gives a copy a git folder of its own, with the user's refs and none of their settings. As in CI, the changes are
 * committed. `objects` are the folders of the user's and Lateral's objects, as the command will see them.
 */
export async function addGitDir(
  { repository, store }: Materials,
  tree: WrittenTree,
  folder: string,
  changes: FileChange[],
  objects: string[],
): Promise<void> {
  const gitDir = join(folder, ".git");
  makeGitDir(gitDir, repository.hash, COPY_SETTINGS, NO_CONVERSIONS);
  const { atime, mtime } = statSync(tree.index);
  copyFileSync(tree.index, join(gitDir, "index"));
  utimesSync(join(gitDir, "index"), atime, mtime);
  let commit = tree.commit;
  if (changes.length > 0) {
    // Every copy can read the store, so a patch's objects stay in its own.
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder };
    const git = store.plain.with({ cwd: folder, env });
    const update = async (flag: string, files: FileChange[] = []): Promise<void> => {
      const paths = nulEnded(files.map(({ path }) => path));
      if (files.length > 0) await git.bytes(["update-index", flag, "--replace", "-z", "--stdin"], paths);
    };
    const { deleted, written } = Object.groupBy(changes, ({ after }) =>
      after === null ? "deleted" : "written",
    );
    await update("--force-remove", deleted);
    await update("--add", written);
    const patched = await git.text(["write-tree", "--missing-ok"]);
    commit = store.putCommit(patched, [commit], "Trial", join(gitDir, "objects"));
  }
  const { branchRef, refs } = repository;
  putFile(join(gitDir, "packed-refs"), refs);
  putFile(join(gitDir, branchRef ?? "HEAD"), `${commit}\n`);
  if (branchRef !== null) putFile(join(gitDir, "HEAD"), `ref: ${branchRef}\n`);
  if (store.shallow !== null) putFile(join(gitDir, "shallow"), store.shallow);
  putFile(join(gitDir, "info/exclude"), excludes(repository));
  putFile(join(gitDir, "objects/info/alternates"), objects.map((path) => `${path}\n`).join(""));
}
