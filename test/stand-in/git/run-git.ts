import { spawn } from "node:child_process";

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

/** Keeps the user's own git configuration, hooks and templates out of every repository made here. */
export const ISOLATED_GIT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_TEMPLATE_DIR: "",
};

export class GitError extends Error {
  readonly exitCode: number | null;

  constructor(args: string[], exitCode: number | null, stderr: string) {
    super(`git ${args.join(" ")} exited with ${exitCode}: ${stderr.trim()}`);
    this.exitCode = exitCode;
  }
}

export function runGit(cwd: string, args: string[], { input, env }: GitOptions = {}): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd, env: { PATH: process.env.PATH, ...ISOLATED_GIT, ...env } });
    const stdout: Buffer[] = [];
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => {
      stderr += chunk;
    });
    child.on("error", reject);
    child.on("close", (code) => {
      if (code === 0) resolve(Buffer.concat(stdout));
      else reject(new GitError(args, code, stderr));
    });
    // Git may exit without reading its input; the exit code says whether that mattered.
    child.stdin.on("error", () => undefined);
    child.stdin.end(input);
  });
}
