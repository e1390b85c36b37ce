import type { Range, Source } from "./source.ts";

export interface Call {
  /** Everything between the previous call and this one's bracket, such as `.not.toBe`. */
  name: string;
  open: number;
  items: Range[];
}

/** The calls of a chain, such as `expect(a).not.toBe(b)`. */
export function callsIn(source: Source, { start, end }: Range): Call[] {
  const calls: Call[] = [];
  for (let [at, from] = [start, start]; at < end && calls.length < 10; ) {
    const next = source.bracketEnd(at) ?? at + 1;
    if (source.code[at] === "(") {
      calls.push({ name: source.code.slice(from, at).trim(), open: at, items: source.itemsIn(at) });
      from = next;
    }
    at = next;
  }
  return calls;
}
