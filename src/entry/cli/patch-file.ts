import { createReadStream } from "node:fs";
import { SetupError } from "../../core/setup-error.ts";
import { describeInput, STANDARD_INPUT, systemProblem } from "./input-file.ts";

const MAX_PATCH_BYTES = 20_000_000;

/** Reads a patch from a file, a named pipe or standard input. */
export async function readPatchFile(path: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > MAX_PATCH_BYTES) {
        throw new SetupError(
          `the patch ${describeInput(path)} is over the limit of ${MAX_PATCH_BYTES / 1e6} MB. Split it.`,
        );
      }
      chunks.push(chunk);
    }
  } catch (error) {
    const isFolder = (error as NodeJS.ErrnoException).code === "EISDIR";
    const problem = isFolder ? "is a directory. Pass a file." : systemProblem(error);
    throw problem === null ? error : new SetupError(`the patch ${describeInput(path)} ${problem}`);
  }
  return Buffer.concat(chunks);
}
