import { type Check, failedChecks, failuresIn, type History } from "../core/history.ts";

/** A step sees the report that its command wrote. Where earlier runs uploaded none, only the logs can be compared. */
export function withHeadComparable(history: History): History {
  const { earlier, head, base } = history;
  const known = [...failuresIn(earlier.flatMap(failedChecks)).map(({ id }) => id), ...(base?.failures ?? [])];
  if (known.length === 0 || known.some((id) => id.startsWith("junit "))) return history;
  const asLogged = (check: Check): Check => ({
    ...check,
    reading: check.reading && { ...check.reading, ...check.reading.logged },
  });
  return { ...history, head: { ...head, checks: head.checks.map(asLogged) } };
}
