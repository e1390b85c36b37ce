import { availableParallelism, totalmem } from "node:os";
import { plural } from "../../core/text.ts";
import { MAX_OUTPUT_BYTES } from "./output.ts";

export const MB = 1_000_000;
const THREADS_PER_PROCESS = 8;

/** What one run may take. Without a sandbox, only its time and its output are known. */
export interface Limits {
  timeoutMs: number;
  outputBytes: number;
  memoryBytes: number;
  processes: number;
  writtenBytes: number;
}

export interface Consumption {
  processes: number;
  threads?: number;
  memoryBytes?: number;
  writtenBytes?: number;
}

/** A container may have less than its machine. */
const memory = (): number => Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);

/** For the user's command and the project's tools, which may be a big build. */
export function checkLimits(timeoutMs: number): Limits {
  return {
    timeoutMs,
    outputBytes: MAX_OUTPUT_BYTES,
    memoryBytes: memory() * 0.8,
    processes: Math.max(2_000, 64 * availableParallelism()),
    writtenBytes: Number.POSITIVE_INFINITY,
  };
}

export function shellLimits(timeoutMs: number): Limits {
  return {
    ...checkLimits(timeoutMs),
    outputBytes: 5 * MB,
    memoryBytes: memory() / 2,
    writtenBytes: 10_000 * MB,
  };
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB).toLocaleString("en-US")} MB`;
}

/** Why a run must stop; null while it is within its limits. */
export function excess(
  { processes, threads = 0, memoryBytes = 0, writtenBytes = 0 }: Consumption,
  limits: Limits,
): string | null {
  const mostThreads = limits.processes * THREADS_PER_PROCESS;
  if (processes > limits.processes)
    return `it had over ${plural(limits.processes, "process", "processes")} at once`;
  if (threads > mostThreads) return `it had over ${plural(mostThreads, "thread")} at once`;
  if (memoryBytes > limits.memoryBytes)
    return `it used over ${megabytes(limits.memoryBytes)} of memory, counting its temporary files`;
  return writtenBytes > limits.writtenBytes
    ? `it wrote over ${megabytes(limits.writtenBytes)} to disk`
    : null;
}
