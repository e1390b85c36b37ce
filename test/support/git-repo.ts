import { execFileSync } from "node:child_process";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ISOLATED_GIT } from "../stand-in/git/run-git.ts";

/** Null deletes the file. */
export type Files = Record<string, string | Uint8Array | { link: string } | { executable: string } | null>;

/** A repository on `main` in a temporary folder. `using repo = new GitRepo(...)` removes it afterwards. */
export class GitRepo {
  /** Holds the repository, and has room for whatever must lie outside it. */
  readonly outside: string = realpathSync(mkdtempSync(join(tmpdir(), "lateral-test-")));
  readonly root: string = join(this.outside, "repo");

  /** Commits the files, if any are given. */
  constructor(files?: Files) {
    mkdirSync(this.root);
    this.git("init", "-q", "-b", "main");
    if (files) this.commit("Start", files);
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { PATH: process.env.PATH, ...ISOLATED_GIT };
    return execFileSync("git", [...identity, ...args], {
      cwd: this.root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  path(path: string): string {
    return join(this.root, path);
  }

  read(path: string): string {
    return readFileSync(this.path(path), "utf8");
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      rmSync(path, { force: true, recursive: true });
      if (content === null) continue;
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === "string" || content instanceof Uint8Array) writeFileSync(path, content);
      else if ("link" in content) symlinkSync(content.link, path);
      else {
        writeFileSync(path, content.executable);
        chmodSync(path, 0o755);
      }
    }
    return this;
  }

  commit(message: string, files: Files = {}): this {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** Makes the branch and switches to it. */
  branch(name: string): this {
    this.git("checkout", "-q", "-b", name);
    return this;
  }

  sha(name = "HEAD"): string {
    return this.git("rev-parse", name).trim();
  }

  /** The patch that would write these files. The working tree must be clean, and is left so. */
  patch(files: Files, ...diffFlags: string[]): string {
    this.write(files).git("add", "-A");
    const patch = this.git("diff", "--cached", "--binary", ...diffFlags);
    this.git("reset", "-q", "--hard");
    return patch;
  }

  /** Every file and folder, `.git` included, with its dates and content: equal only if nothing was written. */
  state(folder: string = this.root): Record<string, string> {
    const stats = lstatSync(folder);
    const content = stats.isFile()
      ? readFileSync(folder, "latin1")
      : stats.isSymbolicLink()
        ? readlinkSync(folder)
        : "";
    const below = stats.isDirectory()
      ? readdirSync(folder).map((name) => this.state(join(folder, name)))
      : [];
    return Object.assign(
      { [folder]: `${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs} ${content}` },
      ...below,
    );
  }

  remove(): void {
    rmSync(this.outside, { recursive: true, force: true });
  }

  [Symbol.dispose](): void {
    this.remove();
  }
}
