/** Computes a value on first use. A failure is not remembered. */
export function once<T>(compute: () => Promise<T>): () => Promise<T> {
  const byKey = memoize(compute);
  return () => byKey();
}

export function memoize<Keys extends string[], T>(
  compute: (...keys: Keys) => Promise<T>,
): (...keys: Keys) => Promise<T> {
  const known = new Map<string, Promise<T>>();
  return (...keys) => {
    const key = JSON.stringify(keys);
    let value = known.get(key);
    if (!value) {
      value = compute(...keys);
      known.set(key, value);
      value.catch(() => known.delete(key));
    }
    return value;
  };
}
