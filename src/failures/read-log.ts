import type { LogReading } from "../core/failure.ts";
import { Job } from "./job.ts";
import { parseLine } from "./line.ts";
import { LineSplitter } from "./line-splitter.ts";
import { PrivateKeyMask } from "./redaction/private-keys.ts";
import { StepBoundaries } from "./step-boundaries.ts";

export interface ReadLogOptions {
  /** The most characters that the excerpt may have. */
  excerptChars?: number;
  /** Tests whose outcome to look for, named as in `Failure.test`. */
  watch?: string[];
}

/**
 * Reads a job's log, or a command's plain output, in one pass and bounded memory. No content makes it throw;
 * an error of the stream itself is passed on. Whether the job failed is for the caller to know: plain output
 * has no exit status, so its error lines are taken for failures.
 */
export async function readLog(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { excerptChars = 6000, watch = [] }: ReadLogOptions = {},
): Promise<LogReading> {
  const job = new Job(Math.max(0, excerptChars), watch);
  const steps = new StepBoundaries(job);
  const keys = new PrivateKeyMask();
  const lines = new LineSplitter((raw) => {
    const line = parseLine(raw);
    line.text = keys.apply(line.text);
    steps.read(line);
  });

  for await (const chunk of chunks) lines.write(chunk);
  lines.end();
  steps.end();
  return job.reading();
}
