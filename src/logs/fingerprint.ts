import { shortHash } from "../core/text.ts";

/** Identifies a set of failures, whatever their order or repetition. */
export function fingerprintOf(ids: Iterable<string>): string | null {
  const distinct = [...new Set(ids)].sort();
  return distinct.length === 0 ? null : shortHash(JSON.stringify(distinct));
}
