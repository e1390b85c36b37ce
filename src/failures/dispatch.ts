import type { Line } from "./line.ts";
import type { OpenReader, Reader, Report } from "./readers/reader.ts";

/** Finds the readers that a line wakes, with one look-up and one search however many readers there are. */
export class WakeIndex {
  readonly #byFirstCharacter = new Map<number, { start: string; reader: Reader }[]>();
  readonly #byFragment: { fragment: string; reader: Reader }[];
  readonly #anyFragment: RegExp;

  constructor(readers: Reader[]) {
    for (const reader of readers) {
      for (const start of reader.starts) {
        const first = start.charCodeAt(0);
        this.#byFirstCharacter.set(first, [...(this.#byFirstCharacter.get(first) ?? []), { start, reader }]);
      }
    }
    this.#byFragment = readers.flatMap((reader) =>
      (reader.contains ?? []).map((fragment) => ({ fragment, reader })),
    );
    const escaped = this.#byFragment.map(({ fragment }) => fragment.replace(/[^\w ]/g, "\\$&"));
    this.#anyFragment = new RegExp(escaped.join("|") || "(?!)");
  }

  wake({ text, indent }: Line, awake: Reader[]): void {
    const candidates = this.#byFirstCharacter.get(text.charCodeAt(indent));
    if (candidates) {
      for (const { start, reader } of candidates) {
        if (text.startsWith(start, indent) && !awake.includes(reader)) awake.push(reader);
      }
    }
    if (!this.#anyFragment.test(text)) return;
    for (const { fragment, reader } of this.#byFragment) {
      if (text.includes(fragment) && !awake.includes(reader)) awake.push(reader);
    }
  }
}

/** Shows each line of one step to the readers that it wakes and to those that asked for it. */
export class Dispatcher {
  readonly #index: WakeIndex;
  readonly #reportFor: (tool: string) => Report;
  readonly #opened = new Map<Reader, OpenReader>();
  #awake: Reader[] = [];

  constructor(index: WakeIndex, reportFor: (tool: string) => Report) {
    this.#index = index;
    this.#reportFor = reportFor;
  }

  read(line: Line): void {
    this.#index.wake(line, this.#awake);
    if (this.#awake.length === 0) return;
    this.#awake = this.#awake.filter((reader) => this.#open(reader).read(line));
  }

  close(): void {
    for (const reader of this.#opened.values()) reader.close?.();
  }

  #open(reader: Reader): OpenReader {
    let opened = this.#opened.get(reader);
    if (!opened) {
      opened = reader.open(this.#reportFor(reader.tool));
      this.#opened.set(reader, opened);
    }
    return opened;
  }
}
