import type { Keywords } from "./keywords.ts";
import { indentOf, type LogLine, MARK } from "./line.ts";
import { Prefixes } from "./prefixes.ts";
import { detach, truncate } from "./text.ts";

/** Longer lines are cut, which bounds the cost of every pattern applied later. */
export const MAX_LINE_CHARS = 2000;

/** GitHub's and Azure's; GitLab's, with its stream number; Jenkins's and Buildkite's, in brackets. */
const TIMESTAMPS =
  /(?:\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?Z(?: \d\d[OE][ +]| |$)|\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?Z\](?: |$))/y;
/** `gh run view --log` starts each line with the names of the job and the step. */
const JOB_AND_STEP = /^([^\t]{1,300}\t)[^\t]{1,300}(?:\t|$)/;
const AFTER_JOB_AND_STEP =
  /(?<=\t(?:UNKNOWN STEP|Set up job)\t)|(?<=\t)(?:\d{4}-\d\d-\d\dT[\d:.]{8,18}Z|##\[)/y;
const HASH = 35;
const MARKER = /^##\[([a-z-]+)[^\]]*\]/;
export const TERMINAL_CODES: RegExp =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what this removes
  /\x1b\[[0-?]*[ -/]*[@-~]|\^\[\[(?:[\d;:]*[mK]|\??\d+[A-Jhl])|\x1b[\]_][^\x07\x1b]*(?:\x07|\x1b\\)|(?:\x1b|\^\[)\(B|\x1b[78=>M]|[\x00-\x08\x0b-\x1f\x7f\ufeff]/g;
const UNDECODABLE = "\ufffd";
const NO_BREAK_SPACES = "\u00a0\u2007\u202f";
const NO_BREAK_SPACE = new RegExp(`[${NO_BREAK_SPACES}]`, "g");
/** What shows that text is decomposed: accents, the vowels of Hangul, and the voicing marks of kana. */
const COMBINING = [
  [0x300, 0x345],
  [0x1161, 0x1175],
  [0x3099, 0x309a],
] as const;
/** The web page spells `##[error]` as "Error: ", and Maven's `[ERROR] ` with one more space. */
const WEB_ANNOTATION =
  /^Error: (?=Process completed with exit code |\S+(?::\d+|\(\d+,\d+\)):| +\d+:\d+ |The (?:operation|runner|action|job|process) )/;
const WEB_LEVEL = /^(Error|Warning): (?= (?! *\d+:\d+ ))/;

/** In every line that has a timestamp or the names that `gh` adds, once the scanner is done with it. */
export const STAMP_KEYWORDS: string[] = [
  ...[..."0123456789"].flatMap((digit) => [`-0${digit}T`, `-1${digit}T`, `-2${digit}T`, `-3${digit}T`]),
  ...["\tUNKNOWN STEP", "\tSet up job", "\t##["],
];
/** Beside the control characters, which the scanner knows. */
export const UNPRINTABLE: string[] = [
  ...["\x7f", "\ufeff", UNDECODABLE, "^[[", "^[(", ...NO_BREAK_SPACES],
  ...COMBINING.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, offset) => String.fromCharCode(first + offset)),
  ),
];

/** Takes off whatever was added to a tool's output on its way into the log. */
export class LineParser {
  readonly #keywords: Keywords;
  readonly #prefixes = new Prefixes();
  /** With its tab, once a line has shown that the log comes from `gh`. */
  #job: string | null = null;

  constructor(keywords: Keywords) {
    this.#keywords = keywords;
  }

  /** Takes a line from the scanner. */
  parse(scanned: string, marks: number): LogLine {
    const line: LogLine = { text: scanned, indent: 0, marker: null, shown: scanned, source: "", marks };
    if (scanned === "") return line;
    let first = scanned.charCodeAt(0);
    if (
      marks & (MARK.unprintable | MARK.timestamp) ||
      (this.#job !== null && scanned.startsWith(this.#job)) ||
      scanned.length > MAX_LINE_CHARS
    ) {
      this.#clean(line);
      if (line.text === "") return line;
      first = line.text.charCodeAt(0);
    }
    if (first === HASH) takeMarker(line);
    else if (line.marks & (MARK.alarming | MARK.warning)) takeWebMarker(line);
    this.#prefixes.take(line);
    line.indent = indentOf(line.text);
    return line;
  }

  /** False while a line without keywords may yet have something to take off, beside a prefix or the job's name. */
  isIdle(): boolean {
    return !this.#prefixes.inRecap;
  }

  /** What `gh` starts this job's lines with, before the step's name; null for any other log. */
  get job(): string | null {
    return this.#job;
  }

  #clean(line: LogLine): void {
    const isUnprintable = (line.marks & MARK.unprintable) !== 0;
    const printable = isUnprintable ? line.text.replace(TERMINAL_CODES, "") : line.text;
    line.shown = truncate(this.#withoutStamps(printable), MAX_LINE_CHARS).trimEnd();
    line.text = line.shown;
    if (!isUnprintable && printable.length <= MAX_LINE_CHARS) return;
    line.text = this.#withoutStamps(foldSpelling(line.shown)).trimEnd();
    line.marks = this.#keywords.marksIn(line.text);
  }

  #withoutStamps(raw: string): string {
    let start = endOfTimestamps(raw, 0);
    if (start === 0) start = endOfTimestamps(raw, this.#endOfJobAndStep(raw));
    return start === 0 ? raw : raw.slice(start);
  }

  #endOfJobAndStep(raw: string): number {
    if (!raw.includes("\t")) return 0;
    if (this.#job !== null && raw.startsWith(this.#job))
      return raw.indexOf("\t", this.#job.length) + 1 || raw.length;
    const [names, job = ""] = JOB_AND_STEP.exec(raw) ?? [];
    if (names === undefined) return 0;
    AFTER_JOB_AND_STEP.lastIndex = names.length;
    if (!AFTER_JOB_AND_STEP.test(raw)) return 0;
    this.#job = detach(job);
    return names.length;
  }
}

/** File systems, terminals and browsers differ in how they spell an accent or a space. */
function foldSpelling(text: string): string {
  if (!/[^ -~\t]/.test(text)) return text;
  return text.replaceAll(UNDECODABLE, "").replace(NO_BREAK_SPACE, " ").normalize("NFC");
}

/** A tool's own timestamp goes too, or a log would read differently with and without the runner's. */
function endOfTimestamps(raw: string, from: number): number {
  let end = from;
  while (end < raw.length && "12[".includes(raw[end] as string)) {
    TIMESTAMPS.lastIndex = end;
    if (!TIMESTAMPS.test(raw)) break;
    end = TIMESTAMPS.lastIndex;
  }
  return end;
}

function takeMarker(line: LogLine): void {
  const [whole, marker] = MARKER.exec(line.text) ?? [];
  if (whole === undefined || marker === undefined) return;
  line.marker = marker;
  line.text = line.text.slice(whole.length);
}

function takeWebMarker(line: LogLine): void {
  if (line.text[0] !== "E" && line.text[0] !== "W") return;
  if (WEB_ANNOTATION.test(line.text)) {
    line.marker = "error";
    line.text = line.text.slice("Error: ".length);
  } else if (WEB_LEVEL.test(line.text)) {
    line.text = line.text.replace(WEB_LEVEL, (_, level: string) => `[${level.toUpperCase()}]`);
  }
}
