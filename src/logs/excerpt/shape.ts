const FNV_PRIME = 0x01000193;
const MAX_SHAPE_CHARS = 300;

/**
 * A hash of a line's words, in which every word with a digit counts as the same: times, sizes, versions and
 * hashes differ from run to run. A plain zero stays, so that "0 failed" is unlike "3 failed".
 */
export function shapeOf(text: string): number {
  const end = Math.min(text.length, MAX_SHAPE_CHARS);
  let shape = 0;
  let word = 0;
  let hasDigit = false;
  for (let at = 0; at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 0;
    const isDigit = code >= 48 && code <= 57;
    if (isDigit || code > 127 || ((code | 32) >= 97 && (code | 32) <= 122)) {
      word = (Math.imul(word, 31) + code) | 0;
      hasDigit ||= isDigit;
    } else if (word !== 0) {
      const isPlainZero = word === 48 && code !== 46;
      shape = Math.imul(shape ^ (hasDigit && !isPlainZero ? 1 : word), FNV_PRIME);
      word = 0;
      hasDigit = false;
    }
  }
  // Small integers are the cheapest keys.
  return shape >> 1;
}

const MAX_SHAPES = 20_000;

export class ShapeCounter {
  readonly #counts = new Map<number, number>();

  /** Returns how many earlier lines had the same shape, as far as it remembers. */
  add(text: string): number {
    if (this.#counts.size === MAX_SHAPES) this.#counts.clear();
    const shape = shapeOf(text);
    const earlier = this.#counts.get(shape) ?? 0;
    this.#counts.set(shape, earlier + 1);
    return earlier;
  }
}
