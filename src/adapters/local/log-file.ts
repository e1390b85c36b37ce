import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import type { LogReading } from "../../core/failure.ts";
import { decodeLog } from "../../failures/decode.ts";
import { NotALogError } from "../../failures/decode-format.ts";
import { type ReadLogOptions, readLog } from "../../failures/read-log.ts";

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

/** The message names the file, the cause and the remedy. */
export class LogFileError extends Error {}

/** Streams a saved log, a named pipe or standard input through the log reader. */
export async function readLogFile(path: string, options?: ReadLogOptions): Promise<LogReading> {
  const isStandardInput = path === STANDARD_INPUT;
  const stream = isStandardInput ? process.stdin : createReadStream(path);
  try {
    return await readLog(decodeLog(stream), options);
  } catch (error) {
    const problem = error instanceof NotALogError ? error.message : systemProblem(error);
    if (problem === null) throw error;
    throw new LogFileError(`${describeInput(path)} ${problem}`);
  } finally {
    stream.destroy();
  }
}

export function describeInput(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : `'${path}'`;
}

export function systemProblem(error: unknown): string | null {
  const { errno = 0, syscall } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return null;
  const [code, cause] = getSystemErrorMap().get(errno) ?? ["", `${syscall} failed`];
  return SYSTEM_PROBLEMS[code] ?? `cannot be read: ${cause}. Check the path, or pass a copy.`;
}
