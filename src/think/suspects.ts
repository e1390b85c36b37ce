import { posix } from "node:path";
import type { SourceLocation } from "../core/failure.ts";
import { failuresIn } from "../loop/pushes.ts";
import { type Dossier, failureText } from "./dossier.ts";

const GENERATED =
  /(?:^|\/)(?:node_modules|vendor|dist)\/|(?:\.lock|-lock\.(?:json|yaml)|go\.sum|\.min\.js|\.map)$/;

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** The repository's files that the logs point at, the failures' own locations first. */
export function placesInLogs(dossier: Dossier, paths: string[]): SourceLocation[] {
  const byName = Map.groupBy(paths, (path) => posix.basename(path));
  const mentions = failureText(dossier)
    .split(/[^\w@./\\:-]+/)
    .map((word) => /^(?:file:\/\/)?(?:[A-Z]:)?([^:]+\.\w+)(?::(\d+))?/.exec(word.slice(-300)))
    .flatMap((match) => (match?.[1] ? [{ path: match[1], line: match[2] ? Number(match[2]) : null }] : []));
  const located = failuresIn(dossier.failed).flatMap(({ location }) => location ?? []);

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
