import { z } from "zod";
import type { LogReading } from "../core/failure.ts";
import type { TriageResult } from "../core/results.ts";
import { SetupError } from "../core/setup-error.ts";
import { NotALogError } from "../logs/decode.ts";
import { readSaved } from "../logs/read-saved.ts";
import { triageLogs } from "../triage/triage-logs.ts";
import type { TriageOptions } from "./options.ts";
import { parseOptions } from "./parse-options.ts";

const CHUNK_BYTES = 65_536;
const optionsSchema = z.strictObject({ logs: z.array(z.string()), excerptChars: z.int().min(0).optional() });

export async function triageTexts(options: TriageOptions): Promise<TriageResult> {
  const { logs, excerptChars } = parseOptions(optionsSchema, options);
  const readings: LogReading[] = [];
  for (const [index, text] of logs.entries()) {
    const reading = readSaved(chunksOf(Buffer.from(text)), { excerptChars }).catch((error: unknown) => {
      throw error instanceof NotALogError ? new SetupError(`log ${index + 1} ${error.message}`) : error;
    });
    readings.push(await reading);
  }
  return triageLogs(readings);
}

async function* chunksOf(bytes: Buffer): AsyncIterable<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
