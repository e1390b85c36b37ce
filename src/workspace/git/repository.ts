import { join, relative, resolve } from "node:path";
import type { Sha } from "../../core/history.ts";
import { SetupError } from "../../core/setup-error.ts";
import type { Task } from "../../core/task.ts";
import { clip, oneLine, unique } from "../../core/text.ts";
import { realPathOf } from "../files.ts";
import type { CiTarget } from "./ci-base.ts";
import { complaint, Git, records, type Setting } from "./git.ts";

const DEFAULT_BRANCHES = ["main", "master", "trunk"];
const MAX_DESCRIPTION_CHARS = 4_000;

/** The user's repository. Only commands that read it are ever run there. */
export interface Repository {
  git: Git;
  root: string;
  subfolder: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
  objects: string;
  hash: string;
  tip: Sha;
  /** In seconds. */
  tipTime: string;
  /** Null on a detached head. */
  branchRef: string | null;
  /** In the form of `packed-refs`. */
  refs: string;
  settings: Setting[];
}

export interface Base {
  baseName: string;
  baseTip: Sha;
  mergeBase: Sha;
  /** Set when another commit stands in for a base that the clone lacks. */
  baseWarning?: string;
}

export async function findRepository(folder: string, signal: AbortSignal): Promise<Repository> {
  const cwd = realPathOf(folder);
  if (cwd === null) throw new SetupError(`'${folder}' does not exist. Run Lateral in a git checkout.`);
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
  const git = new Git({ cwd, env, signal });
  const found = await git.attempt(["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"]);
  const [root, ...gitDirs] = found.stdout.toString().split("\n");
  if (!found.ok || !root) {
    throw new SetupError(
      /not a git repository|work tree|^$/.test(found.stderr)
        ? `'${cwd}' is not in a git repository's working tree. Run Lateral in a checkout.`
        : `git cannot use this repository: ${complaint(found.stderr)}. Run 'git status' for the remedy.`,
    );
  }
  const [gitDir = "", commonDir = ""] = gitDirs.map((path) => resolve(cwd, path));
  const [tip, branchRef, refs, settings] = await Promise.all([
    commitNamed(git, "HEAD"),
    git.answer(["symbolic-ref", "-q", "HEAD"]),
    git.text([
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/remotes",
      "refs/tags",
    ]),
    git.bytes(["config", "--list", "-z"]),
  ]);
  if (tip === null) throw new SetupError("this branch has no commits. Make a first commit, then try again.");
  return {
    git,
    root,
    subfolder: relative(root, cwd),
    gitDir,
    commonDir,
    objects: join(commonDir, "objects"),
    hash: tip.length === 64 ? "sha256" : "sha1",
    tip,
    tipTime: await git.text(["log", "-1", "--no-show-signature", "--format=%ct", tip, "--"]),
    branchRef,
    refs: refs === "" ? "" : `${refs}\n`,
    settings: records(settings).map((record) => {
      const [key = "", ...value] = record.split("\n");
      return [key, value.length > 0 ? value.join("\n") : "true"];
    }),
  };
}

export async function findBase(
  repository: Repository,
  wanted: string | undefined,
  ci: CiTarget | null,
): Promise<Base> {
  const { git, tip, refs, branchRef } = repository;
  const remotes = unique(["origin", "upstream", ...(await git.text(["remote"])).split("\n")])
    .map((remote) => `refs/remotes/${remote}/`)
    .filter((prefix) => refs.includes(` ${prefix}`));
  // A CI job's clone is not the user's choice, so whatever it holds has to do.
  if (wanted === undefined && ci) return baseInCi(repository, ci, remotes);
  const names =
    wanted === undefined
      ? await defaultBranches(git, remotes)
      : [wanted, ...remotes.map((remote) => remote + wanted)];
  for (const name of names) {
    const baseTip = await commitNamed(git, name);
    if (baseTip === null) continue;
    const baseName = shortName(name);
    const mergeBase = await git.answer(["merge-base", baseTip, tip]);
    if (mergeBase !== null) return { baseName, baseTip, mergeBase };
    throw new SetupError(
      (await git.answer(["rev-parse", "--is-shallow-repository"])) === "true"
        ? `this shallow clone holds no common history with '${baseName}'. Run 'git fetch --unshallow', or check out with 'fetch-depth: 0'.`
        : `this branch has no common history with '${baseName}'. Name another base with --base.`,
    );
  }
  if (wanted === undefined && branchRef === null) return standInBase(repository, undefined);
  throw new SetupError(
    wanted === undefined
      ? "no default branch was found (a remote's HEAD, or main, master or trunk here or on a remote). Name the base with --base."
      : `the base '${oneLine(wanted, 100)}' is not a branch, tag or commit here, nor a branch of a remote. Check the name, or fetch it.`,
  );
}

async function baseInCi(
  repository: Repository,
  { branch, commits }: CiTarget,
  remotes: string[],
): Promise<Base> {
  const { git, tip } = repository;
  const branches = branch
    ? [...remotes.map((remote) => remote + branch), `refs/heads/${branch}`]
    : await defaultBranches(git, remotes);
  // CircleCI moves the local default branch to the commit under test, so the remote's goes first.
  const isLocal = (name: string): number => Number(name.startsWith("refs/heads/"));
  for (const name of [...commits, ...branches.toSorted((a, b) => isLocal(a) - isLocal(b))]) {
    const baseTip = await commitNamed(git, name);
    const mergeBase = baseTip && (await git.answer(["merge-base", baseTip, tip]));
    if (!baseTip || !mergeBase || !(await hasFiles(git, mergeBase))) continue;
    const baseName = commits.includes(name) ? (branch ?? name) : shortName(name);
    return { baseName, baseTip: (await hasFiles(git, baseTip)) ? baseTip : mergeBase, mergeBase };
  }
  return standInBase(repository, branch);
}

/** The last commit stands for the change, unless it is a merge or the clone holds nothing older. */
async function standInBase({ git, tip }: Repository, branch: string | undefined): Promise<Base> {
  const [, parent, other] = (await git.text(["rev-list", "--parents", "-1", tip, "--"])).split(" ");
  const commit = parent !== undefined && other === undefined && (await hasFiles(git, parent)) ? parent : tip;
  const baseName = commit === tip ? "HEAD" : "HEAD~1";
  const missing = branch === undefined ? "the default branch" : `'${oneLine(branch, 100)}'`;
  const baseWarning = `This clone lacks the history or the files of ${missing}, so the base is ${baseName}, and Lateral cannot see the whole change. Make a full clone that includes that branch, or name the base with --base.`;
  return { baseName, baseTip: commit, mergeBase: commit, baseWarning };
}

/** False where a blobless clone has yet to fetch some. */
async function hasFiles(git: Git, commit: Sha): Promise<boolean> {
  const listed = await git.answer([
    "rev-list",
    "--objects",
    "--quiet",
    "--missing=print",
    "--no-walk",
    commit,
    "--",
  ]);
  return listed === "";
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/(?:heads|remotes)\//, "");
}

/** What the branch is for, in its commits' words. The first commit usually says it best. */
export async function readIntent(
  repository: Repository,
  mergeBase: Sha,
): Promise<Pick<Task, "title" | "description" | "commits">> {
  const format = [
    "-z",
    "--reverse",
    "--no-merges",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--format=%H %B",
  ];
  const log = await repository.git.bytes(["log", ...format, `${mergeBase}..${repository.tip}`, "--"]);
  const commits = records(log).map((record) => ({
    sha: record.slice(0, record.indexOf(" ")),
    message: record.slice(record.indexOf(" ")).trim(),
  }));
  const [subject, ...rest] = commits
    .map(({ message }) => message)
    .join("\n\n")
    .split("\n");
  return {
    title: oneLine(subject || "Uncommitted changes", 200),
    description: clip(rest.join("\n").trim(), MAX_DESCRIPTION_CHARS),
    commits: commits.map(({ sha, message }) => ({ sha, title: message.split("\n")[0] ?? "" })),
  };
}

/** Best first. Where a remote does not say which is its default, the user's branch of a name goes before the remote's. */
async function defaultBranches(git: Git, remotes: string[]): Promise<string[]> {
  const names: string[] = [];
  for (const remote of remotes) {
    const head = await git.answer(["symbolic-ref", "-q", `${remote}HEAD`]);
    if (head !== null) names.push(head);
    names.push(...DEFAULT_BRANCHES.flatMap((name) => [`refs/heads/${name}`, remote + name]));
  }
  return unique([...names, ...DEFAULT_BRANCHES.map((name) => `refs/heads/${name}`)]);
}

export function commitNamed(git: Git, name: string): Promise<Sha | null> {
  if (/^[-^]/.test(name)) return Promise.resolve(null);
  return git.answer(["rev-parse", "-q", "--verify", `${name}^{commit}`]);
}
