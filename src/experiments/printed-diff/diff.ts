import { detach } from "../../logs/text.ts";

const MAX_DIFFS = 300;
/** Counted for each row beside its text, so that empty rows are bounded too. */
const ROW_CHARS = 20;
const MAX_CHARS = 4_000_000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
const COLOUR = /\x1b\[[\d;]*[mK]|\x1b\(B|\x0f/g;

export interface Row {
  mark: " " | "-" | "+";
  text: string;
}

export interface Hunk {
  /** The index in the old file of the first row that is not an added one. */
  start: number;
  rows: Row[];
}

/** What one tool printed about one file. */
export interface PrintedDiff {
  format: "unified" | "spotless" | "rustfmt" | "biome";
  path: string;
  hunks: Hunk[];
  /** False until its end has been seen, and for good once any part of it is lost. */
  whole: boolean;
  lacksFinalNewline?: boolean;
  /** git's paths start at the root, and it names the result's blob. */
  git?: { blob: string; action: "create" | "delete" | "change"; executable: boolean };
}

export interface PrintedLine {
  /** With its trailing white space, if the log kept that. */
  text: string;
  /** As it is in the log, but for colour. */
  raw: string;
  /** Only the end of a colour code, which a carriage return has parted from its row. */
  isStray: boolean;
}

export function printedLine(trimmed: string, coloured: string): PrintedLine {
  const raw = coloured.replace(COLOUR, "");
  if (trimmed === "") return { text: "", raw, isStray: raw !== coloured && /^(?:\S+Z )?$/.test(raw) };
  return { text: trimmed + raw.slice(raw.trimEnd().length), raw, isStray: false };
}

/** Follows one format through the lines of one task. */
export type DiffReader = (line: PrintedLine) => void;

/** Holds a bounded number of diffs, of bounded size. */
export class Collection {
  readonly diffs: PrintedDiff[] = [];
  readonly #damaged = new WeakSet<PrintedDiff>();
  readonly #isWanted: (diff: PrintedDiff) => boolean;
  readonly #sizes = new Map<PrintedDiff, number>();
  #chars = 0;

  constructor(isWanted: (diff: PrintedDiff) => boolean) {
    this.#isWanted = isWanted;
  }

  open(format: PrintedDiff["format"], path: string, git?: PrintedDiff["git"]): PrintedDiff {
    const diff: PrintedDiff = { format, path: detach(path), hunks: [], whole: false, ...(git && { git }) };
    if (this.diffs.length < MAX_DIFFS && this.#isWanted(diff)) this.diffs.push(diff);
    else this.damage(diff);
    return diff;
  }

  addHunk(diff: PrintedDiff, start: number): void {
    diff.whole = false;
    if (this.#takesRoom(diff, ROW_CHARS)) diff.hunks.push({ start, rows: [] });
  }

  /** `body` is the end of the line: a mark and the file's text. */
  addRow(diff: PrintedDiff, body: string, { raw }: PrintedLine): void {
    const mark = body[0] === "+" || body[0] === "-" ? body[0] : " ";
    // Reading a line drops control characters and cuts it short. Only added text has no other source.
    if (mark === "+" && !raw.endsWith(body)) this.damage(diff);
    if (this.#takesRoom(diff, ROW_CHARS + body.length))
      diff.hunks.at(-1)?.rows.push({ mark, text: detach(body.slice(1)) });
  }

  complete(diff: PrintedDiff): void {
    diff.whole = !this.#damaged.has(diff);
  }

  damage(diff: PrintedDiff): void {
    this.#damaged.add(diff);
    this.#chars -= this.#sizes.get(diff) ?? 0;
    this.#sizes.delete(diff);
    diff.whole = false;
    diff.hunks = [];
  }

  #takesRoom(diff: PrintedDiff, chars: number): boolean {
    if (this.#chars + chars > MAX_CHARS) this.damage(diff);
    if (this.#damaged.has(diff)) return false;
    this.#chars += chars;
    this.#sizes.set(diff, (this.#sizes.get(diff) ?? 0) + chars);
    return true;
  }
}

/** How tools and log viewers say that they left something out. */
export function announcesCut(text: string): boolean {
  return /^[\s.…([<*-]{0,20}(?:\d+ (?:more|lines)\b|(?:\w+ ){0,4}truncated\b)|^\s*(?:\.\.\.|…)$/i.test(text);
}
