import { posix } from "node:path";

const INSTALLED = /\/(?:node_modules|site-packages)\//;

/** Finds the repository's files that a printed path may mean: the one it ends in, then those that end in it. */
export function pathMatcher(paths: string[]): (printed: string) => string[] {
  const byName = Map.groupBy(paths, (path) => posix.basename(path));
  return (printed) => {
    const path = posix.normalize(printed.replaceAll("\\", "/")).replace(/^(?:\.\.\/)+/, "");
    if (INSTALLED.test(`/${path}`)) return [];
    const namesakes = byName.get(posix.basename(path)) ?? [];
    if (/^(?:[A-Za-z]:)?\//.test(path)) {
      const tails = namesakes.filter((known) => path.endsWith(`/${known}`));
      return tails.sort((a, b) => b.length - a.length).slice(0, 1);
    }
    return [
      ...namesakes.filter((known) => known === path),
      ...namesakes.filter((known) => known.endsWith(`/${path}`)),
    ];
  };
}
