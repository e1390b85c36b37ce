import type { LogReading } from "../core/failure.ts";
import { decodeLog, peek } from "./decode.ts";
import { type ReadLogOptions, readLog } from "./read-log.ts";

const SAMPLE_BYTES = 16_384;
/** A log may begin with other XML, such as a server's reply. A file that ends before its root may be a report. */
const REPORT = /^\s*(?:<[?!][\s\S]*)?<testsuites?(?:[\s/>]|$)|^\s*<\?xml[^<]*(?:<[a-z]*)?$/;

/** Reads a log or a JUnit report as it was saved. Throws `NotALogError` for a file that is neither, or damaged. */
export async function readSaved(
  chunks: AsyncIterable<Buffer>,
  options?: ReadLogOptions,
): Promise<LogReading> {
  const { head, all } = await peek(decodeLog(chunks), SAMPLE_BYTES);
  if (!REPORT.test(head.toString("utf8", 0, SAMPLE_BYTES))) return readLog(all, options);
  const { Reports } = await import("./junit/reports.ts");
  const reports = new Reports(options?.excerptChars);
  await reports.read(all);
  return reports.reading();
}
