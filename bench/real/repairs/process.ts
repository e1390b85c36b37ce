import { execFile } from "node:child_process";
import type { Env, Finished } from "../shell.ts";

const MOST_OUTPUT_BYTES = 200_000_000;

/** Does not block, since this process also serves the requests of the runs that it started. */
export function finish(
  [program = "", ...args]: string[],
  cwd: string,
  env: Env,
  timeout = 0,
): Promise<Finished> {
  const started = performance.now();
  return new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { cwd, env, timeout, maxBuffer: MOST_OUTPUT_BYTES },
      (error, stdout, stderr) =>
        resolve({
          status: child.exitCode,
          stdout,
          stderr: stderr || (error?.message ?? ""),
          seconds: (performance.now() - started) / 1000,
        }),
    );
    child.stdin?.end();
  });
}
