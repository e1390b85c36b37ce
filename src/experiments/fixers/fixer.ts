import type { FileChange } from "../../core/change.ts";
import type { Failure } from "../../core/failure.ts";
import { shellLine } from "../../core/shell-line.ts";
import type { Resolver } from "./resolvers.ts";

/** A command that may make the fix. */
export interface Fixer {
  name: string;
  argv: string[];
  /** Where to run it, from the repository's root; absent for the root itself. Files are named from there. */
  folder?: string;
  /** What a person would type, where that is not `argv`. */
  typed?: string;
  /** Set for a command that runs as the check does, in the check's own folder. */
  asCheck?: true;
  /** Set for a command that regenerates snapshots, and tells them from whatever else it writes. */
  isSnapshot?: (change: FileChange) => boolean;
  resolver?: Resolver;
}

/** What a fixer is chosen by. */
export interface Symptoms {
  failures: Failure[];
  /** An excerpt, and its lines. */
  log: string;
  lines: string[];
  /** The check, as a line for a shell. Null where there is no machine. */
  check: string | null;
  /** Gives a line to the shell that the check uses. */
  shell: string[];
  /** The scripts in `package.json`, by name. */
  scripts: Map<string, string>;
}

const MAX_LINE_CHARS = 500;

export function linesOf(log: string): string[] {
  return log.split("\n").map((line) =>
    line
      .slice(0, MAX_LINE_CHARS)
      .replace(/^##\[\w+\]/, "")
      .trim(),
  );
}

export function checkOf(command: string[] | undefined): Pick<Symptoms, "check" | "shell"> {
  return command && /(?:^|\/)(?:ba|z|da)?sh$/.test(`${command[0]}`) && /^-\w*c$/.test(`${command.at(-2)}`)
    ? { check: `${command.at(-1)}`.trim(), shell: command.slice(0, -1) }
    : { check: command ? shellLine(command) : null, shell: ["sh", "-c"] };
}

export function lineFixer(line: string, { shell }: Symptoms): Fixer {
  return { name: line, argv: [...shell, line], typed: line, asCheck: true };
}

/** A call of a script in `package.json`, with its arguments. The groups are the package manager and the script. */
export const SCRIPT_CALL: RegExp =
  /\b(npm|pnpm|yarn) (?:run(?:-script)? )?(\w[\w:.-]*)(?: +(?!\d>)[^\s;&|<>)]+)*/g;
