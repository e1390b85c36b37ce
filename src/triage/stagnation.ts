import type { Failure } from "../core/failure.ts";
import { failedChecks } from "../core/history.ts";
import type { Pattern } from "../core/persona.ts";
import { plural } from "../core/text.ts";
import type { Tally } from "./pushes.ts";

const MANY_FAILURES = 10;
const SMALL_GAIN = 0.05;

export interface Stagnation {
  pattern: Pattern;
  reason: string;
  /** How many of the latest pushes show it. */
  pushes: number;
}

type Ids = Set<string>;

/** The first pattern that the streak ends in; null while there is progress. */
export function findStagnation(streak: Tally[], stuckAfter: number): Stagnation | null {
  const last = (count: number): Ids[] => {
    const window = streak.slice(-count);
    if (window.length < count || isClearingUnreadChecks(window)) return [];
    return idsOf(window);
  };
  return (
    spinning(last(stuckAfter)) ??
    oscillation(last(4)) ??
    noDrift(last(stuckAfter)) ??
    diminishingReturns(last(4))
  );
}

/** An id that the logs show to stand for several failures counts as one id for each of them. */
export function idsOf(window: Tally[]): Ids[] {
  const contexts = Map.groupBy(
    window.flatMap(({ failures }) => failures.filter(({ context }) => context !== undefined)),
    ({ id }) => id,
  );
  const keyOf = ({ id, context }: Failure): string =>
    contexts.get(id)?.some((other) => other.context !== contexts.get(id)?.[0]?.context)
      ? `${id} ${context}`
      : id;
  return window.map(({ failures }) => new Set(failures.map(keyOf)));
}

/** Only a sample of the logs is read, so fewer red checks is progress that the sample may not show. */
function isClearingUnreadChecks(window: Tally[]): boolean {
  const redChecks = window.map((tally) => failedChecks(tally.push).length);
  return window.some((tally) => tally.partial) && (redChecks.at(-1) ?? 0) < (redChecks[0] ?? 0);
}

function same(a: Ids, b: Ids): boolean {
  return a.size === b.size && a.isSubsetOf(b);
}

function spinning(sets: Ids[]): Stagnation | null {
  const [first] = sets;
  if (!first || !sets.every((set) => same(set, first))) return null;
  return {
    pattern: "spinning",
    pushes: sets.length,
    reason: `The last ${sets.length} pushes failed the same way.`,
  };
}

function oscillation([a, b, c, d]: Ids[]): Stagnation | null {
  if (!a || !b || !c || !d || !same(a, c) || !same(b, d) || same(a, b)) return null;
  return {
    pattern: "oscillation",
    pushes: 4,
    reason: "The last 4 pushes swing between the same two failures.",
  };
}

function noDrift(sets: Ids[]): Stagnation | null {
  const latest = sets.at(-1);
  if (!latest || sets.some((set) => set.size > latest.size)) return null;
  const lasting = sets.reduce((common, set) => common.intersection(set));
  if (lasting.size === 0) return null;
  return {
    pattern: "no-drift",
    pushes: sets.length,
    reason: `${plural(lasting.size, "failure has", "failures have")} outlived the last ${sets.length} pushes, and the count has not fallen.`,
  };
}

function diminishingReturns([a, b, c, d]: Ids[]): Stagnation | null {
  if (!a || !b || !c || !d || d.size < MANY_FAILURES) return null;
  const fixed = (before: Ids, after: Ids): number => before.difference(after).size;
  const isSmall = (before: Ids, after: Ids): boolean =>
    fixed(before, after) <= Math.max(1, before.size * SMALL_GAIN);
  if (!isSmall(b, c) || !isSmall(c, d) || fixed(a, b) < fixed(c, d)) return null;
  return {
    pattern: "diminishing-returns",
    pushes: 4,
    reason: `The last two pushes fixed almost nothing, and ${d.size} failures remain.`,
  };
}
