import { StringDecoder } from "node:string_decoder";

/** Longer lines are cut, which bounds both memory and the cost of every pattern applied later. */
const MAX_LINE_CHARS = 2000;
const DECODE_BYTES = 1 << 16;

/** Turns bytes into lines, ended by LF, CRLF or a lone CR, wherever the chunks happen to be cut. */
export class LineSplitter {
  readonly #decoder = new StringDecoder("utf8");
  readonly #onLine: (line: string) => void;
  #unfinished = "";
  #endedInCarriageReturn = false;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  write(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; at += DECODE_BYTES) {
      this.#split(this.#decoder.write(chunk.subarray(at, at + DECODE_BYTES)));
    }
  }

  end(): void {
    this.#split(this.#decoder.end());
    if (this.#unfinished !== "") this.#onLine(this.#unfinished);
  }

  #split(decoded: string): void {
    if (decoded === "") return;
    let start = this.#endedInCarriageReturn && decoded.startsWith("\n") ? 1 : 0;
    this.#endedInCarriageReturn = decoded.endsWith("\r");
    const text = decoded.includes("\r") ? decoded.replace(/\r\n?/g, "\n") : decoded;
    for (let end = text.indexOf("\n", start); end !== -1; end = text.indexOf("\n", start)) {
      this.#onLine(this.#continued(text, start, end));
      this.#unfinished = "";
      start = end + 1;
    }
    this.#unfinished = this.#continued(text, start, text.length);
  }

  #continued(text: string, start: number, end: number): string {
    return (
      this.#unfinished + text.slice(start, Math.min(end, start + MAX_LINE_CHARS - this.#unfinished.length))
    );
  }
}
