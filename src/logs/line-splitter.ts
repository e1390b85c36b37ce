/** The rest of a longer line is skipped without being looked at. No line within one block is longer. */
const MAX_LINE_BYTES = 1 << 15;
/** A line that is kept holds on to the text of the whole block that it was cut from. */
export const BLOCK_BYTES: number = 1 << 15;
export const LF = 10;
export const CR = 13;

/** Turns chunks, wherever they happen to be cut, into blocks of whole lines, each ended by LF, CRLF or a lone CR. */
export class LineSplitter {
  readonly #onBlock: (lines: Buffer) => void;
  readonly #unfinished = Buffer.alloc(MAX_LINE_BYTES + 1);
  #unfinishedBytes = 0;
  #endedInCarriageReturn = false;

  constructor(onBlock: (lines: Buffer) => void) {
    this.#onBlock = onBlock;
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
    const ends = [block.indexOf(LF, start), block.indexOf(CR, start)].filter((end) => end !== -1);
    if (ends.length > 0) {
      const firstEnd = Math.min(...ends);
      this.#hold(block, start, firstEnd);
      this.#finishLine();
      start = block.length;
      while (block[start - 1] !== LF && block[start - 1] !== CR) start--;
      const second = firstEnd + (block[firstEnd] === CR && block[firstEnd + 1] === LF ? 2 : 1);
      if (second < start) this.#onBlock(block.subarray(second, start));
    }
    this.#hold(block, start, block.length);
  }

  #hold(block: Buffer, start: number, end: number): void {
    const room = MAX_LINE_BYTES - this.#unfinishedBytes;
    this.#unfinishedBytes += block.copy(
      this.#unfinished,
      this.#unfinishedBytes,
      start,
      Math.min(end, start + room),
    );
  }

  #finishLine(): void {
    this.#unfinished[this.#unfinishedBytes] = LF;
    const line = this.#unfinished.subarray(0, this.#unfinishedBytes + 1);
    this.#unfinishedBytes = 0;
    this.#onBlock(line);
  }
}
