import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { CommandRun } from "../../core/ports.ts";
import { nulEnded } from "../git/git.ts";
import { type Alias, collectOutput } from "./output.ts";
import { startWatchdog } from "./watchdog.ts";

export interface Command {
  argv: string[];
  env: Record<string, string>;
  /** Where it runs, from the repository's root. */
  folder: string;
}

export type Launch =
  | { kind: "plain"; argv: string[]; cwd: string; env: NodeJS.ProcessEnv; place: string; aliases: Alias[] }
  | {
      kind: "sandboxed";
      argv: string[];
      /** The words that start bubblewrap. */
      bwrap: string[];
      options: string[];
      /** Bubblewrap gets these as open files, numbered from `FIRST_FILE`. */
      files: string[];
    };

export const FIRST_FILE = 5;

/** Runs a command within its limits. By the time that this settles, all of its processes have been ended. */
export async function supervise(
  launch: Launch,
  logPath: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<CommandRun> {
  signal.throwIfAborted();
  const { promise: stopped, resolve: stop } = Promise.withResolvers<"timed-out" | "stopped">();
  const interrupt = (): void => stop("stopped");
  const output = collectOutput(logPath, launch.kind === "plain" ? launch.aliases : [], interrupt);
  const watchdog = startWatchdog(launch.kind === "plain" ? launch.place : "");
  const timer = setTimeout(() => stop("timed-out"), Math.min(timeoutMs, 2 ** 31 - 1));
  signal.addEventListener("abort", interrupt);
  const startedAt = performance.now();
  let end: number | null | "timed-out" | "stopped" | Error;
  let status = Promise.resolve("");
  try {
    const child = start(launch, output.fd, watchdog.mark);
    if (child.pid !== undefined) watchdog.watch(child.pid);
    if (launch.kind === "sandboxed" && child.pid !== undefined)
      status = text(child.stdio[4] as Readable).catch(() => "");
    end = await Promise.race([once(child, "exit").then(([code]) => code as number | null), stopped]);
  } catch (error) {
    end = error as Error;
  }
  const seconds = (performance.now() - startedAt) / 1000;
  clearTimeout(timer);
  signal.removeEventListener("abort", interrupt);
  await watchdog.endAll();
  const [isWhole, report] = await Promise.all([output.finish(), status]);
  signal.throwIfAborted();

  const run = { seconds, logPath };
  if (!isWhole || end === "stopped") return { ...run, ended: "too-much-output", exitCode: null };
  if (end === "timed-out") return { ...run, ended: end, exitCode: null };
  if (end instanceof Error) writeFileSync(logPath, `${end.message}\n`);
  if (
    end instanceof Error ||
    (launch.kind === "sandboxed" && end !== null && !report.includes('"exit-code"'))
  ) {
    return { ...run, ended: "not-started", exitCode: null };
  }
  return { ...run, ended: end === 0 ? "passed" : "failed", exitCode: end };
}

function start(launch: Launch, output: number, mark: string): ChildProcess {
  if (launch.kind === "plain") {
    const [program = "", ...args] = launch.argv;
    return spawn(program, args, {
      cwd: launch.cwd,
      env: { ...launch.env, [mark]: "1" },
      detached: true,
      stdio: ["ignore", output, output],
    });
  }
  // Bubblewrap is the command's parent and process 1. It has no environment, and no variable is in its arguments.
  const [program = "", ...args] = launch.bwrap;
  args.push("--unsetenv", `${mark}_SANDBOX`, "--args", "3", "--json-status-fd", "4", "--", ...launch.argv);
  const files = launch.files.map((path) => openSync(path, "r"));
  try {
    const stdio = ["ignore", output, output, "pipe", "pipe", ...files] satisfies StdioOptions;
    const child = spawn(program, args, { cwd: "/", env: {}, detached: true, stdio });
    (child.stdio[3] as Writable).on("error", () => undefined).end(nulEnded(launch.options));
    return child;
  } finally {
    for (const file of files) closeSync(file);
  }
}
