import { posix } from "node:path";
import type { Failure } from "../core/failure.ts";
import { shellLine } from "../core/shell-line.ts";
import { unique } from "../core/text.ts";
import { type Fixer, linesOf } from "./fixers/fixer.ts";
import { TOOLS, type Tool } from "./fixers/tools.ts";
import { pathMatcher } from "./path-matcher.ts";

export const MAX_FIXERS = 3;
const MAX_FILES = 500;

/** The failing tools' own safe fixes, in the order in which to run them. `log` is an excerpt. */
export function fixersFor(failures: Failure[], log: string, paths: string[]): Fixer[] {
  const lines = linesOf(log);
  const failedHooks = lines.flatMap((line, index) =>
    lines[index - 1]?.endsWith("Failed") && line.startsWith("- hook id: ")
      ? line.slice("- hook id: ".length)
      : [],
  );
  const matching = pathMatcher(paths);

  const fixers = TOOLS.flatMap((tool) => {
    const owned = failures.filter((failure) => tool.owns?.(failure));
    const shown =
      (tool.hint?.test(log) ?? true)
        ? lines.map((line) => tool.line?.exec(line)).filter((match) => match != null)
        : [];
    if (owned.length === 0 && shown.length === 0 && !failedHooks.some((id) => tool.hook?.test(id))) return [];

    const named = unique([
      ...owned.flatMap(({ location }) => location?.path ?? []),
      ...shown.flatMap((match) => match[1] ?? []),
    ]);
    const files = unique(named.flatMap(matching)).filter((path) => tool.files.test(path));
    // Files that are not the repository's are no reason to rewrite those that are.
    if (named.length > 0 && files.length === 0) return [];
    return fixerOf(tool, files.slice(0, MAX_FILES), paths) ?? [];
  });
  return fixers.slice(0, MAX_FIXERS);
}

function fixerOf(
  { name, argv, config, wholeProject, via }: Tool,
  files: string[],
  paths: string[],
): Fixer | null {
  const homes = paths
    .filter((path) => config?.test(posix.basename(path)))
    .map((path) => path.slice(0, path.lastIndexOf("/") + 1))
    .filter((home) => files.every((file) => file.startsWith(home)))
    .sort((a, b) => a.length - b.length);
  const home = homes.at(files.length > 0 ? -1 : 0);
  if (wholeProject && home === undefined) return null;
  // With "./" in front no name reads as an option, or as `@file` for a list of them.
  const targets = files.length > 0 ? files.map((file) => `./${file.slice(home?.length)}`) : ["."];
  const words = [...argv, ...(wholeProject ? [] : targets)];
  return {
    name,
    argv: words,
    ...(via && { typed: shellLine([via, ...words]) }),
    ...(home && { folder: home.slice(0, -1) }),
  };
}
