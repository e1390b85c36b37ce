/**
 * Keeps at most `limit` entries, and the same ones whatever the order of arrival: those whose keys hash
 * lowest. Unlike the alphabetically first, that sample changes when any sizeable part of the set does.
 */
export class CappedMap<Value> {
  readonly #limit: number;
  #entries = new Map<string, { rank: number; value: Value }>();
  #highestRank = Number.POSITIVE_INFINITY;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  set(key: string, value: Value): void {
    const rank = rankOf(key);
    if (rank > this.#highestRank) return;
    this.#entries.set(key, { rank, value });
    if (this.#entries.size >= 2 * this.#limit) this.#trim();
  }

  /** Sorted by key. */
  entries(): [string, Value][] {
    if (this.#entries.size > this.#limit) this.#trim();
    return [...this.#entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, { value }]) => [key, value]);
  }

  values(): Value[] {
    return this.entries().map(([, value]) => value);
  }

  #trim(): void {
    const kept = [...this.#entries]
      .sort(([keyA, a], [keyB, b]) => a.rank - b.rank || (keyA < keyB ? -1 : 1))
      .slice(0, this.#limit);
    this.#entries = new Map(kept);
    this.#highestRank = kept.at(-1)?.[1].rank ?? this.#highestRank;
  }
}

/** FNV-1a. */
function rankOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
