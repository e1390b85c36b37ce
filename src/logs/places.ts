import { posix } from "node:path";
import type { SourceLocation } from "../core/failure.ts";
import type { Check } from "../core/history.ts";

/** A failed check, or a failed job of the gate. */
export type Failed = Pick<Check, "reading">;

const GENERATED =
  /(?:^|\/)(?:node_modules|vendor|dist)\/|(?:\.lock|-lock\.(?:json|yaml)|go\.sum|\.min\.js|\.map)$/;

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** All that the failed checks printed about their failures, for looking names up in. */
export function failureText(failed: Failed[]): string {
  return failed
    .flatMap(({ reading }) => (reading ? [reading.excerpt, ...reading.failures.map(({ id }) => id)] : []))
    .join("\n");
}

/** The repository's files that the logs point at, the failures' own locations first. */
export function placesInLogs(failed: Failed[], paths: string[]): SourceLocation[] {
  const byName = Map.groupBy(paths, (path) => posix.basename(path));
  const mentions = failureText(failed)
    .split(/[^\w@./\\:-]+/)
    .map((word) => /^(?:file:\/\/)?(?:[A-Z]:)?([^:]+\.\w+)(?::(\d+))?/.exec(word.slice(-300)))
    .flatMap((match) => (match?.[1] ? [{ path: match[1], line: match[2] ? Number(match[2]) : null }] : []));
  const located = failed.flatMap(
    ({ reading }) => reading?.failures.flatMap(({ location }) => location ?? []) ?? [],
  );

  return [...located, ...mentions].flatMap(({ path: written, line }) => {
    const mention = `/${written.replaceAll("\\", "/").replace(/^\.?\//, "")}`;
    if (mention.includes("/node_modules/") || mention.includes("/site-packages/")) return [];
    const namesakes = byName.get(posix.basename(mention)) ?? [];
    // A log may give more of the path than the repository knows, or less of it.
    const [longest] = namesakes
      .filter((path) => mention.endsWith(`/${path}`))
      .sort((a, b) => b.length - a.length);
    const tails = namesakes.filter((path) => path.endsWith(mention));
    const path = longest ?? (tails.length === 1 ? tails[0] : undefined);
    return path === undefined || isGenerated(path) ? [] : [{ path, line }];
  });
}

/** `money` for `src/money.js`, `money.test.js`, `test_money.py` and `MoneyTest.java` alike. */
export function subjectOf(path: string): string {
  const [stem = ""] = posix.basename(path).split(".");
  return stem.replace(/^test_|_(?:test|spec)$|Tests?$/g, "").toLowerCase();
}
