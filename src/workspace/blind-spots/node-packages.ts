import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { isWithin, readJson, realPathOf } from "../files.ts";
import type { BlindSpot } from "./blind-spot.ts";

const specsSchema = z.record(z.string(), z.string()).catch({});
const packageSchema = z.object({
  name: z.string().optional(),
  dependencies: specsSchema,
  devDependencies: specsSchema,
});
const LOCAL_SPEC = /^(?:file|link|workspace|portal):/;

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
