import { type LogLine, MARK } from "./line.ts";
import type { Reader } from "./readers/reader.ts";

/** Fragments share the bits that are left over in a line's marks. */
const FIRST_FRAGMENT_BIT = Math.log2(MARK.firstFragment);
const FRAGMENT_BITS = 30 - FIRST_FRAGMENT_BIT;
const ASCII = 128;

interface Fragment {
  fragment: string;
  reader: number;
}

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

const ZERO = 48;
const isDigit = (code: number): boolean => code >= ZERO && code < ZERO + 10;

function childOf(node: StartNode, code: number): StartNode | undefined {
  return code < ASCII ? node.next[code] : node.beyond?.get(code);
}

/** Finds the readers that a line wakes, at a cost that does not grow with the number of readers. */
export class WakeIndex {
  readonly readers: Reader[];
  readonly #starts = emptyNode();
  /** By the bit that stands for them. Each reader has one, while there are enough. */
  readonly #fragments: Fragment[][] = Array.from({ length: 32 }, () => []);

  constructor(readers: Reader[], isWatching: boolean) {
    this.readers = readers;
    let searchers = 0;
    for (const [reader, { whenWatching, ...always }] of readers.entries()) {
      const triggers = isWatching && whenWatching ? [always, whenWatching] : [always];
      const starts = triggers.flatMap((trigger) => trigger.starts ?? []);
      const contains = triggers.flatMap((trigger) => trigger.contains ?? []);
      for (const start of starts) this.#nodeOf(start).readers.push(reader);
      const bit = FIRST_FRAGMENT_BIT + (searchers % FRAGMENT_BITS);
      this.#fragments[bit]?.push(...contains.map((fragment) => ({ fragment, reader })));
      if (contains.length > 0) searchers++;
    }
  }

  /** What to search each line for, so that its marks can be given to `wake`. */
  keywords(): [string, number][] {
    return this.#fragments.flatMap((ofBit, bit) =>
      ofBit.map(({ fragment }): [string, number] => [fragment, 1 << bit]),
    );
  }

  /** Whether a reader starts with what lies between two places in a block. */
  wakesAt(block: string, start: number, end: number): boolean {
    let node: StartNode | undefined = this.#starts;
    for (let at = start; at < end; at++) {
      node = childOf(node, block.charCodeAt(at));
      if (node === undefined) return false;
      if (node.readers.length > 0) return true;
    }
    return false;
  }

  wake({ text, indent, marks }: LogLine, awake: number[]): void {
    let node: StartNode | undefined = this.#starts;
    for (let at = indent; at < text.length; at++) {
      node = childOf(node, text.charCodeAt(at));
      if (node === undefined) break;
      const { readers } = node;
      for (let index = 0; index < readers.length; index++) {
        if (!isAwake(awake, readers[index] as number)) awake.push(readers[index] as number);
      }
    }
    for (let bits = marks & -MARK.firstFragment; bits !== 0; bits &= bits - 1) {
      const fragments = this.#fragments[31 - Math.clz32(bits & -bits)] as Fragment[];
      for (let index = 0; index < fragments.length; index++) {
        const entry = fragments[index] as Fragment;
        // A mark ignores case, and may have come from a prefix.
        if (isAwake(awake, entry.reader) || !text.includes(entry.fragment)) continue;
        awake.push(entry.reader);
        // Like lines come in runs, so the next one will find it first.
        fragments[index] = fragments[0] as Fragment;
        fragments[0] = entry;
      }
    }
  }

  #nodeOf(start: string): StartNode {
    let node = this.#starts;
    for (let at = 0; at < start.length; at++) {
      const code = start.charCodeAt(at);
      const child = childOf(node, code) ?? emptyNode();
      // Every digit leads to one node, and from it to itself, so a number stands for any other.
      if (isDigit(code)) for (const { next } of [node, child]) next.fill(child, ZERO, ZERO + 10);
      else if (code < ASCII) node.next[code] = child;
      else node.beyond = new Map(node.beyond).set(code, child);
      node = child;
    }
    return node;
  }
}

/** Several times as fast as `includes`, for so short a list. */
function isAwake(awake: number[], reader: number): boolean {
  for (let index = 0; index < awake.length; index++) if (awake[index] === reader) return true;
  return false;
}
