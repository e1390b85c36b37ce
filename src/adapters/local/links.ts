import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { unique } from "../../core/text.ts";
import { isWithin, namesIn, realPathOf, statOf, textOf } from "./files.ts";
import { holdsDependencies } from "./leftovers.ts";

const specsSchema = z.record(z.string(), z.string()).catch({});
const packageSchema = z.object({
  name: z.string().optional(),
  dependencies: specsSchema,
  devDependencies: specsSchema,
});
const LOCAL_SPEC = /^(?:file|link|workspace|portal):/;

/** Files that the command takes from somewhere other than the copy. */
export interface BlindSpot {
  covers(path: string): boolean;
  reason: string;
}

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

/** The repository's own packages that `node_modules` holds as a copy, or as a link to another checkout. */
export function nodeBlindSpots(root: string, paths: string[]): BlindSpot[] {
  const packages = paths
    .filter((path) => basename(path) === "package.json")
    .flatMap((path) => {
      const manifest = readJson(join(root, path), packageSchema);
      return manifest
        ? [
            {
              folder: dirname(path),
              name: manifest.name,
              specs: { ...manifest.devDependencies, ...manifest.dependencies },
            },
          ]
        : [];
    });
  return packages.flatMap(({ folder, name }) => {
    if (name === undefined || folder === ".") return [];
    const users = packages.filter((user) => user.folder === "." || name in user.specs);
    return users.flatMap((user) => {
      const installed = join(user.folder, "node_modules", name);
      const real = realPathOf(join(root, installed));
      if (real === null || real === join(root, folder) || isWithin(join(root, folder), real)) return [];
      const isCopy = real.includes("/node_modules/");
      if (isCopy ? !users.some(({ specs }) => LOCAL_SPEC.test(specs[name] ?? "")) : isWithin(root, real))
        return [];
      const reason = isCopy
        ? `${installed} is a copy of ${folder}, not a link to it. Install it as a link, or install it in the command.`
        : `${installed} links to ${real}, not to ${folder}. Install the dependencies in this checkout.`;
      return [{ covers: (path: string) => isWithin(folder, path), reason }];
    });
  });
}

export function readJson<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(textOf(path) ?? ""));
  } catch {
    return null;
  }
}
