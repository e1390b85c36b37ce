// Prints a package.json with only the packages that the App's bundles import, for the Docker image.
// Beside this repository's lockfile, `npm ci` installs them at their locked versions. It must need no package itself.
import { readFileSync } from "node:fs";
import manifest from "../package.json" with { type: "json" };

const bundles = ["app.js", "pglite-thread.js"]
  .map((name) => readFileSync(new URL(`../dist/${name}`, import.meta.url), "utf8"))
  .join("\n");
const imported = new Set(
  bundles
    .matchAll(/(?:^import (?:.* from )?|^\} from |\bimport\()"((?:@[\w.-]+\/)?[\w.-]+)["/]/gm)
    .map(([, name]) => name),
);

const { name, version, license, type, devDependencies } = manifest;
const dependencies = Object.fromEntries(Object.entries(devDependencies).filter(([key]) => imported.has(key)));
console.log(JSON.stringify({ name, version, license, type, private: true, dependencies }, null, 2));
