/** The items that are left when each of `others` has cancelled one item with its key. */
export function subtract<T>(items: T[], others: T[], key: (item: T) => string): T[] {
  const unspent = Map.groupBy(others, key);
  return items.filter((item) => unspent.get(key(item))?.pop() === undefined);
}
