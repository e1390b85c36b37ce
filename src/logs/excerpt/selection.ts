/** The lines chosen for an excerpt, by their position in the log, within a budget of characters. */
export class Selection {
  readonly #lines = new Map<number, string>();
  #room: number;

  constructor(budget: number) {
    // The first line chosen pays for two line ends that are never written.
    this.#room = budget + 2;
  }

  has(position: number): boolean {
    return this.#lines.has(position);
  }

  neighboursOf(position: number): number {
    return Number(this.has(position - 1)) + Number(this.has(position + 1));
  }

  /** Adds a line, or replaces it with more of itself. False when there is no room. */
  put(position: number, text: string): boolean {
    const before = this.#lines.get(position);
    const cost = text.length + (before === undefined ? 2 - this.neighboursOf(position) : -before.length);
    if (cost > this.#room) return false;
    this.#room -= cost;
    this.#lines.set(position, text);
    return true;
  }

  toString(): string {
    return [...this.#lines]
      .sort(([a], [b]) => a - b)
      .map(([position, text], index) => (index === 0 || this.has(position - 1) ? text : `\n${text}`))
      .join("\n");
  }
}
