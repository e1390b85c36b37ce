import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Commit, mergeBase, readCommit, writeCommit } from "./commits.ts";
import { ObjectStore, writeAtomically } from "./objects.ts";
import { GitError, runGit } from "./run-git.ts";
import { editTree, findEntry, MODE, type TreeEdit, type TreeEntry } from "./trees.ts";

export type FileChange =
  string | null | { text: string | Buffer; executable?: boolean } | { symlinkTo: string };
export type FileChanges = Record<string, FileChange>;

/** A bare repository on disk. Refs are mirrored in memory, so that reading one is synchronous. */
export class GitRepository {
  readonly dir: string;
  readonly objects: ObjectStore;
  readonly #refs = new Map<string, string>();
  readonly #isLean: boolean;

  /** A lean repository keeps its refs in memory alone, and its objects too until `run` needs them. */
  constructor(dir: string, defaultBranch: string, isLean = false) {
    this.#isLean = isLean;
    this.dir = dir;
    this.objects = new ObjectStore(dir, isLean);
    for (const folder of ["objects", "refs"]) mkdirSync(join(dir, folder), { recursive: true });
    writeAtomically(dir, join(dir, "HEAD"), `ref: refs/heads/${defaultBranch}\n`);
    writeAtomically(dir, join(dir, "config"), "[core]\nbare = true\nquotePath = false\n[gc]\nauto = 0\n");
  }

  run(args: string[]): Promise<Buffer> {
    this.objects.flush();
    return runGit(this.dir, args);
  }

  ref(name: string): string | undefined {
    return this.#refs.get(name);
  }

  refs(prefix: string): { ref: string; sha: string }[] {
    const matching = [...this.#refs].filter(([ref]) => ref.startsWith(prefix));
    return matching
      .map(([ref, sha]) => ({ ref, sha }))
      .sort((left, right) => (left.ref < right.ref ? -1 : 1));
  }

  setRef(name: string, sha: string): void {
    if (!this.#isLean) {
      // Deleted refs leave their folders behind, and one may be in the way.
      if (!this.#refs.has(name)) rmSync(join(this.dir, name), { recursive: true, force: true });
      writeAtomically(this.dir, join(this.dir, name), `${sha}\n`);
    }
    this.#refs.set(name, sha);
  }

  deleteRef(name: string): void {
    if (this.#refs.delete(name) && !this.#isLean) rmSync(join(this.dir, name));
  }

  /** The commit that a full SHA, a ref, a tag or a branch names. */
  resolve(name: string): string | undefined {
    if (this.objects.typeOf(name) === "commit") return name;
    return ["", "refs/", "refs/tags/", "refs/heads/"].map((prefix) => this.ref(prefix + name)).find(Boolean);
  }

  commit(sha: string): Commit {
    return readCommit(this.objects, sha);
  }

  entry(commit: string, path: string): TreeEntry | undefined {
    return findEntry(this.objects, this.commit(commit).tree, path);
  }

  text(commit: string, path: string): string | null {
    const entry = this.entry(commit, path);
    if (!entry || this.objects.typeOf(entry.sha) !== "blob") return null;
    return this.objects.read("blob", entry.sha).toString();
  }

  /** The tree of `commit` with `files` changed. A plain string keeps a file's executable bit. */
  treeWith(commit: string | undefined, files: FileChanges): string {
    const blob = (text: string | Buffer) => this.objects.write("blob", Buffer.from(text));
    const edits = Object.entries(files).map(([path, change]): TreeEdit => {
      if (change === null) return { path, mode: MODE.file, sha: null };
      if (typeof change === "string") {
        const wasExecutable = commit && this.entry(commit, path)?.mode === MODE.executable;
        return { path, mode: wasExecutable ? MODE.executable : MODE.file, sha: blob(change) };
      }
      if ("symlinkTo" in change) return { path, mode: MODE.symlink, sha: blob(change.symlinkTo) };
      return { path, mode: change.executable ? MODE.executable : MODE.file, sha: blob(change.text) };
    });
    return editTree(this.objects, commit ? this.commit(commit).tree : null, edits);
  }

  /** The merged tree, or null on a conflict. */
  async mergeTrees(ours: string, theirs: string): Promise<string | null> {
    if (mergeBase(this.objects, ours, theirs) === ours) return this.commit(theirs).tree;
    try {
      return (await this.run(["merge-tree", "--write-tree", ours, theirs])).toString().trim();
    } catch (error) {
      if (error instanceof GitError && error.exitCode === 1) return null;
      throw error;
    }
  }

  /** The tree that cherry-picking `commit` onto `onto` gives, or null on a conflict. */
  pickTree(commit: Commit, onto: string): Promise<string | null> {
    // Older versions of git cannot be told the merge base, so make it the parent of both sides.
    const sibling = writeCommit(this.objects, { ...commit, tree: this.commit(onto).tree });
    return sibling === commit.sha ? Promise.resolve(commit.tree) : this.mergeTrees(sibling, commit.sha);
  }
}

/** The rules of `git check-ref-format`. */
export function isValidRefName(name: string): boolean {
  const forbidden = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|\/\.|\.lock(\/|$)|[/.]$/u;
  return name.startsWith("refs/") && !forbidden.test(name);
}
