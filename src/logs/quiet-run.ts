import { indentOf, type LogLine } from "./line.ts";

/** Consecutive lines that were skimmed. They are cut out of their block only if an excerpt comes to need them. */
export class QuietRun {
  /** Of lines that are not blank. */
  count = 0;
  /** Where the first line is in the log. For the excerpt's collector to set. */
  position = 0;
  readonly #block: string;
  readonly #prefix: string;
  readonly #start: number;
  #end = 0;
  #lastStart = 0;
  #lastUnindentedStart = -1;
  #lines: LogLine[] | null = null;

  /** Each line starts with `prefix`, which is empty or a source's name and a space. */
  constructor(block: string, start: number, prefix: string) {
    this.#block = block;
    this.#start = start;
    this.#prefix = prefix;
  }

  /** `start` is after the prefix. */
  add(start: number, end: number, indent: number): void {
    this.count++;
    this.#end = end;
    this.#lastStart = start;
    if (indent === 0) this.#lastUnindentedStart = start;
  }

  lastText(): string {
    return this.#block.slice(this.#lastStart, this.#end);
  }

  lastUnindentedText(): string | null {
    const start = this.#lastUnindentedStart;
    return start < 0 ? null : this.#block.slice(start, this.#block.indexOf("\n", start));
  }

  lineAt(position: number): LogLine {
    this.#lines ??= this.#cut();
    return this.#lines[position - this.position] as LogLine;
  }

  #cut(): LogLine[] {
    const source = this.#prefix.slice(0, -1);
    return this.#block
      .slice(this.#start, this.#end)
      .split("\n")
      .filter((shown) => shown !== "")
      .map((shown) => {
        const text = shown.slice(this.#prefix.length);
        return { text, indent: indentOf(text), marker: null, shown, source, marks: 0 };
      });
  }
}
