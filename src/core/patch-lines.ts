import { diffArrays } from "diff";

/** The exact algorithm's time grows with the square of this. */
const MAX_EDIT_LENGTH = 500;

/** The lines from `start` up to `end` give way to `lines`. */
export interface Replacement {
  start: number;
  end: number;
  lines: string[];
}

/** Each line keeps its line end. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The fewest changed lines for a small change; for a large one, nearly so, in nearly linear time. */
export function replacementsBetween(before: string[], after: string[]): Replacement[] {
  const fewest = fewestReplacements(before, after, 0);
  if (fewest) return fewest;
  const pieces: Replacement[][] = [];
  let [start, newStart] = [0, 0];
  for (const [end, newEnd] of [...anchors(before, after), [before.length, after.length] as const]) {
    const [old, lines] = [before.slice(start, end), after.slice(newStart, newEnd)];
    pieces.push(fewestReplacements(old, lines, start) ?? [middleReplacement(old, lines, start)]);
    [start, newStart] = [end + 1, newEnd + 1];
  }
  return pieces.flat();
}

function fewestReplacements(before: string[], after: string[], offset: number): Replacement[] | null {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return null;
  const replacements: Replacement[] = [];
  let at = offset;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    const last = replacements.at(-1);
    if (added || removed) {
      const lines = added ? value : [];
      if (last?.end === at) Object.assign(last, { end, lines: last.lines.concat(lines) });
      else replacements.push({ start: at, end, lines });
    }
    at = end;
  }
  return replacements;
}

function middleReplacement(before: string[], after: string[], offset: number): Replacement {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const lines = after.slice(head, after.length - tail);
  return { start: offset + head, end: offset + before.length - tail, lines };
}

interface Anchor {
  places: readonly [before: number, after: number];
  previous: Anchor | undefined;
}

/** The longest run of lines that occur once on each side and keep their order, as in a patience diff. */
function anchors(before: string[], after: string[]): Anchor["places"][] {
  const placesAfter = uniquePlaces(after);
  const runEnds: Anchor[] = [];
  for (const [line, place] of uniquePlaces(before)) {
    const newPlace = placesAfter.get(line) ?? -1;
    if (place === -1 || newPlace === -1) continue;
    let [low, high] = [0, runEnds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((runEnds[middle] as Anchor).places[1] < newPlace) low = middle + 1;
      else high = middle;
    }
    runEnds[low] = { places: [place, newPlace], previous: runEnds[low - 1] };
  }
  const run: Anchor["places"][] = [];
  for (let anchor = runEnds.at(-1); anchor; anchor = anchor.previous) run.push(anchor.places);
  return run.reverse();
}

/** A repeated line gets -1. */
function uniquePlaces(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [place, line] of lines.entries()) places.set(line, places.has(line) ? -1 : place);
  return places;
}
