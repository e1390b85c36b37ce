import { type LogLine, MARK } from "./line.ts";
import { type LineParser, MAX_LINE_CHARS } from "./line-parser.ts";
import type { LineSink } from "./line-scanner.ts";
import { mayHavePrefix } from "./prefixes.ts";
import { QuietRun } from "./quiet-run.ts";
import type { WakeIndex } from "./wake-index.ts";

const ALARMS = MARK.alarming | MARK.outsideCause;
const FRAGMENTS = -MARK.firstFragment;
/** Some of the lines that the fallback takes for harmless, whatever a test's title holds. */
const PASSING =
  /[✓✔] |ok \d|PASS |--- PASS: |\[INFO\] Tests run: \d+, Failures: 0, Errors: 0, Skipped: \d+, Time elapsed/y;
/** Harmless too, but a reader may want them, and one that blames the network may tell of a retry. */
const CHATTER = /Progress \(\d|\[INFO\] (?![^\n]*\*\*\* FAILED)/y;
const PASSED = / \.\.\. ok\n/y;
/** Lines that the runner's steps, the prefixes or the fallback take note of, though they hold no keyword. */
const NOTED = /Run |\$ |File "|Attaching to /y;
const NOTED_FIRST = new Uint8Array(0x10000);
for (const first of "R$FA") NOTED_FIRST[first.charCodeAt(0)] = 1;

export interface SkimListener {
  read(line: LogLine): void;
  /** True when the last line was this source's output, and nothing but a reader waits for the line after it. */
  isIdle(source: string): boolean;
  /** True when a reader has asked for the next line. */
  readersWait(): boolean;
  /** Shows a line to the readers alone, and returns `readersWait`. To highlight it, `flush` its run first. */
  readSkimmed(line: LogLine, flush: () => void): boolean;
  skip(run: QuietRun): void;
}

/**
 * Most lines of a long log say nothing alarming, and come from the same source as the line before. Those are
 * judged where they lie in their block, shown only to the readers that want them, and handed on as runs.
 */
export class Skimmer implements LineSink {
  readonly #parser: LineParser;
  readonly #readers: WakeIndex;
  readonly #listener: SkimListener;
  /** The last line that was read in full, until `#prefix` has been worked out from it. */
  #last: LogLine | null = null;
  /** What a line must start with to be skimmed; null while none can be. */
  #prefix: string | null = null;
  #run: QuietRun | null = null;
  #readersWait = false;
  readonly #flush = (): void => this.endBlock();

  constructor(parser: LineParser, readers: WakeIndex, listener: SkimListener) {
    this.#parser = parser;
    this.#readers = readers;
    this.#listener = listener;
  }

  line(block: string, start: number, end: number, marks: number): void {
    if ((marks & ~(ALARMS | FRAGMENTS)) === 0 && this.#skim(block, start, end, marks)) return;
    this.endBlock();
    this.#last = this.#parser.parse(block.slice(start, end), marks);
    this.#listener.read(this.#last);
  }

  get job(): string | null {
    return this.#parser.job;
  }

  endBlock(): void {
    if (this.#run !== null) this.#listener.skip(this.#run);
    this.#run = null;
  }

  #skim(block: string, start: number, end: number, marks: number): boolean {
    if (this.#last !== null) {
      this.#prefix = this.#prefixAfter(this.#last);
      this.#readersWait = this.#listener.readersWait();
      this.#last = null;
    }
    const prefix = this.#prefix;
    if (prefix === null || end - start > MAX_LINE_CHARS) return false;
    if (start === end) return prefix === "" && !this.#readersWait;
    const { job } = this.#parser;
    if (job !== null && block.charCodeAt(start + job.length - 1) === 9) return false;
    const textStart = start + prefix.length;
    if (textStart > start && block.slice(start, textStart) !== prefix) return false;

    let bodyStart = textStart;
    let code = block.charCodeAt(bodyStart);
    while (code === 32 || code === 9) code = block.charCodeAt(++bodyStart);
    const isAlarming = (marks & ALARMS) !== 0;
    const isTitle = isAlarming && isPassing(block, bodyStart, end);
    if (isAlarming && !isTitle && (marks & MARK.outsideCause || !startsWith(CHATTER, block, bodyStart)))
      return false;
    if (NOTED_FIRST[code] === 1 && startsWith(NOTED, block, bodyStart)) return false;
    const indent = bodyStart - textStart;
    if (indent === 0 && mayHavePrefix(block, textStart)) return false;

    this.#run ??= new QuietRun(block, start, prefix);
    this.#run.add(textStart, end, indent);
    const hasFragment = !isTitle && (marks & FRAGMENTS) !== 0;
    if (this.#readersWait || hasFragment || this.#readers.wakesAt(block, bodyStart, end)) {
      const text = block.slice(textStart, end);
      const line = { text, indent, marker: null, shown: text, source: "", marks };
      this.#readersWait = this.#listener.readSkimmed(line, this.#flush);
    }
    return true;
  }

  #prefixAfter({ text, shown, source, marker }: LogLine): string | null {
    if (marker !== null || !this.#parser.isIdle() || !this.#listener.isIdle(source)) return null;
    if (source === "") return "";
    // Whether a name in brackets is a prefix depends on what follows it.
    const isOnePrefix = shown.length - text.length === source.length + 1 && source[0] !== "[";
    return isOnePrefix ? shown.slice(0, source.length + 1) : null;
  }
}

function startsWith(pattern: RegExp, block: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(block);
}

function isPassing(block: string, start: number, end: number): boolean {
  return (
    startsWith(PASSING, block, start) || startsWith(PASSED, block, Math.max(start, end - " ... ok".length))
  );
}
