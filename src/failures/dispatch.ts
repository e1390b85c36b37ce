import { type LogLine, MARK } from "./line.ts";
import type { OpenReader, Reader, Report } from "./readers/reader.ts";

/** Fragments share the bits that are left over in a line's marks. */
const FRAGMENT_BITS = 23;
const ASCII = 128;

interface StartNode {
  /** Readers by their place in the list. */
  readers: number[];
  /** By character. Those beyond ASCII have a map of their own. */
  next: (StartNode | undefined)[];
  beyond?: Map<number, StartNode>;
}

function emptyNode(): StartNode {
  return { readers: [], next: new Array(ASCII).fill(undefined), beyond: undefined };
}

function childOf(node: StartNode, code: number): StartNode | undefined {
  return code < ASCII ? node.next[code] : node.beyond?.get(code);
}

/** Finds the readers that a line wakes, at a cost that does not grow with the number of readers. */
export class WakeIndex {
  readonly readers: Reader[];
  readonly #starts = emptyNode();
  readonly #fragments: { fragment: string; mark: number; reader: number }[];

  constructor(readers: Reader[]) {
    this.readers = readers;
    for (const [reader, { starts }] of readers.entries()) {
      for (const start of starts) this.#nodeOf(start).readers.push(reader);
    }
    const all = readers.flatMap(({ contains = [] }, reader) =>
      contains.map((fragment) => ({ fragment, reader })),
    );
    const distinct = [...new Set(all.map(({ fragment }) => fragment))];
    this.#fragments = all.map((entry) => ({
      ...entry,
      mark: MARK.firstFragment << (distinct.indexOf(entry.fragment) % FRAGMENT_BITS),
    }));
  }

  /** What to search each line for, so that its marks can be given to `wake`. */
  keywords(): [string, number][] {
    return this.#fragments.map(({ fragment, mark }) => [fragment, mark]);
  }

  wake({ text, indent, marks }: LogLine, awake: number[]): void {
    let node: StartNode | undefined = this.#starts;
    for (let at = indent; at < text.length; at++) {
      node = childOf(node, text.charCodeAt(at));
      if (node === undefined) break;
      const { readers } = node;
      for (let index = 0; index < readers.length; index++) add(awake, readers[index] as number);
    }
    if (marks < MARK.firstFragment) return;
    for (const { fragment, mark, reader } of this.#fragments) {
      if (marks & mark && text.includes(fragment)) add(awake, reader);
    }
  }

  #nodeOf(start: string): StartNode {
    let node = this.#starts;
    for (let at = 0; at < start.length; at++) {
      const code = start.charCodeAt(at);
      const child = childOf(node, code) ?? emptyNode();
      if (code < ASCII) node.next[code] = child;
      else node.beyond = new Map(node.beyond).set(code, child);
      node = child;
    }
    return node;
  }
}

function add(awake: number[], reader: number): void {
  for (let index = 0; index < awake.length; index++) if (awake[index] === reader) return;
  awake.push(reader);
}

/** Shows each line of one source, in one step, to the readers that it wakes and to those that asked for it. */
export class Dispatcher {
  readonly #index: WakeIndex;
  readonly #reportFor: (tool: string) => Report;
  readonly #opened: (OpenReader | undefined)[];
  readonly #awake: number[] = [];

  constructor(index: WakeIndex, reportFor: (tool: string) => Report) {
    this.#index = index;
    this.#reportFor = reportFor;
    this.#opened = index.readers.map(() => undefined);
  }

  read(line: LogLine): void {
    const awake = this.#awake;
    this.#index.wake(line, awake);
    let stillAwake = 0;
    for (let index = 0; index < awake.length; index++) {
      const reader = awake[index] as number;
      if ((this.#opened[reader] ?? this.#open(reader)).read(line)) awake[stillAwake++] = reader;
    }
    while (awake.length > stillAwake) awake.pop();
  }

  close(): void {
    for (const reader of this.#opened) reader?.close?.();
  }

  #open(place: number): OpenReader {
    const reader = this.#index.readers[place] as Reader;
    const opened = reader.open(this.#reportFor(reader.tool));
    this.#opened[place] = opened;
    return opened;
  }
}
