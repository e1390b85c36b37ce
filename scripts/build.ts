import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, type Plugin } from "esbuild";
import { personaFiles } from "../src/adapters/persona-files.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;

const embedPersonas: Plugin = {
  name: "embed-personas",
  setup(bundler) {
    bundler.onLoad({ filter: /persona-files\.ts$/ }, () => ({
      contents: `export const personaFiles = ${JSON.stringify(personaFiles)};`,
    }));
  },
};

if (!check) await rm(dist, { recursive: true, force: true });

const { outputFiles = [] } = await build({
  absWorkingDir: root,
  entryPoints: { app: "src/app/main.ts" },
  outdir: dist,
  bundle: true,
  // The App runs from a checkout, and Probot finds its own static files beside its code.
  packages: "external",
  platform: "node",
  target: "node24",
  format: "esm",
  plugins: [embedPersonas],
  write: !check,
});

if (check) {
  const onDisk = await readdir(dist).catch(() => []);
  const matches = await Promise.all(
    outputFiles.map(async ({ path, text }) => text === (await readFile(path, "utf8").catch(() => null))),
  );
  if (matches.includes(false) || onDisk.length !== outputFiles.length) {
    console.error("dist/ is stale. Run `npm run build` and commit the result.");
    process.exit(1);
  }
}
