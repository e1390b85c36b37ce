import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname } from "node:path";
import { createInterface } from "node:readline";
import { ISOLATED_GIT } from "../git/run-git.ts";

/** Only PATH comes from this process: a job must not see its keys, nor think that it is one of its tests. */
export function cleanEnvironment(home: string): Record<string, string> {
  return {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    CI: "true",
    LANG: "C.UTF-8",
    RUNNER_OS: "Linux",
    ...ISOLATED_GIT,
    // There is no network here, so npm should not wait for one.
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };
}

interface ShellOptions {
  cwd: string;
  env: Record<string, string>;
  signal: AbortSignal;
  onLine: (line: string) => void;
}

/** Runs a command in a process group of its own, and ends whatever it leaves behind. Gives the exit code. */
export async function runInShell(
  command: string[],
  { cwd, env, signal, onLine }: ShellOptions,
): Promise<number> {
  // One pipe for both streams keeps their lines in order.
  const child = spawn("bash", ["--norc", "-c", 'exec "$@" 2>&1', "bash", ...command], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const killGroup = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  };
  createInterface({ input: child.stdout, crlfDelay: Number.POSITIVE_INFINITY }).on("line", onLine);
  child.on("exit", killGroup);
  signal.addEventListener("abort", killGroup);
  if (signal.aborted) killGroup();
  try {
    const [code] = await once(child, "close");
    return code ?? 137;
  } finally {
    signal.removeEventListener("abort", killGroup);
  }
}
