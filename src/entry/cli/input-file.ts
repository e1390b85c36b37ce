import { getSystemErrorMap } from "node:util";

export const STANDARD_INPUT = "-";

const MISSING = "does not exist. Check the path.";
const FORBIDDEN = "cannot be read: permission is denied. Make it readable, or pass a copy.";
const SYSTEM_PROBLEMS: Record<string, string> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EISDIR: "is a directory. Pass the log files in it, one per push, oldest first.",
};

export function describeInput(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : `'${path}'`;
}

/** Reads on from the file's name. Null for an error that is not the file system's. */
export function systemProblem(error: unknown): string | null {
  const { errno = 0, syscall } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return null;
  const [code, cause] = getSystemErrorMap().get(errno) ?? ["", `${syscall} failed`];
  return SYSTEM_PROBLEMS[code] ?? `cannot be read: ${cause}. Check the path, or pass a copy.`;
}
