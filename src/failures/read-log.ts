import type { LogReading } from "../core/failure.ts";
import { WakeIndex } from "./dispatch.ts";
import { type GreenLog, GreenLogBuilder } from "./excerpt/green-log.ts";
import { OUTSIDE_KEYWORDS } from "./generic/cause.ts";
import { ALARMING_KEYWORDS } from "./generic/wording.ts";
import { Job } from "./job.ts";
import { Keywords } from "./keywords.ts";
import { type LogLine, MARK } from "./line.ts";
import { LineParser, STAMP_KEYWORDS, UNPRINTABLE } from "./line-parser.ts";
import { LineScanner } from "./line-scanner.ts";
import { LineSplitter } from "./line-splitter.ts";
import { RECAP_START } from "./prefixes.ts";
import { READERS } from "./readers/index.ts";
import { PrivateKeyMask } from "./redaction/private-keys.ts";
import { StepBoundaries } from "./steps/boundaries.ts";
import { BOUNDARY_KEYWORDS } from "./steps/other-systems.ts";
import { holdYoungGeneration } from "./young-generation.ts";

export type { GreenLog };

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface ReadLogOptions {
  /** The most characters that the excerpt may have. */
  excerptChars?: number;
  /** Tests whose outcome to look for, named as in `Failure.test`. */
  watch?: string[];
  /** A passing run of the same job. The excerpt prefers lines that it lacks; nothing else changes. */
  green?: GreenLog;
  /** Reads as if no tool had a reader, to measure what a tool without one gets. */
  fallbackOnly?: boolean;
}

/** Only the lines after the start or a row of a private key need to be checked for more of it. */
const MAX_LINES_AFTER_KEY = 1000;
const LONG_LOG_BYTES = 8_000_000;
const ALL_READERS = new WakeIndex(READERS);
let keywords: Keywords | undefined;

/**
 * Reads a job's log, or a command's plain output, in one pass and bounded memory. No content makes it throw;
 * an error of the stream itself is passed on. Whether the job failed is for the caller to know: plain output
 * has no exit status, so its error lines are taken for failures.
 */
export async function readLog(
  chunks: Chunks,
  { excerptChars = 6000, watch = [], green, fallbackOnly = false }: ReadLogOptions = {},
): Promise<LogReading> {
  const readers = fallbackOnly ? new WakeIndex([]) : ALL_READERS;
  const job = new Job(readers, watch, { budget: Math.max(0, excerptChars), green });
  const steps = new StepBoundaries(job);
  const keys = new PrivateKeyMask();
  let linesNearKey = 0;
  await forEachLine(chunks, (line) => {
    if (line.marks & MARK.privateKey) linesNearKey = MAX_LINES_AFTER_KEY;
    if (linesNearKey > 0) linesNearKey = maskKey(line, keys) ? MAX_LINES_AFTER_KEY : linesNearKey - 1;
    steps.read(line);
  });
  steps.end();
  return job.reading();
}

/** Remembers which lines a passing log has, in 512 KB at most, and none of their text. */
export async function learnGreenLog(chunks: Chunks): Promise<GreenLog> {
  const builder = new GreenLogBuilder();
  await forEachLine(chunks, (line) => builder.add(line));
  return builder.build();
}

async function forEachLine(chunks: Chunks, onLine: (line: LogLine) => void): Promise<void> {
  keywords ??= new Keywords([
    ...marked(UNPRINTABLE, MARK.unprintable),
    ...marked(STAMP_KEYWORDS, MARK.timestamp),
    ...marked(["warn"], MARK.warning),
    ...marked(ALARMING_KEYWORDS, MARK.alarming),
    ...marked(OUTSIDE_KEYWORDS, MARK.outsideCause),
    ...marked([...BOUNDARY_KEYWORDS, RECAP_START], MARK.stepBoundary),
    ...marked(["PRIVATE KEY"], MARK.privateKey),
    ...ALL_READERS.keywords(),
  ]);
  const parser = new LineParser(keywords);
  const scanner = new LineScanner(keywords, (text, marks) => onLine(parser.parse(text, marks)));
  const lines = new LineSplitter((block) => scanner.scan(block));
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > LONG_LOG_BYTES) holdYoungGeneration();
    lines.write(chunk);
  }
  lines.end();
}

function marked(words: string[], mark: number): [string, number][] {
  return words.map((word) => [word, mark]);
}

function maskKey(line: LogLine, keys: PrivateKeyMask): boolean {
  const masked = keys.apply(line.text);
  if (masked === line.text) return false;
  line.shown = line.shown.slice(0, Math.max(0, line.shown.lastIndexOf(line.text))) + masked;
  line.text = masked;
  return true;
}
