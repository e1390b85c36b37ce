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

export interface LineSink {
  /** The line is `block.slice(start, end)`, and a line feed follows it. */
  line(block: string, start: number, end: number, marks: number): void;
  endBlock?(): void;
}

/**
 * The one pass over a log's bytes, and most of the cost of reading it. It ends lines, drops the usual timestamp
 * and colour codes, and looks for keywords. Whatever is rarer it leaves in, and marks as `unprintable`.
 */
export class LineScanner {
  readonly #keywords: Keywords;
  readonly #sink: LineSink;
  /** The lines of one block as they come out, with where each ends and its marks. */
  readonly #kept = Buffer.alloc(BLOCK_BYTES + 1);
  readonly #ends = new Int32Array(BLOCK_BYTES);
  readonly #marks = new Int32Array(BLOCK_BYTES);

  constructor(keywords: Keywords, sink: LineSink) {
    this.#keywords = keywords;
    this.#sink = sink;
  }

  /** The block ends with a line's end. */
  scan(block: Buffer): void {
    const count = this.#keep(block);
    const kept = this.#kept.subarray(0, (this.#ends[count - 1] as number) + 1);
    const isPlain = isAscii(kept);
    const damage = isPlain || isUtf8(kept) ? 0 : MARK.unprintable;
    const text = isPlain ? kept.toString("latin1") : decode(kept, damage === 0);
    for (let line = 0, start = 0; line < count; line++) {
      const end = isPlain ? (this.#ends[line] as number) : text.indexOf("\n", start);
      this.#sink.line(text, start, end, (this.#marks[line] as number) | damage);
      start = end + 1;
    }
    this.#sink.endBlock?.();
  }

  /** Returns the number of lines. */
  #keep(block: Buffer): number {
    const { next, columns } = this.#keywords;
    const kept = this.#kept;
    let length = 0;
    let count = 0;
    for (let at = 0; at < block.length; count++) {
      const start = length;
      let state = 0;
      let marks = 0;
      at = endOfTimestamp(block, at);
      let byte = block[at++] as number;
      for (; ; byte = block[at++] as number) {
        if (byte < SPACE && byte !== TAB) {
          if (byte === LF || byte === CR) break;
          const end = byte === ESCAPE ? endOfColour(block, at) : at;
          if (end > at) {
            at = end;
            continue;
          }
          marks |= MARK.unprintable;
        }
        kept[length++] = byte;
        state = next[state + (columns[byte] as number)] as number;
        if (state < 0) {
          state = -state;
          marks |= next[state] as number;
        }
      }
      if (byte === CR && at < block.length && block[at] === LF) at++;
      while (length > start && (kept[length - 1] === SPACE || kept[length - 1] === TAB)) length--;
      this.#ends[count] = length;
      this.#marks[count] = marks;
      kept[length++] = LF;
    }
    return count;
  }
}

/** For valid text, going by way of UTF-16 is several times as fast. */
function decode(bytes: Buffer, isValid: boolean): string {
  return isValid ? transcode(bytes, "utf8", "utf16le").toString("utf16le") : bytes.toString();
}

/** Of GitHub's, as in `2026-03-04T05:06:07.1234567Z `, or one with a shorter fraction. */
function endOfTimestamp(block: Buffer, at: number): number {
  if (at + 29 >= block.length || block[at + 10] !== LETTER_T) return at;
  if (block[at + 4] !== HYPHEN || block[at + 7] !== HYPHEN || block[at + 16] !== COLON) return at;
  const zone = at + (block[at + 19] !== FULL_STOP ? 19 : block[at + 23] === LETTER_Z ? 23 : 27);
  if (block[zone] !== LETTER_Z || block[zone + 1] !== SPACE) return at;
  // GitLab's stream number, as in `00O`, is for the parser to take off with its timestamp.
  const hasStream = block[zone + 2] === ZERO && (block[zone + 4] as number) > COLON;
  return hasStream ? at : zone + 2;
}

/** `at` is just after an escape character. Returns it unchanged unless digits, semicolons and a letter follow. */
function endOfColour(block: Buffer, at: number): number {
  if (block[at] !== BRACKET) return at;
  let end = at + 1;
  while ((block[end] as number) >= 0x30 && (block[end] as number) <= 0x3f) end++;
  return (block[end] as number) >= 0x40 && (block[end] as number) <= 0x7e ? end + 1 : at;
}
