import { basename, join, resolve } from "node:path";
import { holdsDependencies } from "../copies/leftovers.ts";
import { existing, isWithin, namesIn, realPathOf, statOf, textOf } from "../files.ts";

/**
 * The real places of dependencies that are linked in from outside the repository. A link that git tracks may be a
 * stranger's, so it counts only if what it leads to is plainly a folder of dependencies.
 */
export function linkedFolders(root: string, installed: string[], tracked: string[]): string[] {
  const isBuilt = (folder: string): boolean => holdsDependencies(folder) || basename(folder) === "target";
  const folders = [
    ...installed.map((path) => join(root, path)),
    ...existing(tracked.map((path) => join(root, path))).filter((target) => !isWithin(root, target)),
  ].filter(isBuilt);
  const inside = (folder: string): string[] =>
    namesIn(folder).flatMap((name) =>
      name.startsWith("@") ? inside(join(folder, name)) : [join(folder, name)],
    );
  const packages = folders.filter((folder) => basename(folder) === "node_modules").flatMap(inside);
  return existing([...folders, ...packages.filter((path) => statOf(path)?.isSymbolicLink())]).filter(
    (target) => !isWithin(root, target),
  );
}

/** The folders from which a clone that was made with `--reference` or `--shared` takes objects. */
export function borrowedObjects(objects: string, seen: Set<string> = new Set()): string[] {
  const lines = textOf(join(objects, "info/alternates"))?.match(/^[^#\n].*/gm) ?? [];
  return lines
    .map((line) => resolve(realPathOf(objects) ?? objects, line))
    .filter((folder) => seen.size < seen.add(folder).size)
    .flatMap((folder) => [folder, ...borrowedObjects(folder, seen)]);
}
