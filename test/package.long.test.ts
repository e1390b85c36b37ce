import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { buildBundles, DIST } from "./support/bundles.ts";
import { GitRepo } from "./support/git-repo.ts";
import { FIX, LIBRARY_WORKS, Newcomer, redBranch } from "./support/package.ts";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8" });

test("the tarball and a git URL install with no registry, and the command and the library find a fix", async () => {
  using clone = new GitRepo();
  using project = redBranch();
  for (const path of ["package.json", "package-lock.json", "lateral.schema.json", "README.md", "LICENSE"])
    cpSync(path, clone.path(path));
  await buildBundles();
  cpSync(DIST, clone.path("dist"), { recursive: true });
  clone.commit("Release", { "dist/app.js": "", "dist/action.js": "", "src/index.ts": "" });
  const user = new Newcomer(clone.outside, process.execPath);

  const { tarball, files } = user.pack(clone.root);
  expect(files.filter((path) => !path.startsWith("dist/types/")).sort()).toEqual([
    "LICENSE",
    "README.md",
    "dist/cli.js",
    "dist/hook.cjs",
    "dist/index.js",
    "dist/program.js",
    "lateral.schema.json",
    "package.json",
  ]);
  const local = user.install(tarball, []);
  const global = user.install(`git+${pathToFileURL(clone.root)}`, ["--global"]);

  expect([local.packages, global.packages]).toEqual([["lateral"], ["lateral"]]);
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(user.run(project.root, local.bin, "--version").trim()).toBe(version);
  expect(user.run(project.root, global.bin, "run", "--", "npm", "test")).toMatch(FIX);
  expect(user.useLibrary(local, project.root)).toEqual({
    ...LIBRARY_WORKS,
    patch: expect.stringMatching(FIX),
  });
});

test("the image's manifest lists exactly the packages that the App imports", async () => {
  const { metafile } = await build({
    entryPoints: ["app.js", "pglite-thread.js"].map((name) => join("dist", name)),
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unwritten",
    write: false,
    metafile: true,
  });
  const imported = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path }) => !isBuiltin(path))
    .map(({ path }) => path.split("/", path.startsWith("@") ? 2 : 1).join("/"));

  const { dependencies } = JSON.parse(node("scripts/app-manifest.ts"));
  expect(new Set(Object.keys(dependencies))).toEqual(new Set(imported));
});
