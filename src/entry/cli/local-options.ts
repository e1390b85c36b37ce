import { type Command, InvalidArgumentError } from "commander";
import type { ProjectOptions } from "../../library/options.ts";
import { DEFAULT_TIMEOUT_SECONDS, LONGEST_TIMEOUT_SECONDS } from "../../library/options.ts";
import { withCleanup } from "../signals.ts";
import type { Progress } from "./progress.ts";

interface LocalOptions {
  base?: string;
  timeout: number;
  sandbox: boolean;
  review: boolean;
  network?: boolean;
  passEnv: string[];
  sandboxPath: string[];
}

/** What `gate` and `run` share: the command to run, and how to run it. */
export function declareLocalOptions(command: Command): Command {
  return declareMachineOptions(
    command.argument("<COMMAND...>", "the check to run, after --; it is not given to a shell"),
  );
}

export function declareMachineOptions(command: Command): Command {
  return command
    .option("--base <REF>", "what your change is compared with (default: the default branch)")
    .option("--timeout <SECONDS>", "the longest that one run may take", seconds, DEFAULT_TIMEOUT_SECONDS)
    .option("--network", "let the command use the network; runs then go one at a time")
    .option("--pass-env <NAME>", "pass on a variable that would be withheld as a secret", repeated, [])
    .option("--sandbox-path <PATH>", "let the command read one more file or folder", repeated, [])
    .option("--no-review", "do not ask the model, if one is set, to review a patch that has passed")
    .option("--no-sandbox", "run without bubblewrap");
}

export function machineOptions(command: Command): Omit<ProjectOptions, "cwd" | "command"> {
  const { base, review, timeout, sandbox, network, passEnv, sandboxPath } = command.opts<LocalOptions>();
  return { base, review, timeout, sandbox, network, passEnv, sandboxPaths: sandboxPath };
}

function repeated(value: string, earlier: string[]): string[] {
  return [...earlier, value];
}

function seconds(value: string): number {
  if (/^[1-9]\d*$/.test(value) && Number(value) <= LONGEST_TIMEOUT_SECONDS) return Number(value);
  throw new InvalidArgumentError(`Give a whole number of seconds, from 1 to ${LONGEST_TIMEOUT_SECONDS}.`);
}

/** Calls the library with the command line's options. Ctrl-C cancels the call, and waits for it to tidy up. */
export function callLibrary<T>(
  command: Command,
  progress: Progress,
  call: (options: ProjectOptions) => Promise<T>,
): Promise<T> {
  const options = { ...machineOptions(command), cwd: process.cwd(), command: command.args };
  const stop = new AbortController();
  return withCleanup((keep) => {
    const work = call({ ...options, signal: stop.signal, onEvent: progress.show });
    keep({
      async close() {
        progress.stop();
        stop.abort();
        await Promise.allSettled([work]);
      },
    });
    return work;
  });
}
