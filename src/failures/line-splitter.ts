import { isAscii } from "node:buffer";

/** The rest of a longer line is skipped without being decoded. */
const MAX_LINE_BYTES = 1 << 13;
/** A line that is kept holds on to the whole block that it was cut from. */
const BLOCK_BYTES = 1 << 15;
const LF = 10;
const CR = 13;

/** Turns bytes into lines, ended by LF, CRLF or a lone CR, wherever the chunks happen to be cut. */
export class LineSplitter {
  readonly #onLine: (line: string) => void;
  readonly #unfinished = Buffer.alloc(MAX_LINE_BYTES);
  #unfinishedBytes = 0;
  #endedInCarriageReturn = false;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  write(chunk: Uint8Array): void {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) this.#split(bytes.subarray(at, at + BLOCK_BYTES));
  }

  end(): void {
    if (this.#unfinishedBytes > 0) this.#finishLine();
  }

  #split(block: Buffer): void {
    let start = this.#endedInCarriageReturn && block[0] === LF ? 1 : 0;
    this.#endedInCarriageReturn = block[block.length - 1] === CR;
    const firstEnd = earliest(block.indexOf(LF, start), block.indexOf(CR, start));
    if (firstEnd !== -1) {
      this.#hold(block, start, firstEnd);
      this.#finishLine();
      start = Math.max(block.lastIndexOf(LF), block.lastIndexOf(CR)) + 1;
      const lineEnd = block[firstEnd] === CR && block[firstEnd + 1] === LF ? 2 : 1;
      this.#splitWholeLines(block.subarray(firstEnd + lineEnd, start));
    }
    this.#hold(block, start, block.length);
  }

  #splitWholeLines(bytes: Buffer): void {
    const text = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
    let feed = text.indexOf("\n");
    let carriageReturn = text.indexOf("\r");
    for (let start = 0; start < text.length; ) {
      const end = earliest(feed, carriageReturn);
      this.#onLine(text.slice(start, Math.min(end, start + MAX_LINE_BYTES)));
      start = end === carriageReturn && feed === end + 1 ? end + 2 : end + 1;
      if (feed !== -1 && feed < start) feed = text.indexOf("\n", start);
      if (carriageReturn !== -1 && carriageReturn < start) carriageReturn = text.indexOf("\r", start);
    }
  }

  #hold(block: Buffer, start: number, end: number): void {
    this.#unfinishedBytes += block.copy(this.#unfinished, this.#unfinishedBytes, start, end);
  }

  #finishLine(): void {
    const line = this.#unfinished.toString("utf8", 0, this.#unfinishedBytes);
    this.#unfinishedBytes = 0;
    this.#onLine(line);
  }
}

function earliest(one: number, other: number): number {
  return one === -1 || (other !== -1 && other < one) ? other : one;
}
