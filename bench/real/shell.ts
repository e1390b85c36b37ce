import { spawnSync } from "node:child_process";
import { ISOLATED_GIT } from "../../test/stand-in/git/run-git.ts";

export type Env = Record<string, string | undefined>;

const TIME_LIMIT_MS = 20 * 60_000;
const MOST_OUTPUT_BYTES = 200_000_000;

/** With one author and one date, a case has the same commits each time that it is built. */
const GIT_ENV: Env = {
  PATH: process.env.PATH,
  ...ISOLATED_GIT,
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Alice"],
      [`GIT_${role}_EMAIL`, "alice@example.com"],
      [`GIT_${role}_DATE`, "2025-08-01T12:00:00Z"],
    ]),
  ),
};

export interface Finished {
  /** Null if the command did not start, or did not end by itself. */
  status: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

export function execute([program = "", ...args]: string[], cwd: string, env: Env, input = ""): Finished {
  const started = performance.now();
  const limits = { timeout: TIME_LIMIT_MS, maxBuffer: MOST_OUTPUT_BYTES };
  const ran = spawnSync(program, args, { cwd, env, input, encoding: "utf8", ...limits });
  return {
    status: ran.status,
    stdout: ran.stdout ?? "",
    stderr: ran.stderr || (ran.error?.message ?? ""),
    seconds: (performance.now() - started) / 1000,
  };
}

/** Gives the standard output of a command that must succeed. */
export function succeed(command: string[], cwd: string, env: Env, input?: string): string {
  const { status, stdout, stderr } = execute(command, cwd, env, input);
  if (status !== 0) throw new Error(`'${command.join(" ")}' failed:\n${(stdout + stderr).slice(-3000)}`);
  return stdout;
}

export function git(repository: string, args: string[], input?: string): string {
  return succeed(["git", ...args], repository, GIT_ENV, input);
}
