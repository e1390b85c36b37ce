import { isAscii, isUtf8, transcode } from "node:buffer";
import type { Keywords } from "./keywords.ts";
import { MARK } from "./line.ts";
import { BLOCK_BYTES, CR, LF } from "./line-splitter.ts";

const TAB = 9;
const ESCAPE = 27;
const SPACE = 32;
const HYPHEN = 45;
const FULL_STOP = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_T = 84;
const LETTER_Z = 90;
const BRACKET = 91;

/**
 * One block as it goes in, and its lines as they come out, with where each ends and its marks. A scan never
 * pauses, so all scanners can share them, and V8 makes a faster loop over arrays that are constants.
 */
const block = new Uint8Array(BLOCK_BYTES + 1);
const kept = new Uint8Array(BLOCK_BYTES + 1);
const columnOf = new Uint8Array(256);
const lineEnds = new Int32Array(BLOCK_BYTES);
const lineMarks = new Int32Array(BLOCK_BYTES);

export interface LineSink {
  /** The line is `block.slice(start, end)`, and a line feed follows it. */
  line(block: string, start: number, end: number, marks: number): void;
  endBlock?(): void;
  /** The name and the tab that `gh` starts lines with, once that is known. */
  readonly job?: string | null;
}

/**
 * The one pass over a log's bytes, and most of the cost of reading it. It ends lines, drops the usual timestamp
 * and colour codes, and looks for keywords. Whatever is rarer it leaves in, and marks as `unprintable`.
 */
export class LineScanner {
  readonly #keywords: Keywords;
  readonly #sink: LineSink;

  constructor(keywords: Keywords, sink: LineSink) {
    this.#keywords = keywords;
    this.#sink = sink;
  }

  /** The block ends with a line's end. */
  scan(lines: Buffer): void {
    block.set(lines);
    const count = this.#keep(lines.length);
    const bytes = Buffer.from(kept.buffer, 0, (lineEnds[count - 1] as number) + 1);
    const isPlain = isAscii(bytes);
    const damage = isPlain || isUtf8(bytes) ? 0 : MARK.unprintable;
    const text = isPlain ? bytes.toString("latin1") : decode(bytes, damage === 0);
    for (let line = 0, start = 0; line < count; line++) {
      const end = isPlain ? (lineEnds[line] as number) : text.indexOf("\n", start);
      this.#sink.line(text, start, end, (lineMarks[line] as number) | damage);
      start = end + 1;
    }
    this.#sink.endBlock?.();
  }

  /** Returns the number of lines. */
  #keep(size: number): number {
    const { next, columns } = this.#keywords;
    columnOf.set(columns);
    const job = Buffer.from(this.#sink.job ?? "");
    let length = 0;
    let count = 0;
    for (let at = 0; at < size; count++) {
      const start = length;
      let state = 0;
      let marks = 0;
      if (job.length > 0 && block[at] === job[0]) at = endOfJobAndStep(at, job);
      at = endOfTimestamp(at, size);
      let byte = block[at++] as number;
      for (; ; byte = block[at++] as number) {
        if (byte < SPACE && byte !== TAB) {
          if (byte === LF || byte === CR) break;
          const end = byte === ESCAPE ? endOfColour(at) : at;
          if (end > at) {
            at = end;
            continue;
          }
          marks |= MARK.unprintable;
        }
        kept[length++] = byte;
        state = next[state + (columnOf[byte] as number)] as number;
        if (state < 0) {
          state = -state;
          marks |= next[state] as number;
        }
      }
      if (byte === CR && at < size && block[at] === LF) at++;
      while (length > start && (kept[length - 1] === SPACE || kept[length - 1] === TAB)) length--;
      lineEnds[count] = length;
      lineMarks[count] = marks;
      kept[length++] = LF;
    }
    return count;
  }
}

/** For valid text, going by way of UTF-16 is several times as fast. */
function decode(bytes: Buffer, isValid: boolean): string {
  return isValid ? transcode(bytes, "utf8", "utf16le").toString("utf16le") : bytes.toString();
}

function endOfJobAndStep(at: number, job: Uint8Array): number {
  let end = at;
  for (; end < at + job.length; end++) if (block[end] !== job[end - at]) return at;
  while ((block[end] as number) >= SPACE) end++;
  return block[end] === TAB ? end + 1 : at;
}

/** Of GitHub's, as in `2026-03-04T05:06:07.1234567Z `, or one with a shorter fraction. */
function endOfTimestamp(at: number, size: number): number {
  if (at + 29 >= size || block[at + 10] !== LETTER_T) return at;
  if (block[at + 4] !== HYPHEN || block[at + 7] !== HYPHEN || block[at + 16] !== COLON) return at;
  const zone = at + (block[at + 19] !== FULL_STOP ? 19 : block[at + 23] === LETTER_Z ? 23 : 27);
  if (block[zone] !== LETTER_Z || block[zone + 1] !== SPACE) return at;
  // GitLab's stream number, as in `00O`, is for the parser to take off with its timestamp.
  const hasStream = block[zone + 2] === ZERO && (block[zone + 4] as number) > COLON;
  return hasStream ? at : zone + 2;
}

/** `at` is just after an escape character. Returns it unchanged unless digits, semicolons and a letter follow. */
function endOfColour(at: number): number {
  if (block[at] !== BRACKET) return at;
  let end = at + 1;
  while ((block[end] as number) >= 0x30 && (block[end] as number) <= 0x3f) end++;
  return (block[end] as number) >= 0x40 && (block[end] as number) <= 0x7e ? end + 1 : at;
}
