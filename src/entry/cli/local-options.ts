import { type Command, InvalidArgumentError } from "commander";

export interface LocalOptions {
  base?: string;
  timeout: number;
  sandbox: boolean;
  network?: boolean;
  passEnv: string[];
  sandboxPath: string[];
}

const DEFAULT_TIMEOUT_SECONDS = 1_800;
const LONGEST_TIMEOUT_SECONDS = 86_400;

/** What `gate` and `run` share: the command to run, and how to run it. */
export function declareLocalOptions(command: Command): Command {
  return command
    .argument("<COMMAND...>", "the check to run, after --; it is not given to a shell")
    .option("--base <REF>", "what the pull request's diff starts from (default: the default branch)")
    .option("--timeout <SECONDS>", "the longest that one run may take", seconds, DEFAULT_TIMEOUT_SECONDS)
    .option("--network", "let the command use the network; runs then go one at a time")
    .option("--pass-env <NAME>", "pass on a variable that would be withheld as a secret", repeated, [])
    .option("--sandbox-path <PATH>", "let the command read one more file or folder", repeated, [])
    .option("--no-sandbox", "run without bubblewrap");
}

function repeated(value: string, earlier: string[]): string[] {
  return [...earlier, value];
}

function seconds(value: string): number {
  if (/^[1-9]\d*$/.test(value) && Number(value) <= LONGEST_TIMEOUT_SECONDS) return Number(value);
  throw new InvalidArgumentError(`Give a whole number of seconds, from 1 to ${LONGEST_TIMEOUT_SECONDS}.`);
}
