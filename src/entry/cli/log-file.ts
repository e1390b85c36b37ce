import { createReadStream } from "node:fs";
import type { LogReading } from "../../core/failure.ts";
import { SetupError } from "../../core/setup-error.ts";
import { NotALogError } from "../../logs/decode.ts";
import type { ReadLogOptions } from "../../logs/read-log.ts";
import { readSaved } from "../../logs/read-saved.ts";
import { describeInput, STANDARD_INPUT, systemProblem } from "./input-file.ts";

/** Each read is a trip to another thread, so there should be few. */
const CHUNK_BYTES = 1 << 18;

/** Streams a saved log or report, a named pipe or standard input through the log reader. */
export async function readLogFile(path: string, options?: ReadLogOptions): Promise<LogReading> {
  const isStandardInput = path === STANDARD_INPUT;
  const stream = isStandardInput ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  try {
    return await readSaved(stream, options);
  } catch (error) {
    const problem = error instanceof NotALogError ? error.message : systemProblem(error);
    if (problem === null) throw error;
    throw new SetupError(`${describeInput(path)} ${problem}`);
  } finally {
    stream.destroy();
  }
}
