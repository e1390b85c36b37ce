import { redact } from "../redact.ts";
import { clip, detach } from "../text.ts";
import { Selection } from "./selection.ts";

/** A long line is first shown this far. Its rest competes for the budget with other lines. */
const OPENING_CHARS = 300;
const REST_HANDICAP = 10;
const REPEAT_HANDICAP = 12;
const MAX_BRIDGED_CHARS = 90;

interface Candidate {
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
  #candidates = new Map<number, Candidate>();

  constructor(budget: number) {
    this.#budget = budget;
    this.#capacity = linesWithin(budget);
  }

  offer(position: number, text: string, score: number): void {
    if (score <= this.floor || score <= (this.#candidates.get(position)?.score ?? this.floor)) return;
    this.#candidates.set(position, { position, text: detach(text), score });
    if (this.#candidates.size < 2 * this.#capacity) return;
    const kept = this.#ranked().slice(0, this.#capacity);
    this.#candidates = new Map(kept.map(({ candidate }) => [candidate.position, candidate]));
    this.floor = kept.at(-1)?.worth ?? this.floor;
  }

  absorb(other: ExcerptPool, handicap: number): void {
    for (const { position, text, score } of other.#candidates.values())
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
      const shown = clip(redact(text), isRest ? this.#budget : Math.min(OPENING_CHARS, this.#budget));
      if (selection.put(position, shown)) for (const side of [-1, 1]) this.#bridge(selection, position, side);
      else if (!isRest) misfits++;
    }
    return selection.toString();
  }

  /** A small gap saves little, and makes one block look like two. */
  #bridge(selection: Selection, from: number, side: number): void {
    const gap: Candidate[] = [];
    let chars = 0;
    for (let position = from + side; !selection.has(position); position += side) {
      const candidate = this.#candidates.get(position);
      chars += candidate?.text.length ?? 0;
      if (!candidate || chars > MAX_BRIDGED_CHARS) return;
      gap.push(candidate);
    }
    for (const { position, text } of gap) selection.put(position, redact(text));
  }

  #claims(): (Candidate & { isRest: boolean })[] {
    return this.#ranked()
      .flatMap(({ candidate, worth }) => {
        const opening = { ...candidate, score: worth, isRest: false };
        const restChars = candidate.text.length - OPENING_CHARS;
        const rest = { ...candidate, score: worth - REST_HANDICAP - restChars / 80, isRest: true };
        return restChars > 0 ? [opening, rest] : [opening];
      })
      .sort((a, b) => b.score - a.score);
  }

  /** Best first. A repeated line tells less each time, but a short one costs too little to break a block for. */
  #ranked(): { candidate: Candidate; worth: number }[] {
    const repeats = new Map<string, number>();
    return [...this.#candidates.values()]
      .sort((a, b) => b.score - a.score || b.position - a.position)
      .map((candidate) => {
        const seen = repeats.get(candidate.text) ?? 0;
        repeats.set(candidate.text, seen + 1);
        const handicap = REPEAT_HANDICAP * Math.min(3, seen * Math.min(1.5, candidate.text.length / 50));
        return { candidate, worth: candidate.score - handicap };
      })
      .sort((a, b) => b.worth - a.worth);
  }
}

/** As many lines as an excerpt can be expected to hold, if they are short. */
export function linesWithin(budget: number): number {
  return Math.min(20_000, Math.max(200, Math.ceil(budget / 15)));
}
