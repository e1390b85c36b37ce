/** `masked` is a run that broke in another way, so that it does not show whether the failure is still there. */
export type Probe = "cleared" | "persists" | "masked";

/**
 * Finds a small set of items whose removal clears a failure. One culprit among n takes about log2(n) probes.
 * Items come likeliest first, and `groupOf` names those that are split from each other only last.
 */
export async function findCulprits<T>(
  items: T[],
  groupOf: (item: T) => unknown,
  probeWithout: (removed: T[]) => Promise<Probe>,
): Promise<T[] | null> {
  let probesLeft = 6 * Math.ceil(Math.log2(items.length + 1)) + 6;
  const positions = new Map(items.map((item, index) => [item, index]));
  const known = new Map<string, Probe>();

  async function probe(removed: T[]): Promise<Probe> {
    const key = removed
      .map((item) => positions.get(item))
      .sort()
      .join();
    const result = known.get(key) ?? (probesLeft-- > 0 ? await probeWithout(removed) : "persists");
    known.set(key, result);
    return result;
  }

  /** What of `suspects` must go as well, given that `gone` does. */
  async function search(suspects: T[], gone: T[]): Promise<T[] | null> {
    const clearsWhole = async (): Promise<boolean> => (await probe([...gone, ...suspects])) === "cleared";
    if (suspects.length <= 1) return suspects.length === 1 && (await clearsWhole()) ? suspects : null;

    const [first, second] = halve(suspects, groupOf);
    const withoutFirst = await probe([...gone, ...first]);
    if (withoutFirst === "cleared") return search(first, gone);
    const inOne =
      (await search(second, gone)) ?? (withoutFirst === "masked" ? await search(first, gone) : null);
    if (inOne || !(await clearsWhole())) return inOne;

    // Neither half is enough: there are two faults, or two parts that only build together.
    const fromFirst = (await search(first, [...gone, ...second])) ?? first;
    return [...fromFirst, ...((await search(second, [...gone, ...fromFirst])) ?? second)];
  }

  return search(items, []);
}

function halve<T>(items: T[], groupOf: (item: T) => unknown): [T[], T[]] {
  const groups = [...Map.groupBy(items, groupOf).values()];
  const units = groups.length > 1 ? groups : items.map((item) => [item]);
  const middle = Math.floor(units.length / 2);
  return [units.slice(0, middle).flat(), units.slice(middle).flat()];
}
