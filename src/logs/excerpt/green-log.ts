import { type LogLine, MARK } from "../line.ts";
import { shapeOf } from "./shape.ts";

/** The shapes of a passing log's lines, sorted. */
export interface GreenLog {
  readonly shapes: Int32Array;
}

const MAX_SHAPES_OF_A_KIND = 1 << 16;

export class GreenLogBuilder {
  /** Kept apart, because the harmless errors of a passing run matter most and must not be crowded out. */
  readonly #alarming = new Set<number>();
  readonly #ordinary = new Set<number>();

  add({ text, marks }: LogLine): void {
    const shapes = marks & MARK.alarming ? this.#alarming : this.#ordinary;
    if (shapes.size < MAX_SHAPES_OF_A_KIND) shapes.add(shapeOf(text));
  }

  build(): GreenLog {
    return { shapes: Int32Array.from([...this.#alarming, ...this.#ordinary]).sort() };
  }
}

export function isGreen({ shapes }: GreenLog, text: string): boolean {
  const shape = shapeOf(text);
  let [low, high] = [0, shapes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((shapes[middle] as number) < shape) low = middle + 1;
    else high = middle;
  }
  return shapes[low] === shape;
}
