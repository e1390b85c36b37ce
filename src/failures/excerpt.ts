import type { Line } from "./line.ts";
import { mentionsLibrary } from "./normalise.ts";
import { redact } from "./redact.ts";
import { clip, detach } from "./text.ts";

/** How much a line tells, and how many lines before and after it are worth keeping with it. */
const ROLES = {
  summary: { score: 100, before: 0, after: 0 },
  failure: { score: 95, before: 2, after: 24 },
  detail: { score: 85, before: 0, after: 0 },
  error: { score: 70, before: 3, after: 10 },
  hint: { score: 40, before: 1, after: 2 },
} as const;
export type Role = keyof typeof ROLES;

const TAIL_LINES = 128;
const MAX_SHOWN_CHARS = 500;

interface Candidate {
  position: number;
  text: string;
  score: number;
}

/** The best lines seen so far, in bounded memory. */
export class ExcerptPool {
  readonly #budget: number;
  readonly #capacity: number;
  #candidates = new Map<number, Candidate>();
  #floor = Number.NEGATIVE_INFINITY;

  constructor(budget: number) {
    this.#budget = budget;
    this.#capacity = Math.min(10_000, Math.max(200, Math.ceil(budget / 10)));
  }

  offer(position: number, text: string, score: number): void {
    if (score < this.#floor || score <= (this.#candidates.get(position)?.score ?? Number.NEGATIVE_INFINITY))
      return;
    this.#candidates.set(position, { position, text: detach(text), score });
    if (this.#candidates.size < 2 * this.#capacity) return;
    const kept = this.#ranked().slice(0, this.#capacity);
    this.#candidates = new Map(kept.map((candidate) => [candidate.position, candidate]));
    this.#floor = kept.at(-1)?.score ?? this.#floor;
  }

  absorb(other: ExcerptPool): void {
    for (const { position, text, score } of other.#candidates.values()) this.offer(position, text, score);
  }

  /** In log order. An empty line stands for lines left out, so nothing in the excerpt is Lateral's own text. */
  render(): string {
    const chosen = new Map<number, string>();
    // The first line chosen pays for two line ends that are never written.
    let room = this.#budget + 2;
    for (const { position, text } of this.#ranked()) {
      const shown = clip(redact(text), Math.min(MAX_SHOWN_CHARS, this.#budget));
      const neighbours = Number(chosen.has(position - 1)) + Number(chosen.has(position + 1));
      const cost = shown.length + 2 - neighbours;
      if (cost > room) continue;
      room -= cost;
      chosen.set(position, shown);
    }
    return [...chosen]
      .sort(([a], [b]) => a - b)
      .map(([position, shown], index) => (index === 0 || chosen.has(position - 1) ? shown : `\n${shown}`))
      .join("\n");
  }

  /** Best first. A repeated line tells less each time. */
  #ranked(): Candidate[] {
    const repeats = new Map<string, number>();
    return [...this.#candidates.values()]
      .sort((a, b) => b.score - a.score || b.position - a.position)
      .map((candidate) => {
        const seen = repeats.get(candidate.text) ?? 0;
        repeats.set(candidate.text, seen + 1);
        return { candidate, worth: candidate.score - 8 * seen };
      })
      .sort((a, b) => b.worth - a.worth)
      .map(({ candidate }) => candidate);
  }
}

/** Follows one step, and offers the pool its telling lines, their surroundings and its last lines. */
export class ExcerptCollector {
  readonly pool: ExcerptPool;
  readonly #recent: Line[] = [];
  readonly #highlights = new Map<Role, number>();
  readonly #start: number;
  #seen = 0;
  #trail = { score: 0, lines: 0 };

  /** `start` is above every position of an earlier step. */
  constructor(budget: number, start: number) {
    this.pool = new ExcerptPool(budget);
    this.#start = start;
  }

  read(line: Line): void {
    if (line.text === "") return;
    this.#recent[this.#seen++ % TAIL_LINES] = line;
    if (this.#trail.lines === 0) return;
    this.#trail.lines--;
    this.#trail.score -= 2;
    this.#offer(0, this.#trail.score);
  }

  highlight(role: Role): void {
    const { score: full, before, after } = ROLES[role];
    const earlier = this.#highlights.get(role) ?? 0;
    this.#highlights.set(role, earlier + 1);
    // The first few failures in full tell more than the first line of a hundred.
    const score = role === "failure" || role === "detail" ? full - Math.min(earlier, 30) : full;
    this.#offer(0, score);
    for (let back = 1; back <= before; back++) this.#offer(back, score - 10 - 4 * back);
    if (after > 0 && (this.#trail.lines === 0 || score >= this.#trail.score))
      this.#trail = { score, lines: after };
  }

  close(): void {
    for (let back = 0; back < TAIL_LINES; back++) this.#offer(back, Math.max(80 - 3 * back, 56 - back / 3));
  }

  #offer(back: number, score: number): void {
    const index = this.#seen - 1 - back;
    const line = index < 0 ? undefined : this.#recent[index % TAIL_LINES];
    if (!line) return;
    const isLibraryFrame = line.indent > 0 && mentionsLibrary(line.text);
    const text = line.marker === "error" ? `##[error]${line.text}` : line.text;
    this.pool.offer(this.#start + index, text, isLibraryFrame ? score - 45 : score);
  }
}
