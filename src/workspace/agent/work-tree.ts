import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ChangedFile, WorkTree } from "../../core/agent.ts";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine, unique } from "../../core/text.ts";
import { isWithin, realPathOf, statOf } from "../files.ts";
import { stateFolder } from "../state.ts";

const MOST_FILES = 2_000;
/** The smallest files are read first. The others are known by their size and date. */
const MOST_BYTES_READ = 2_000_000;
/** What a check leaves behind in a project that does not ignore it. Otherwise each run would be a new attempt. */
const BY_PRODUCT =
  /(?:^|\/)(?:node_modules|__pycache__|\.\w*_?cache|\.venv|\.tox|\.gradle|\.nyc_output|\.hypothesis|coverage|htmlcov|test-results|[\w.-]+\.egg-info)\/|^(?:target|build|dist)\/|\.(?:log|out|py[co]|class|o|tsbuildinfo|lcov)$|(?:^|\/)(?:\.coverage[\w.]*|\.eslintcache|(?:junit|report|results|coverage|TEST-)[^/]*\.xml)$/;
/** Ordinary, unmerged and untracked entries of `git status --porcelain=v2`. */
const ENTRY = /^(?:1 \S+ \S+ (\d+) \d+ \d+ (\w+) \w+|u(?: \S+){9}|(\?)) (.*)$/s;

/** A tree, with the contents of its changed files by their ids. */
export interface SeenTree {
  tree: WorkTree;
  contents: Map<string, Buffer>;
  /** When each file that git does not track was last written. */
  untracked: Map<string, number>;
}

/** Whether a file that git does not track is output, and so no part of an attempt. */
export function isByProduct(path: string): boolean {
  return BY_PRODUCT.test(path);
}

/** The top of the checkout that holds a folder. Asking git would cost a process. */
export function rootOf(folder: string): string | null {
  for (let path = realPathOf(folder); path !== null; path = path === dirname(path) ? null : dirname(path))
    if (statOf(join(path, ".git"))) return path;
  return null;
}

/** Costs one run of git, which writes nothing. */
export async function seeTree(root: string): Promise<SeenTree> {
  const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
  const records = await git(root, ["status", ...flags, "--ignore-submodules=dirty"]);
  const head = /^# branch\.oid (\w+)$/.exec(records[0] ?? "")?.[1] ?? null;
  const state = stateFolder();
  const listed = records.flatMap((record) => {
    const [, mode, committed, untracked, path] = ENTRY.exec(record) ?? [];
    if (path === undefined || isWithin(state, join(root, path))) return [];
    return untracked && isByProduct(path) ? [] : [{ path, mode, committed, isNew: untracked }];
  });
  if (listed.length > MOST_FILES)
    throw new SetupError(`over ${MOST_FILES} files are uncommitted. Commit some, or have git ignore them.`);

  const contents = new Map<string, Buffer>();
  const files = new Map<string, ChangedFile>();
  let room = MOST_BYTES_READ;
  const found = listed.map((entry) => ({ ...entry, stats: statOf(join(root, entry.path)) }));
  for (const { path, mode, committed, stats } of found.sort(
    (a, b) => (a.stats?.size ?? 0) - (b.stats?.size ?? 0),
  )) {
    room -= stats?.size ?? 0;
    const bytes = stats?.isFile() && room >= 0 ? readFileSync(join(root, path)) : null;
    const hash = createHash(head?.length === 64 ? "sha256" : "sha1");
    const id = bytes
      ? hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex")
      : stats && (stats.isDirectory() ? "folder" : `${stats.size}-${stats.mtimeMs}`);
    const executable = ((stats?.mode ?? 0) & 0o100) !== 0;
    // Only the index differs.
    if (id === null ? mode === "000000" : id === committed && executable === (mode === "100755")) continue;
    if (id && bytes) contents.set(id, bytes);
    files.set(path, { path, id, executable });
  }
  return {
    tree: { head, files: [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)) },
    contents,
    untracked: new Map(
      found.flatMap(({ path, isNew, stats }) => (isNew && stats ? [[path, stats.mtimeMs]] : [])),
    ),
  };
}

/** The files that differ between two moments. Committing a file does not change it. */
export async function changedBetween(root: string, then: WorkTree, now: WorkTree): Promise<string[]> {
  const [before, after] = [new Map<string, string | null>(), new Map<string, string | null>()];
  const raw =
    then.head && now.head && then.head !== now.head
      ? await git(root, ["diff-tree", "-r", "-z", then.head, now.head])
      : [];
  for (let at = 0; at + 1 < raw.length; at += 2) {
    const [, , old = "", fresh = ""] = (raw[at] as string).split(" ");
    before.set(raw[at + 1] as string, /^0+$/.test(old) ? null : old);
    after.set(raw[at + 1] as string, /^0+$/.test(fresh) ? null : fresh);
  }
  for (const { path, id } of then.files) before.set(path, id);
  for (const { path, id } of now.files) after.set(path, id);
  return unique([...before.keys(), ...after.keys()]).filter((path) => before.get(path) !== after.get(path));
}

/** Git applies all of a patch or none of it. */
export async function applyToWorkTree(root: string, patch: string): Promise<void> {
  await git(root, ["apply", "--whitespace=nowarn"], patch);
}

function git(cwd: string, args: string[], input = ""): Promise<string[]> {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
  const options = { cwd, env, maxBuffer: 2 ** 26 };
  return new Promise((resolve, reject) => {
    const child = execFile("git", args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.split("\0"));
      const cause = oneLine(stderr, 200) || "it could not be started";
      reject(new SetupError(`git ${args[0]} failed (${cause}). Check the repository with 'git status'.`));
    });
    child.stdin?.on("error", () => undefined).end(input);
  });
}
