import type { LogReading } from "../core/failure.ts";
import { anyOf } from "../core/regexp.ts";
import { oneLine } from "../core/text.ts";

const MOST_LINE_CHARS = 400;

const OBSTACLE = anyOf(
  // A program, script, target or option that does not exist.
  /: (?:command )?not found\b|Missing script|[Uu]nknown (?:command|option|flag|lifecycle phase)|no such command/,
  /Command "[^"]+" not found|Task '[^']+' not found|No rule to make target|is not a[n ]\w* ?command/,
  /unrecognized (?:arguments|option|subcommand)|unexpected argument|flag provided but not defined|bad option/,
  // A package that is not installed, or not built. A source file that an import lacks is a fault in the code.
  /No module named|PackageNotFoundError|cannot load such file|no matching package named/,
  /Cannot find (?:module|package) '(?:[^'./][^']*'|[^']*\/(?:dist|build)\/|\/[^']+'$)/,
  // The wrong folder.
  /No such file or directory|ENOENT|directory not found|is not a directory|could not find `Cargo\.toml`/,
  /no POM in this directory|cannot find main module|does not contain main module|no Go files in/,
  /no makefile found|no tests ran|No test(?:s| files) found|Could not find '/,
);

/**
 * The line that says why a command stopped short of its checks, for want of a program, a package or a file. Null
 * if any test ran, or if nothing says so. It does not tell whose fault that is.
 */
export function obstacleIn({ kind, failures, tests, excerpt }: LogReading): string | null {
  if ((tests?.run ?? 0) > 0 || failures.some(({ test }) => test !== null)) return null;
  const messages = failures.map(({ message }) => message);
  // With no network and no keys, a download or a login fails on every run.
  if (kind === "transient" || kind === "config") return messages[0] ?? null;
  const lines = [...messages, ...excerpt.split("\n")].map((line) => oneLine(line, MOST_LINE_CHARS));
  return lines.find((line) => OBSTACLE.test(line)) ?? null;
}
