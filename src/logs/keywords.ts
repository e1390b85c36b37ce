/**
 * An automaton that looks for any number of keywords in one pass over UTF-8, ignoring the case of ASCII letters
 * (Aho-Corasick). A pattern for each would cost more than everything else that is done to an ordinary line.
 */
export class Keywords {
  /** The state after a byte is `next[state + columns[byte]]`, starting from 0. It is negated if it has marks. */
  readonly next: Int32Array;
  /** Column 1 is for the bytes that are in no keyword. In column 0 a state has the marks of what it has found. */
  readonly columns: Uint8Array = new Uint8Array(256).fill(1);
  #width = 2;

  /** Each keyword comes with the bits to set when it is found. */
  constructor(keywords: [keyword: string, mark: number][]) {
    const encoded = keywords.map(([keyword, mark]) => ({ bytes: Buffer.from(keyword), mark }));
    for (const { bytes } of encoded) for (const byte of bytes) this.#addColumn(byte);
    this.next = new Int32Array(encoded.reduce((states, { bytes }) => states + bytes.length, 1) * this.#width);
    this.#addTrie(encoded);
    this.#addFallbacks();
  }

  marksIn(text: string): number {
    let state = 0;
    let marks = 0;
    const { next, columns } = this;
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at++) {
      state = next[state + (columns[bytes[at] as number] as number)] as number;
      if (state >= 0) continue;
      state = -state;
      marks |= next[state] as number;
    }
    return marks;
  }

  #addColumn(byte: number): void {
    if (this.columns[byte] !== 1) return;
    this.columns[byte] = this.#width;
    if (/[a-z]/i.test(String.fromCharCode(byte))) this.columns[byte ^ 32] = this.#width;
    this.#width++;
  }

  #addTrie(keywords: { bytes: Buffer; mark: number }[]): void {
    let lastState = 0;
    for (const { bytes, mark } of keywords) {
      let state = 0;
      for (const byte of bytes) {
        const edge = state + (this.columns[byte] as number);
        if (this.#at(edge) === 0) {
          lastState += this.#width;
          this.next[edge] = lastState;
        }
        state = this.#at(edge);
      }
      this.next[state] = this.#at(state) | mark;
    }
  }

  /** Where no keyword goes on, a state behaves as the state of its longest suffix does. */
  #addFallbacks(): void {
    const { next } = this;
    const queue = [{ state: 0, suffix: 0 }];
    for (const { state, suffix } of queue) {
      for (let column = 2; column < this.#width; column++) {
        const child = next[state + column] as number;
        const fallback = state === 0 ? 0 : (next[suffix + column] as number);
        if (child === 0) {
          next[state + column] = fallback;
          continue;
        }
        next[child] = this.#at(child) | this.#at(Math.abs(fallback));
        if (next[child] !== 0) next[state + column] = -child;
        queue.push({ state: child, suffix: Math.abs(fallback) });
      }
    }
  }

  #at(offset: number): number {
    return this.next[offset] as number;
  }
}
