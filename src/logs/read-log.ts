import { EXCERPT_CHARS, type LogReading, type LogStream } from "../core/failure.ts";
import { PrivateKeyMask } from "../redact/private-keys.ts";
import { type GreenLog, GreenLogBuilder } from "./excerpt/green-log.ts";
import { OUTSIDE_KEYWORDS } from "./generic/cause.ts";
import { RUNNER_LOST_KEYWORDS } from "./generic/ending.ts";
import { VERDICT_KEYWORDS } from "./generic/verdicts.ts";
import { ALARMING_KEYWORDS } from "./generic/wording.ts";
import { Job } from "./job.ts";
import { Keywords } from "./keywords.ts";
import { type LogLine, MARK, shownWith } from "./line.ts";
import { LineParser, STAMP_KEYWORDS, UNPRINTABLE } from "./line-parser.ts";
import { LineScanner, type LineSink } from "./line-scanner.ts";
import { LineSplitter } from "./line-splitter.ts";
import { RECAP_START } from "./prefixes.ts";
import { READERS } from "./readers/index.ts";
import { Skimmer } from "./skimmer.ts";
import { StepBoundaries } from "./steps/boundaries.ts";
import { BOUNDARY_KEYWORDS } from "./steps/other-systems.ts";
import { TestEvidence } from "./test-evidence.ts";
import { WakeIndex } from "./wake-index.ts";

export type { GreenLog };

export interface ReadLogOptions {
  /** The most characters that the excerpt may have. */
  excerptChars?: number;
  /** Tests whose outcome to look for, named as in `Failure.test`. */
  watch?: string[];
  /** Whether to list every test that the log names. */
  ids?: boolean;
  /** A passing run of the same job. The excerpt prefers lines that it lacks; nothing else changes. */
  green?: GreenLog;
  /** Reads as if no tool had a reader, to measure what a tool without one gets. */
  fallbackOnly?: boolean;
  /** False reads every line in full, to check that skimming changes nothing. */
  skim?: boolean;
}

/** Only the lines after the start or a row of a private key need to be checked for more of it. */
const MAX_LINES_AFTER_KEY = 1000;

/** What the readers are woken for. */
type Wanted = "nothing" | "failures" | "outcomes";
interface Search {
  readers: WakeIndex;
  keywords: Keywords;
}
const searches: Partial<Record<Wanted, Search>> = {};

/**
 * Reads a job's log, or a command's plain output, in one pass and bounded memory. No content makes it throw;
 * an error of the stream itself is passed on. Whether the job failed is for the caller to know: plain output
 * has no exit status, so its error lines are taken for failures.
 */
export async function readLog(
  chunks: LogStream,
  {
    excerptChars = EXCERPT_CHARS,
    watch = [],
    ids = false,
    green,
    fallbackOnly = false,
    skim = true,
  }: ReadLogOptions = {},
): Promise<LogReading> {
  const tests = new TestEvidence(watch, ids);
  const { readers, keywords } = searchFor(
    fallbackOnly ? "nothing" : tests.isWatching ? "outcomes" : "failures",
  );
  const job = new Job(readers, tests, { budget: Math.max(0, excerptChars), green });
  const steps = new StepBoundaries(job);
  const keys = new PrivateKeyMask();
  let linesNearKey = 0;
  // With a green log any line may be news.
  const maySkim = skim && green === undefined;
  const skimmer = new Skimmer(new LineParser(keywords), readers, {
    read: (line) => {
      if (line.marks & MARK.privateKey) linesNearKey = MAX_LINES_AFTER_KEY;
      if (linesNearKey > 0) linesNearKey = maskKey(line, keys) ? MAX_LINES_AFTER_KEY : linesNearKey - 1;
      steps.read(line);
    },
    isIdle: (source) => maySkim && linesNearKey === 0 && steps.isIdle() && job.isIdle(source),
    readersWait: () => job.readersWait(),
    readSkimmed: (line, flush) => job.readSkimmed(line, flush),
    skip: (run) => job.skip(run),
  });
  await scan(chunks, keywords, skimmer);
  steps.end();
  return job.reading();
}

/** Remembers which lines a passing log has, in 512 KB at most, and none of their text. */
export async function learnGreenLog(chunks: LogStream): Promise<GreenLog> {
  const { keywords } = searchFor("failures");
  const parser = new LineParser(keywords);
  const builder = new GreenLogBuilder();
  await scan(chunks, keywords, {
    line: (block, start, end, marks) => builder.add(parser.parse(block.slice(start, end), marks)),
  });
  return builder.build();
}

async function scan(chunks: LogStream, keywords: Keywords, sink: LineSink): Promise<void> {
  const scanner = new LineScanner(keywords, sink);
  const lines = new LineSplitter((block) => scanner.scan(block));
  for await (const chunk of chunks) lines.write(chunk);
  lines.end();
}

function searchFor(wanted: Wanted): Search {
  searches[wanted] ??= newSearch(new WakeIndex(wanted === "nothing" ? [] : READERS, wanted === "outcomes"));
  return searches[wanted];
}

function newSearch(readers: WakeIndex): Search {
  const keywords = new Keywords([
    ...marked(UNPRINTABLE, MARK.unprintable),
    ...marked(STAMP_KEYWORDS, MARK.timestamp),
    ...marked(["warn"], MARK.warning),
    ...marked(ALARMING_KEYWORDS, MARK.alarming),
    ...marked(OUTSIDE_KEYWORDS, MARK.outsideCause),
    ...marked([...BOUNDARY_KEYWORDS, RECAP_START], MARK.stepBoundary),
    ...marked([...VERDICT_KEYWORDS, ...RUNNER_LOST_KEYWORDS], MARK.verdict),
    ...marked(["PRIVATE KEY"], MARK.privateKey),
    ...readers.keywords(),
  ]);
  return { readers, keywords };
}

function marked(words: string[], mark: number): [string, number][] {
  return words.map((word) => [word, mark]);
}

function maskKey(line: LogLine, keys: PrivateKeyMask): boolean {
  const masked = keys.apply(line.text);
  if (masked === line.text) return false;
  line.shown = shownWith(line, masked);
  line.text = masked;
  return true;
}
