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

interface Line extends Range {
  number: number;
  indent: number;
  /** Where the more deeply indented lines below this one end. */
  blockEnd: number;
}

/** One side of a file, indexed so that rules can ask about its structure without scanning it again. */
export class Source implements Views {
  readonly raw: string;
  readonly code: string;
  readonly text: string;
  readonly comments: string;
  readonly #lines: Line[];
  readonly #bracketEnds: Map<number, number>;

  constructor(raw: string, syntax: Syntax) {
    this.raw = raw.replaceAll("\r\n", "\n");
    const views = mask(this.raw, syntax);
    this.code = views.code;
    this.text = views.text;
    this.comments = views.comments;
    this.#bracketEnds = pairBrackets(this.code);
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

  /** The end of the line, or of a later line where the brackets opened from `start` on are closed. */
  statementEnd(start: number): number {
    let end = start;
    while (end < this.code.length && !"\n;)]}".includes(this.code.charAt(end))) {
      end = this.bracketEnd(end) ?? end + 1;
    }
    return end;
  }

  /** Matches that start outside strings and comments. They may reach into a string, as `env["CI"]` does. */
  matchCode(pattern: RegExp): RegExpExecArray[] {
    return matchAll(this.text, pattern).filter(({ index }) => this.code[index] === this.text[index]);
  }
}

export function matchAll(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(new RegExp(pattern, pattern.ignoreCase ? "gim" : "gm"))];
}

function pairBrackets(code: string): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  return ends;
}

function indexLines(code: string): Line[] {
  const lines: Line[] = [];
  const openBlocks: Line[] = [];
  for (const text of code.split("\n")) {
    const start = (lines.at(-1)?.end ?? -1) + 1;
    const indent = text.search(/\S/);
    const line = { start, end: start + text.length, number: lines.length + 1, indent, blockEnd: code.length };
    lines.push(line);
    // A closing bracket or quote at the margin ends a long signature or string, not the block.
    if (indent < 0 || `)]"'`.includes(text.charAt(indent))) continue;
    while ((openBlocks.at(-1)?.indent ?? -1) >= indent) (openBlocks.pop() as Line).blockEnd = start;
    openBlocks.push(line);
  }
  return lines;
}
