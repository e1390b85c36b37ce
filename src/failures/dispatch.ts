import { type LogLine, MARK } from "./line.ts";
import type { OpenReader, Reader, Report } from "./readers/reader.ts";

/** Fragments share the bits that are left over in a line's marks. */
const FRAGMENT_BITS = 25;

interface StartNode {
  readers: Reader[];
  next: Map<number, StartNode>;
}

/** Finds the readers that a line wakes, at a cost that does not grow with the number of readers. */
export class WakeIndex {
  readonly #starts: StartNode = { readers: [], next: new Map() };
  readonly #fragments: { fragment: string; mark: number; reader: Reader }[];

  constructor(readers: Reader[]) {
    for (const reader of readers) {
      for (const start of reader.starts) this.#nodeOf(start).readers.push(reader);
    }
    this.#fragments = readers
      .flatMap((reader) => (reader.contains ?? []).map((fragment) => ({ fragment, reader })))
      .map((entry, index) => ({ ...entry, mark: MARK.firstFragment << (index % FRAGMENT_BITS) }));
  }

  /** What to search each line for, so that its marks can be given to `wake`. */
  keywords(): [string, number][] {
    return this.#fragments.map(({ fragment, mark }) => [fragment, mark]);
  }

  wake({ text, indent, marks }: LogLine, awake: Reader[]): void {
    let node: StartNode | undefined = this.#starts;
    for (let at = indent; at < text.length; at++) {
      node = node.next.get(text.charCodeAt(at));
      if (!node) break;
      for (const reader of node.readers) if (!awake.includes(reader)) awake.push(reader);
    }
    if (marks < MARK.firstFragment) return;
    for (const { fragment, mark, reader } of this.#fragments) {
      if (marks & mark && !awake.includes(reader) && text.includes(fragment)) awake.push(reader);
    }
  }

  #nodeOf(start: string): StartNode {
    let node = this.#starts;
    for (let at = 0; at < start.length; at++) {
      const next = node.next.get(start.charCodeAt(at)) ?? { readers: [], next: new Map() };
      node.next.set(start.charCodeAt(at), next);
      node = next;
    }
    return node;
  }
}

/** Shows each line of one source, in one step, to the readers that it wakes and to those that asked for it. */
export class Dispatcher {
  readonly #index: WakeIndex;
  readonly #reportFor: (tool: string) => Report;
  readonly #opened = new Map<Reader, OpenReader>();
  readonly #awake: Reader[] = [];

  constructor(index: WakeIndex, reportFor: (tool: string) => Report) {
    this.#index = index;
    this.#reportFor = reportFor;
  }

  read(line: LogLine): void {
    const awake = this.#awake;
    this.#index.wake(line, awake);
    let stillAwake = 0;
    for (const reader of awake) if (this.#open(reader).read(line)) awake[stillAwake++] = reader;
    while (awake.length > stillAwake) awake.pop();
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
