import { basename, join } from "node:path";
import { unique } from "../../core/text.ts";
import { holdsDependencies } from "../copies/leftovers.ts";
import { isWithin, namesIn, realPathOf, statOf } from "../files.ts";

/** The real places of dependencies that are linked in from outside the repository. */
export function linkedFolders(root: string, installed: string[]): string[] {
  const folders = installed
    .map((path) => join(root, path))
    .filter((path) => holdsDependencies(path) || basename(path) === "target");
  const inside = (folder: string): string[] =>
    namesIn(folder).flatMap((name) =>
      name.startsWith("@") ? inside(join(folder, name)) : [join(folder, name)],
    );
  const packages = folders.filter((folder) => basename(folder) === "node_modules").flatMap(inside);
  const links = [...folders, ...packages].filter((path) => statOf(path)?.isSymbolicLink());
  const targets = unique(links.flatMap((link) => realPathOf(link) ?? [])).filter(
    (target) => !isWithin(root, target),
  );
  return targets.filter((target) => !targets.some((other) => other !== target && isWithin(other, target)));
}
