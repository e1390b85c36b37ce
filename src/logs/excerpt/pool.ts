import { redact } from "../../redact/redact.ts";
import { detach, truncate } from "../text.ts";
import { Selection } from "./selection.ts";

/** A long line is first shown this far. Its rest competes for the budget with other lines. */
const OPENING_CHARS = 300;
const REST_HANDICAP = 10;
const REPEAT_HANDICAP = 12;
const MAX_BRIDGED_CHARS = 90;

interface ScoredLine {
  position: number;
  text: string;
  score: number;
}

/** The best lines seen so far, in bounded memory. */
export class ExcerptPool {
  /** A line that scores no more than this will not be kept. */
  floor: number = Number.NEGATIVE_INFINITY;
  readonly #budget: number;
  readonly #capacity: number;
  #lines = new Map<number, ScoredLine>();

  constructor(budget: number) {
    this.#budget = budget;
    this.#capacity = linesWithin(budget);
  }

  offer(position: number, text: string, score: number): void {
    if (score <= this.floor || score <= (this.#lines.get(position)?.score ?? this.floor)) return;
    this.#lines.set(position, { position, text: detach(text), score });
    if (this.#lines.size < 2 * this.#capacity) return;
    const kept = this.#ranked().slice(0, this.#capacity);
    this.#lines = new Map(kept.map(({ line }) => [line.position, line]));
    this.floor = kept.at(-1)?.worth ?? this.floor;
  }

  absorb(other: ExcerptPool, handicap: number): void {
    for (const { position, text, score } of other.#lines.values())
      this.offer(position, text, score - handicap);
  }

  /** In log order. An empty line stands for lines left out, so nothing in the excerpt is Lateral's own text. */
  render(): string {
    const selection = new Selection(this.#budget);
    let misfits = 0;
    for (const { position, text, isRest } of this.#claims()) {
      if (isRest !== selection.has(position)) continue;
      // Once the budget is all but spent, what still fits is a stray brace; only a block may grow.
      if (misfits > 2 && selection.neighboursOf(position) === 0) continue;
      const shown = truncate(redact(text), isRest ? this.#budget : Math.min(OPENING_CHARS, this.#budget));
      if (selection.put(position, shown)) for (const side of [-1, 1]) this.#bridge(selection, position, side);
      else if (!isRest) misfits++;
    }
    return selection.toString();
  }

  /** A small gap saves little, and makes one block look like two. */
  #bridge(selection: Selection, from: number, side: number): void {
    const gap: ScoredLine[] = [];
    let chars = 0;
    for (let position = from + side; !selection.has(position); position += side) {
      const line = this.#lines.get(position);
      chars += line?.text.length ?? 0;
      if (!line || chars > MAX_BRIDGED_CHARS) return;
      gap.push(line);
    }
    for (const { position, text } of gap) selection.put(position, redact(text));
  }

  #claims(): (ScoredLine & { isRest: boolean })[] {
    return this.#ranked()
      .flatMap(({ line, worth }) => {
        const opening = { ...line, score: worth, isRest: false };
        const restChars = line.text.length - OPENING_CHARS;
        const rest = { ...line, score: worth - REST_HANDICAP - restChars / 80, isRest: true };
        return restChars > 0 ? [opening, rest] : [opening];
      })
      .sort((a, b) => b.score - a.score);
  }

  /** Best first. A repeated line tells less each time, but a short one costs too little to break a block for. */
  #ranked(): { line: ScoredLine; worth: number }[] {
    const repeats = new Map<string, number>();
    return [...this.#lines.values()]
      .sort((a, b) => b.score - a.score || b.position - a.position)
      .map((line) => {
        const seen = repeats.get(line.text) ?? 0;
        repeats.set(line.text, seen + 1);
        const handicap = REPEAT_HANDICAP * Math.min(3, seen * Math.min(1.5, line.text.length / 50));
        return { line, worth: line.score - handicap };
      })
      .sort((a, b) => b.worth - a.worth);
  }
}

/** As many lines as an excerpt can be expected to hold, if they are short. */
export function linesWithin(budget: number): number {
  return Math.min(20_000, Math.max(200, Math.ceil(budget / 15)));
}
