import { maskAfterName } from "../../redact/next-line.ts";
import { type LogLine, shownWith } from "../line.ts";
import { QuietRun } from "../quiet-run.ts";
import { DULLNESS, dullnessOf } from "./dullness.ts";
import { type GreenLog, isGreen } from "./green-log.ts";
import { ExcerptPool, linesWithin } from "./pool.ts";
import { ShapeCounter } from "./shape.ts";

/**
 * How much a line tells, and how much of that the lines before and after it lose with each step away. The first
 * three are for a tool's own reader to give.
 */
const ROLES = {
  summary: { score: 100, before: 100, after: 100 },
  failure: { score: 96, before: 8, after: 1.2 },
  detail: { score: 90, before: 100, after: 12 },
  tally: { score: 88, before: 6, after: 6 },
  headline: { score: 84, before: 5, after: 1.2 },
  error: { score: 76, before: 5, after: 1.5 },
  /** Missing from the green log. */
  novel: { score: 56, before: 15, after: 6 },
  hint: { score: 48, before: 8, after: 4 },
  warning: { score: 40, before: 15, after: 6 },
} as const;
export type Role = keyof typeof ROLES;

/** Context that has sunk to this is worth no more than any other line. */
const BACKGROUND = 34;
const GREEN_HANDICAP = 35;
/** Once a tool's reader has found a failure, what merely looks like one matters less. */
const UNRECOGNISED_HANDICAP = 12;
const BATCH_LINES = 200;
const MAX_NEARNESS = 8;
const MAX_LINES_BEFORE = 16;
/** Not a traced command, a list item or a rule, which have one space or a second sign. */
const CHANGED_LINE = /^[+-](?:[^ +-]| {2}|$)/;

export interface ExcerptSettings {
  budget: number;
  green: GreenLog | undefined;
}

interface Highlight {
  position: number;
  role: Role;
  score: number;
}

/**
 * Follows a job, and scores each step's lines: those that state a failure, the blocks around them and the step's
 * last lines. It holds a window of recent lines, and of older ones only the best.
 */
export class ExcerptCollector {
  readonly #budget: number;
  readonly #green: GreenLog | undefined;
  readonly #window: number;
  /** A run is here once for each of its lines. */
  #lines: (LogLine | QuietRun)[] = [];
  /** The position in the log of `#lines[0]`. */
  #start = 0;
  #highlights: Highlight[] = [];
  #older: ExcerptPool | null = null;
  #shapes = new ShapeCounter();
  readonly #rolesSeen = new Map<Role, number>();

  constructor({ budget, green }: ExcerptSettings) {
    this.#budget = budget;
    this.#green = green;
    this.#window = linesWithin(budget);
  }

  read(line: LogLine): void {
    if (line.text === "") return;
    if (this.#lines.length === this.#window + BATCH_LINES) this.#retireOldest();
    this.#lines.push(line);
    if (this.#green && !isGreen(this.#green, line.text) && dullnessOf(line) === DULLNESS.none)
      this.highlight("novel");
  }

  skip(run: QuietRun): void {
    run.position = this.#start + this.#lines.length;
    for (let left = run.count; left > 0; left--) {
      if (this.#lines.length === this.#window + BATCH_LINES) this.#retireOldest();
      this.#lines.push(run);
    }
  }

  /** Of the last line read. */
  highlight(role: Role): void {
    const line = this.#lineAt(this.#lines.length - 1);
    if (!line) return;
    const position = this.#start + this.#lines.length - 1;
    const last = this.#highlights[this.#highlights.length - 1];
    if (last?.position === position) {
      if (ROLES[role].score <= ROLES[last.role].score) return;
      this.#highlights.pop();
    }
    const isOutranked = this.#older !== null && ROLES[role].score + MAX_NEARNESS <= this.#older.floor;
    if (!isOutranked)
      this.#highlights.push({ position, role, score: ROLES[role].score - this.#repeatPenalty(role, line) });
  }

  lastLines(count: number): LogLine[] {
    const first = Math.max(0, this.#lines.length - count);
    return this.#lines.slice(first).map((_, at) => this.#lineAt(first + at) as LogLine);
  }

  #lineAt(index: number): LogLine | undefined {
    const entry = index < 0 ? undefined : this.#lines[index];
    return entry instanceof QuietRun ? entry.lineAt(this.#start + index) : entry;
  }

  /** Any line of a step that may have failed is worth showing, if there is room. */
  endStep(pool: ExcerptPool, mayHaveFailed: boolean): void {
    if (this.#older) pool.absorb(this.#older, 0);
    const count = this.#lines.length;
    const scores = new Float32Array(count);
    for (const highlight of this.#highlights) {
      // What stopped a step is seldom far from its end.
      const nearness = Math.max(0, MAX_NEARNESS - (this.#start + count - highlight.position) / 25);
      this.#spread(
        { ...highlight, score: highlight.score + (mayHaveFailed ? nearness : 0) },
        scores,
        pool.floor,
      );
    }
    this.#addTail(scores, mayHaveFailed, pool.floor);
    this.#offer(scores, pool);
    // The gap keeps two steps from looking like one block.
    this.#start += count + 1;
    this.#lines = [];
    this.#highlights = [];
    this.#older = null;
    this.#shapes = new ShapeCounter();
    this.#rolesSeen.clear();
  }

  /** The first few failures in full tell more than the first line of a hundred, and a new kind more than a repeat. */
  #repeatPenalty(role: Role, { text }: LogLine): number {
    if (role === "warning") return 0;
    const ofRole = this.#rolesSeen.get(role) ?? 0;
    this.#rolesSeen.set(role, ofRole + 1);
    const ofShape = this.#shapes.add(text);
    const byReader = ROLES[role].score >= ROLES.detail.score;
    const isHarmless = !byReader && this.#green !== undefined && isGreen(this.#green, text);
    const crowding = byReader
      ? Math.min(ofRole, 20)
      : Math.min(ofRole / 2, 6) +
        (role !== "tally" && this.#rolesSeen.has("failure") ? UNRECOGNISED_HANDICAP : 0);
    return crowding + Math.min(5 * Math.log2(1 + ofShape), 40) + (isHarmless ? GREEN_HANDICAP : 0);
  }

  #retireOldest(): void {
    this.#older ??= new ExcerptPool(this.#budget);
    const retired = BATCH_LINES - MAX_LINES_BEFORE;
    const due = this.#highlights.filter(({ position }) => position < this.#start + BATCH_LINES);
    const { floor } = this.#older;
    if (due.some(({ score }) => score > floor)) {
      const scores = new Float32Array(this.#lines.length);
      for (const highlight of due) this.#spread(highlight, scores, floor);
      this.#offer(scores, this.#older);
    }
    this.#highlights = this.#highlights.slice(due.length);
    this.#lines = this.#lines.slice(retired);
    this.#start += retired;
  }

  #spread({ position, role, score }: Highlight, scores: Float32Array, floor: number): void {
    if (score <= floor) return;
    const at = position - this.#start;
    const { source } = this.#lineAt(at) as LogLine;
    const lowest = Math.max(floor, BACKGROUND);
    const { before, after } = ROLES[role];
    scores[at] = Math.max(scores[at] as number, score);
    for (const [direction, loss] of [
      [1, after],
      [-1, before],
    ] as const) {
      let carried = score - 3;
      const reach = direction === 1 ? this.#window / 2 : MAX_LINES_BEFORE;
      for (let away = 1; away <= reach && carried - loss > lowest; away++) {
        const index = at + direction * away;
        const line = this.#lineAt(index);
        // Where a better block has passed, it has also been everywhere beyond.
        if (!line || (scores[index] as number) >= carried + 3) break;
        if (line.source !== source) continue;
        const dullness = this.#dullness(line);
        carried -= dullness >= DULLNESS.routine ? loss + 6 : lossAcross(line, loss);
        scores[index] = Math.max(scores[index] as number, carried - dullness);
      }
    }
  }

  #addTail(scores: Float32Array, mayHaveFailed: boolean, floor: number): void {
    const first = mayHaveFailed ? 0 : Math.max(0, scores.length - 10);
    let charsBack = 0;
    for (let at = scores.length - 1; at >= first; at--) {
      const line = this.#lineAt(at) as LogLine;
      const nearEnd = Math.max(86 - charsBack / 100, 71 - charsBack / 200, 20 - (scores.length - at) / 1000);
      // Of steps that passed, the later are more likely to matter.
      const score = mayHaveFailed ? nearEnd : 30 + Math.log(1 + this.#start + at);
      if (score <= floor) return;
      const dullness = this.#dullness(line);
      scores[at] = Math.max(scores[at] as number, score - dullness, 1);
      charsBack += Math.min(line.shown.length, 200) / (dullness > 0 ? 8 : 1);
    }
  }

  #dullness(line: LogLine): number {
    return this.#green && isGreen(this.#green, line.text) ? GREEN_HANDICAP : dullnessOf(line);
  }

  #offer(scores: Float32Array, pool: ExcerptPool): void {
    for (let at = 0; at < scores.length; at++) {
      const score = scores[at] as number;
      if (score > 0 && score > pool.floor) pool.offer(this.#start + at, this.#shownAt(at), score);
    }
  }

  /** The pool redacts each line alone, and may not have the one that names this line's secret. */
  #shownAt(index: number): string {
    const line = this.#lineAt(index) as LogLine;
    const { text, shown, indent } = line;
    const masked =
      indent === 0 && text[0] !== "+" && text[0] !== "-"
        ? text
        : maskAfterName(this.#lineAt(index - 1)?.text ?? "", text);
    return masked === text ? shown : shownWith(line, masked);
  }
}

/** Indented lines go on with what the line above began, as a traceback's do before its message, and a diff's. */
function lossAcross({ text, indent }: LogLine, loss: number): number {
  if (indent > 0) return Math.min(loss, 2);
  return loss < 2 && CHANGED_LINE.test(text) ? 0.3 : loss + 1;
}
