import { type Command, InvalidArgumentError } from "commander";
import type { Paint } from "../../report/terminal/style.ts";
import type { ExitCode } from "./exit.ts";

export interface Result {
  exitCode: ExitCode;
  /** The document that `--json` prints. */
  json: unknown;
  /** The same for a person to read. */
  view(paint: Paint, columns: number): string;
}

/** A subcommand. It prints nothing on standard output itself, and throws `SetupError` for bad input. */
export interface CliCommand {
  name: string;
  /** Adds the description, arguments and options. Every command is given `--json`. */
  declare(command: Command): void;
  /** Modules that are slow to load are imported in here, so that other commands do not wait for them. */
  run(command: Command): Promise<Result>;
}

/** Parses an option's value. */
export function wholeNumber(value: string): number {
  if (/^\d{1,9}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number in plain digits, from 0 to 999999999.");
}
