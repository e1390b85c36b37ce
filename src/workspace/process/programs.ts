import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine } from "../../core/text.ts";
import { orNull, realPathOf, statOf } from "../files.ts";

const DEFAULT_PATH = "/usr/bin:/bin";

export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? DEFAULT_PATH).split(delimiter);
}

/** Looks a program up as `execvp` does. */
export function findProgram(name: string, cwd: string, env: NodeJS.ProcessEnv): string | null {
  return candidates(name, cwd, env).find(isExecutable) ?? null;
}

export function requireProgram(name: string | undefined, cwd: string, env: NodeJS.ProcessEnv): string {
  if (!name) throw new SetupError("no command was given. Put the one that runs your checks after '--'.");
  const found = findProgram(name, cwd, env);
  if (found !== null) return found;
  const shown = `the command '${oneLine(name, 100)}'`;
  if (candidates(name, cwd, env).some((path) => realPathOf(path) !== null)) {
    throw new SetupError(
      `${shown} is not an executable file. Run 'chmod +x' on it, or start it with its interpreter.`,
    );
  }
  const remedy = /[\s=]/.test(name)
    ? "It is run without a shell: leave out the quotes, or use sh -c '...'"
    : "Check its name, or install it";
  throw new SetupError(`${shown} was not found. ${remedy}.`);
}

/** The program that a script's first line names. */
export function interpreterOf(script: string): string | null {
  const file = isExecutable(script) ? orNull(() => openSync(script, "r")) : null;
  if (file === null) return null;
  const start = Buffer.alloc(256);
  orNull(() => readSync(file, start));
  closeSync(file);
  return /^#! *(\/[^\s\0]+)/.exec(start.toString())?.[1] ?? null;
}

function candidates(name: string, cwd: string, env: NodeJS.ProcessEnv): string[] {
  return (name.includes("/") ? [""] : pathFolders(env)).map((folder) => resolve(cwd, folder, name));
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statOf(realPathOf(path) ?? path)?.isFile() ?? false;
  } catch {
    return false;
  }
}
