import type { Syntax } from "./file-kinds.ts";
import { mask, type Views } from "./mask.ts";

export interface Range {
  start: number;
  end: number;
}

export function contains(range: Range, offset: number): boolean {
  return range.start <= offset && offset < range.end;
}

/** The last of `sorted` that starts at or before `offset`. */
export function lastStartingBy<T extends Range>(sorted: T[], offset: number): T | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as T).start <= offset) low = middle + 1;
    else high = middle;
  }
  return sorted[low - 1];
}

/** The one of `sorted` that holds `offset`. Where they nest, only the last to start is tried. */
export function rangeAround<T extends Range>(sorted: T[], offset: number): T | undefined {
  const range = lastStartingBy(sorted, offset);
  return range && contains(range, offset) ? range : undefined;
}

export interface Line extends Range {
  number: number;
  indent: number;
  /** Where the more deeply indented lines below this one end. */
  blockEnd: number;
  /** The nearest line above that is indented less. */
  parent: Line | undefined;
}

const MAX_SLICE = 4000;

/** One side of a file, indexed so that rules can ask about its structure without scanning it again. */
export class Source implements Views {
  readonly syntax: Syntax;
  readonly raw: string;
  readonly code: string;
  readonly text: string;
  readonly comments: string;
  readonly #lines: Line[];
  readonly #bracketEnds: Map<number, number>;
  readonly #openers: Int32Array;
  readonly #matches = new WeakMap<RegExp, RegExpExecArray[]>();

  constructor(raw: string, syntax: Syntax) {
    this.syntax = syntax;
    this.raw = raw.replaceAll("\r\n", "\n");
    const views = mask(this.raw, syntax);
    this.code = views.code;
    this.text = views.text;
    this.comments = views.comments;
    [this.#bracketEnds, this.#openers] = pairBrackets(this.code);
    this.#lines = indexLines(this.code);
  }

  lineAt(offset: number): Line {
    return lastStartingBy(this.#lines, offset) as Line;
  }

  /** The text of the line before `offset`. Capped, so that many matches on one long line stay cheap. */
  leadUpTo(offset: number): string {
    return this.text.slice(Math.max(this.lineAt(offset).start, offset - 300), offset);
  }

  /** The text of the line around `offset`, capped likewise. */
  lineAround(offset: number): string {
    return this.leadUpTo(offset) + this.text.slice(offset, Math.min(this.lineAt(offset).end, offset + 300));
  }

  /** The offset just past the bracket that closes the one at `open`; undefined if none opens there. */
  bracketEnd(open: number): number | undefined {
    return this.#bracketEnds.get(open);
  }

  /** The innermost bracket that is open at `offset`. For a closing bracket, that is its partner. */
  openerAround(offset: number): number | undefined {
    const opener = this.#openers[offset] ?? -1;
    return opener < 0 ? undefined : opener;
  }

  /** The parts of a range between the separators that lie outside brackets and strings, trimmed. */
  split({ start, end }: Range, separator: RegExp): Range[] {
    const sticky = new RegExp(separator, "y");
    const parts: Range[] = [];
    let from = start;
    for (let at = start; at < end; ) {
      sticky.lastIndex = at;
      if (sticky.test(this.code)) {
        parts.push({ start: from, end: at });
        from = at = sticky.lastIndex;
      } else at = this.bracketEnd(at) ?? at + 1;
    }
    return [...parts, { start: from, end }].map((part) => this.trim(part)).filter((p) => p.start < p.end);
  }

  /** The arguments or elements inside the bracket at `open`. */
  itemsIn(open: number): Range[] {
    return this.split({ start: open + 1, end: (this.bracketEnd(open) ?? open) - 1 }, /,/);
  }

  trim({ start, end }: Range): Range {
    while (start < end && /\s/.test(this.text.charAt(start))) start++;
    while (start < end && /\s/.test(this.text.charAt(end - 1))) end--;
    return { start, end };
  }

  /** The text of a range. Capped, so that deeply nested ranges stay cheap. */
  textOf({ start, end }: Range): string {
    return this.text.slice(start, Math.min(end, start + MAX_SLICE));
  }

  codeOf({ start, end }: Range): string {
    return this.code.slice(start, Math.min(end, start + MAX_SLICE));
  }

  /** The end of the line, or of a later line where the brackets opened from `start` on are closed. */
  statementEnd(start: number): number {
    const limit = Math.min(this.code.length, start + MAX_SLICE);
    let end = start;
    while (end < limit && !"\n;)]}".includes(this.code.charAt(end))) {
      end = this.bracketEnd(end) ?? end + 1;
    }
    return end;
  }

  /** Matches that start outside strings and comments. They may reach into a string, as `env["CI"]` does. */
  matchCode(pattern: RegExp): readonly RegExpExecArray[] {
    const matches =
      this.#matches.get(pattern) ??
      matchAll(this.text, pattern).filter(({ index }) => this.code[index] === this.text[index]);
    this.#matches.set(pattern, matches);
    return matches;
  }
}

export function matchAll(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(new RegExp(pattern, pattern.ignoreCase ? "gim" : "gm"))];
}

function pairBrackets(code: string): [ends: Map<number, number>, openers: Int32Array] {
  const ends = new Map<number, number>();
  const openers = new Int32Array(code.length).fill(-1);
  const open: number[] = [];
  let filled = 0;
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    openers.fill(open.at(-1) ?? -1, filled, index + 1);
    filled = index + 1;
    if ("([{".includes(bracket)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  return [ends, openers];
}

function indexLines(code: string): Line[] {
  const lines: Line[] = [];
  const openBlocks: Line[] = [];
  for (const text of code.split("\n")) {
    const start = (lines.at(-1)?.end ?? -1) + 1;
    const indent = text.search(/\S/);
    const [end, number] = [start + text.length, lines.length + 1];
    const line: Line = { start, end, number, indent, blockEnd: code.length, parent: openBlocks.at(-1) };
    lines.push(line);
    // A closing bracket or quote at the margin ends a long signature or string, not the block.
    if (indent < 0 || `)]"'`.includes(text.charAt(indent))) continue;
    while ((openBlocks.at(-1)?.indent ?? -1) >= indent) (openBlocks.pop() as Line).blockEnd = start;
    line.parent = openBlocks.at(-1);
    openBlocks.push(line);
  }
  return lines;
}
