import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { CommandRun } from "../../core/ports.ts";
import { plural } from "../../core/text.ts";
import { orNull } from "../files.ts";
import { nulEnded } from "../git/git.ts";
import type { Limits } from "./limits.ts";
import { meterSandbox } from "./meter.ts";
import { type Alias, collectOutput } from "./output.ts";
import { startWatchdog } from "./watchdog.ts";

export interface Command {
  argv: string[];
  env: Record<string, string>;
  /** Where it runs, from the repository's root. */
  folder: string;
  /** Overrides the sandbox's own setting. */
  network?: boolean;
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
      /** One path in each of its file systems that are kept in memory. */
      inMemory: string[];
    };

export const FIRST_FILE = 5;

type Stop = Required<Pick<CommandRun, "ended" | "stoppedBecause">>;

const FLOODED: Stop = { ended: "too-much-output", stoppedBecause: "it printed more than the limit" };

/**
 * Runs a command within its limits. By the time that this settles, all of its processes have been ended. `signal`
 * makes it reject, and `until` is one more limit.
 */
export async function supervise(
  launch: Launch,
  logPath: string,
  limits: Limits,
  signal: AbortSignal,
  until?: AbortSignal,
): Promise<CommandRun> {
  signal.throwIfAborted();
  until?.throwIfAborted();
  const { promise: stopped, resolve: stop } = Promise.withResolvers<Stop>();
  const stopAs = (stoppedBecause: string): void => stop({ ended: "stopped", stoppedBecause });
  const interrupt = (): void => stopAs("its time was up");
  const aliases = launch.kind === "plain" ? launch.aliases : [];
  const output = collectOutput(logPath, aliases, limits.outputBytes, () => stop(FLOODED));
  const watchdog = startWatchdog(launch.kind === "plain" ? launch.place : "");
  const startedAt = performance.now();
  const elapsed = (): number => (performance.now() - startedAt) / 1000;
  const timer = setTimeout(
    () =>
      stop({
        ended: "timed-out",
        stoppedBecause: `it ran for over ${plural(Math.floor(elapsed()), "second")}`,
      }),
    Math.min(limits.timeoutMs, 2 ** 31 - 1),
  );
  for (const one of [signal, until]) one?.addEventListener("abort", interrupt);
  let end: number | null | Stop | Error;
  let hasRun = Promise.resolve(true);
  try {
    const child = start(launch, output.fd, watchdog.mark);
    if (child.pid !== undefined) watchdog.watch(child.pid);
    if (launch.kind === "sandboxed" && child.pid !== undefined)
      hasRun = follow(child.stdio[4] as Readable, (init) =>
        meterSandbox(init, launch.inMemory, limits, stopAs),
      );
    end = await Promise.race([once(child, "exit").then(([code]) => code as number | null), stopped]);
  } catch (error) {
    end = error as Error;
  }
  const run = { seconds: elapsed(), logPath, exitCode: null };
  clearTimeout(timer);
  for (const one of [signal, until]) one?.removeEventListener("abort", interrupt);
  await watchdog.endAll();
  const [isWhole, wasStarted] = await Promise.all([output.finish(), hasRun]);
  signal.throwIfAborted();

  if (!isWhole) return { ...run, ...FLOODED };
  if (end instanceof Error) {
    writeFileSync(logPath, `${end.message}\n`);
    return { ...run, ended: "not-started" };
  }
  if (end !== null && typeof end === "object") return { ...run, ...end };
  if (end !== null && !wasStarted) return { ...run, ended: "not-started" };
  return { ...run, ended: end === 0 ? "passed" : "failed", exitCode: end };
}

/** Reads bubblewrap's reports. Once the sandbox is gone, resolves to whether the command ran to an exit. */
async function follow(reports: Readable, meter: (init: number) => () => Promise<void>): Promise<boolean> {
  let gone: (() => Promise<void>) | undefined;
  let hasExited = false;
  const lines = createInterface(reports).on("line", (line) => {
    const init = /"child-pid": (\d+)/.exec(line)?.[1];
    if (init) gone ??= meter(Number(init));
    hasExited ||= line.includes('"exit-code"');
  });
  await once(lines, "close").catch(() => undefined);
  await gone?.();
  return hasExited;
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
    // Should the machine run out of memory first, the kernel picks from the sandbox. It still waits for its options.
    orNull(() => writeFileSync(`/proc/${child.pid}/oom_score_adj`, "1000"));
    (child.stdio[3] as Writable).on("error", () => undefined).end(nulEnded(launch.options));
    return child;
  } finally {
    for (const file of files) closeSync(file);
  }
}
