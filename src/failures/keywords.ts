/**
 * Looks for any number of keywords in one pass over a text, ignoring the case of ASCII letters (Aho-Corasick).
 * A pattern for each would cost more than everything else that is done to an ordinary line.
 */
export class Keywords {
  /** Character code to column of the table. Column 0 is for characters that are in no keyword. */
  readonly #columns = new Uint8Array(1 << 16);
  /** A row for each state: the next state's offset for each column, then the marks found on reaching it. */
  readonly #table: Int32Array;
  readonly #width: number;

  /** Each keyword comes with the bits to set when it is found. */
  constructor(keywords: [keyword: string, mark: number][]) {
    let width = 1;
    for (const [keyword] of keywords) {
      for (const character of keyword.split("")) {
        if (this.#columns[character.charCodeAt(0)] !== 0) continue;
        const cases = /[a-z]/i.test(character)
          ? [character.toLowerCase(), character.toUpperCase()]
          : [character];
        for (const form of cases) this.#columns[form.charCodeAt(0)] = width;
        width++;
      }
    }
    this.#width = width;
    this.#table = new Int32Array(keywords.reduce((states, [{ length }]) => states + length, 1) * (width + 1));
    this.#addTrie(keywords);
    this.#addFallbacks();
  }

  marksIn(text: string): number {
    const table = this.#table;
    const columns = this.#columns;
    const width = this.#width;
    let marks = 0;
    for (let at = 0, state = 0; at < text.length; at++) {
      state = table[state + (columns[text.charCodeAt(at)] as number)] as number;
      marks |= table[state + width] as number;
    }
    return marks;
  }

  #addTrie(keywords: [string, number][]): void {
    let lastState = 0;
    for (const [keyword, mark] of keywords) {
      let state = 0;
      for (let at = 0; at < keyword.length; at++) {
        const edge = state + (this.#columns[keyword.charCodeAt(at)] as number);
        if (this.#at(edge) === 0) {
          lastState += this.#width + 1;
          this.#table[edge] = lastState;
        }
        state = this.#at(edge);
      }
      this.#table[state + this.#width] = this.#at(state + this.#width) | mark;
    }
  }

  /** Where no keyword goes on, a state behaves as the state of its longest suffix does. */
  #addFallbacks(): void {
    const queue = [{ state: 0, suffix: 0 }];
    for (const { state, suffix } of queue) {
      this.#table[state + this.#width] = this.#at(state + this.#width) | this.#at(suffix + this.#width);
      for (let column = 1; column < this.#width; column++) {
        const next = this.#at(state + column);
        const fallback = state === 0 ? 0 : this.#at(suffix + column);
        if (next === 0) this.#table[state + column] = fallback;
        else queue.push({ state: next, suffix: fallback });
      }
    }
  }

  #at(offset: number): number {
    return this.#table[offset] as number;
  }
}
