import { posix } from "node:path";
import { fileName, isTestDataPath, isVendoredPath } from "../../core/paths.ts";
import { unique } from "../../core/text.ts";
import type { Fixer } from "./fixer.ts";
import { RESOLVERS, type Resolver } from "./resolvers.ts";

const MAX_FOLDERS = 3;
const MANIFEST = /\.(?:json|toml)$/;

/** The updates for the lockfiles that the log calls stale. `changed` are the paths that the pull request touches. */
export function lockfileFixers(
  lines: string[],
  paths: string[],
  changed: string[],
  hasMachine: boolean,
): Fixer[] {
  const shows = (pattern?: RegExp): boolean => lines.some((line) => pattern?.test(line));
  const hasNewManifest = ({ inputs }: Resolver): boolean =>
    changed.some((path) => MANIFEST.test(path) && inputs.test(path));
  const stale = RESOLVERS.filter(
    (one) => shows(one.line) || (hasMachine && shows(one.cutOff) && hasNewManifest(one)),
  );
  return stale
    .filter((one) => one === stale.find(({ locks }) => locks[0] === one.locks[0]))
    .flatMap((resolver) => {
      const { name, argv, locks, inputs } = resolver;
      const isLock = (path: string): boolean => locks.includes(fileName(path));
      const homes = unique(
        paths
          .filter((path) => isLock(path) && !isTestDataPath(path) && !isVendoredPath(path))
          .map((path) => posix.join(path, "../").replace(/^\.\/$/, "")),
      ).sort((a, b) => a.length - b.length);
      // The tools seldom say which folder they mean. A file belongs to the nearest lockfile above it.
      const touched = changed
        .filter((path) => isLock(path) || inputs.test(path))
        .flatMap((path) => homes.findLast((home) => path.startsWith(home)) ?? []);
      return (touched.length > 0 ? unique(touched) : homes)
        .slice(0, MAX_FOLDERS)
        .map((home) => ({ name, argv, typed: name, resolver, ...(home && { folder: home.slice(0, -1) }) }));
    });
}
