import type { LogReading } from "../core/failure.ts";
import { WakeIndex } from "./dispatch.ts";
import { type GreenLog, GreenLogBuilder } from "./excerpt/green-log.ts";
import { OUTSIDE_KEYWORDS } from "./generic/cause.ts";
import { ALARMING_KEYWORDS } from "./generic/wording.ts";
import { Job } from "./job.ts";
import { Keywords } from "./keywords.ts";
import { type LogLine, MARK } from "./line.ts";
import { LineParser, UNPRINTABLE } from "./line-parser.ts";
import { LineSplitter } from "./line-splitter.ts";
import { READERS } from "./readers/index.ts";
import { PrivateKeyMask } from "./redaction/private-keys.ts";
import { StepBoundaries } from "./steps/boundaries.ts";
import { BOUNDARY_KEYWORDS } from "./steps/other-systems.ts";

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
  let mayBeInKey = false;
  await forEachLine(chunks, (line) => {
    if (mayBeInKey || line.marks & MARK.privateKey) {
      mayBeInKey = true;
      maskKey(line, keys);
    }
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
    ...marked(ALARMING_KEYWORDS, MARK.alarming),
    ...marked(OUTSIDE_KEYWORDS, MARK.outsideCause),
    ...marked(BOUNDARY_KEYWORDS, MARK.stepBoundary),
    ...marked(["PRIVATE KEY"], MARK.privateKey),
    ...ALL_READERS.keywords(),
  ]);
  const parser = new LineParser(keywords);
  const lines = new LineSplitter((raw) => onLine(parser.parse(raw)));
  for await (const chunk of chunks) lines.write(chunk);
  lines.end();
}

function marked(words: string[], mark: number): [string, number][] {
  return words.map((word) => [word, mark]);
}

function maskKey(line: LogLine, keys: PrivateKeyMask): void {
  const masked = keys.apply(line.text);
  if (masked === line.text) return;
  line.shown = line.shown.slice(0, Math.max(0, line.shown.lastIndexOf(line.text))) + masked;
  line.text = masked;
}
