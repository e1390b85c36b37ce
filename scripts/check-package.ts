// Installs this checkout in every documented way, on each Node on the PATH, and has each install find a fix.
// The tarball holds the working tree's dist/, and the git URL the committed one.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { FIX, LIBRARY_WORKS, Newcomer, redBranch } from "../test/support/package.ts";

const FLAGS = [[], ["--ignore-scripts"], ["--global"], ["--global", "--ignore-scripts"]];
const checkout = join(import.meta.dirname, "..");

const nodes = new Map(
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "node"))
    .filter((node) => existsSync(node))
    .map((node) => [execFileSync(node, ["--version"], { encoding: "utf8" }).trim(), node]),
);
assert(nodes.size > 0, "There is no node on the PATH. Run this with `npm run check:package`.");

using project = redBranch();
for (const [version, node] of nodes) {
  const user = new Newcomer(project.outside, node);
  const { tarball, files, bytes } = user.pack(checkout);
  console.log(`Node ${version}. The tarball has ${files.length} files in ${Math.round(bytes / 1000)} kB.`);
  for (const [name, source] of Object.entries({ tarball, "git URL": `git+${pathToFileURL(checkout)}` })) {
    for (const flags of FLAGS) {
      const installed = user.install(source, flags);
      const { bin, packages } = installed;
      assert.deepEqual(packages, ["lateral"]);
      assert.match(user.run(project.root, bin, "run", "--", "npm", "test"), FIX);
      console.log(`  ${[name, ...flags].join(" ")}: installed alone, and printed a verified fix`);
      if (flags.length > 0) continue;
      const { patch, ...rest } = user.useLibrary(installed, project.root);
      assert.match(patch, FIX);
      assert.deepEqual(rest, LIBRARY_WORKS);
      console.log(`  ${name}: a program compiled against the library, and got the same fix`);
    }
  }
}
