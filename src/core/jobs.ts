import type { LogReading } from "./failure.ts";

export const MAX_LOGS_PER_PUSH = 5;

const AGGREGATE_NAME =
  /^(?:all (?:\w+ ){0,2}(?:green|good|ok|pass|passed|success|successful|succeeded|complete|done)|alls? ?green|ci (?:ok|green|gate|passed|success|status|results?|complete)|required(?: checks?)?|conclusion|success)$/;

/** A job that only sums up the others fails alike on every push, which would look like stagnation. */
export function isAggregate(name: string, waitedForFailure: boolean, reading: LogReading | null): boolean {
  if (reading?.failures.some((failure) => failure.test !== null || failure.location !== null)) return false;
  const words = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ")
    .trim();
  return waitedForFailure || AGGREGATE_NAME.test(words);
}

/** A job's name without its matrix leg. */
export function familyOf(name: string): string {
  return name.split(" (")[0] ?? name;
}

/**
 * Picks the logs worth reading: one leg of every job before a second leg of any. The choice depends on names
 * alone, so that the same failed jobs give the same sample on every push.
 */
export function chooseLogs<T extends { name: string }>(failed: T[], most = MAX_LOGS_PER_PUSH): T[] {
  const sorted = failed.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  const families = Map.groupBy(sorted, (job) => familyOf(job.name));
  return [...families.values()]
    .flatMap((legs) => legs.map((job, leg) => ({ job, leg })))
    .sort((a, b) => a.leg - b.leg)
    .slice(0, most)
    .map(({ job }) => job);
}
