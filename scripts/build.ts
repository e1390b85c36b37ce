import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { once } from "../src/core/memo.ts";
import { version } from "../src/entry/version.ts";
import { personaFiles } from "../src/library/persona-files.ts";
import { grammars } from "../src/syntax/grammars.ts";
import { libraryTypes } from "./library-types.ts";
import { pluginFiles } from "./plugin.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const {
  check,
  outdir: elsewhere,
  only,
} = parseArgs({
  options: { check: { type: "boolean" }, outdir: { type: "string" }, only: { type: "string" } },
}).values;
const outdir = elsewhere === undefined ? join(root, "dist") : resolve(elsewhere);

/** Replaces a module that reads files of the checkout with the value that it exports. */
function embed(filter: RegExp, name: string, value: unknown): Plugin {
  const contents = `export const ${name} = ${JSON.stringify(value)};`;
  return { name: `embed-${name}`, setup: (bundler) => bundler.onLoad({ filter }, () => ({ contents })) };
}

/** Each grammar travels compressed, and is unpacked when a file first needs it. */
const packedGrammars = once(async () => {
  const entries = Object.entries(grammars).map(async ([name, read]) => {
    const packed = await promisify(brotliCompress)(read());
    return `${name}: () => brotliDecompressSync(Buffer.from("${packed.toString("base64")}", "base64"))`;
  });
  return `import { brotliDecompressSync } from "node:zlib";
export const grammars = { ${(await Promise.all(entries)).join(", ")} };`;
});

const embedGrammars: Plugin = {
  name: "embed-grammars",
  setup(bundler) {
    bundler.onLoad({ filter: /syntax[\\/]grammars\.ts$/ }, async () => ({
      contents: await packedGrammars(),
    }));
  },
};

/** zod's other languages are a third of the CLI's bundle, and would be parsed at every start. */
const englishOnly: Plugin = {
  name: "english-only",
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/** Lateral names its routes itself, so the toolkit's table of all GitHub's is dead weight. */
const noRouteTable: Plugin = {
  name: "no-route-table",
  setup(bundler) {
    bundler.onLoad({ filter: /plugin-rest-endpoint-methods[\\/].*[\\/]endpoints\.js$/ }, () => ({
      contents: "export default {};",
    }));
  },
};

/** The command's first file imports the program only when it needs it. */
const programApart: Plugin = {
  name: "program-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/start\.ts$/ }, () => ({ path: "./program.js", external: true }));
  },
};

const selfContained: BuildOptions = {
  minify: true,
  // The package's main file loads its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
};

const BUNDLES: BuildOptions[] = [
  // The App runs from a checkout, and Probot finds its own static files beside its code.
  {
    entryPoints: { app: "src/entry/app/main.ts", "pglite-thread": "src/entry/app/database/pglite-thread.ts" },
    packages: "external",
  },
  { entryPoints: { cli: "src/entry/cli/main.ts" }, target: "node20" },
  { entryPoints: { program: "src/entry/cli/start.ts" }, ...selfContained, target: "node20" },
  // As CommonJS, it loads each of Node's modules only when it comes to need it.
  {
    entryPoints: { hook: "src/entry/hooks/main.ts" },
    minify: true,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    target: "node20",
  },
  { entryPoints: { index: "src/index.ts" }, ...selfContained, target: "node20" },
  { entryPoints: { action: "src/entry/action/main.ts" }, ...selfContained },
];

/** A runner downloads the Action for every job. */
const MOST_ACTION_BYTES = 3_000_000;

// A folder that the caller named may hold other things, so only dist/ is ever emptied.
if (!check && elsewhere === undefined && only === undefined)
  await rm(outdir, { recursive: true, force: true });

const isWanted = (name: string): boolean =>
  only?.split(",").includes(name.replace(/^(?:program|hook)$/, "cli")) ?? true;
const results = await Promise.all(
  BUNDLES.filter(({ entryPoints = {} }) => Object.keys(entryPoints).some(isWanted)).map((bundle) =>
    build({
      absWorkingDir: root,
      outdir,
      bundle: true,
      platform: "node",
      target: "node24",
      format: "esm",
      plugins: [
        embed(/persona-files\.ts$/, "personaFiles", personaFiles),
        embed(/entry[\\/]version\.ts$/, "version", version),
        embedGrammars,
        programApart,
        englishOnly,
        noRouteTable,
      ],
      write: !check,
      metafile: true,
      ...bundle,
    }),
  ),
);

for (const [path, { bytes }] of results.flatMap(({ metafile }) => Object.entries(metafile?.outputs ?? {}))) {
  if (path.endsWith("action.js") && bytes > MOST_ACTION_BYTES) {
    console.error(`${path} has ${bytes} bytes, over the limit of ${MOST_ACTION_BYTES}. Drop a dependency.`);
    process.exit(1);
  }
}

const types = isWanted("index") ? libraryTypes(root, join(outdir, "types")) : [];
const plugin = Object.entries(elsewhere === undefined ? pluginFiles() : {}).map(([path, text]) => ({
  path: join(root, path),
  text,
}));
for (const { path, text } of check ? [] : [...types, ...plugin]) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

if (check) {
  const outputFiles = [...results.flatMap((result) => result.outputFiles ?? []), ...types];
  const entries = await readdir(outdir, { recursive: true, withFileTypes: true }).catch(() => []);
  const onDisk = entries.filter((entry) => entry.isFile());
  const matches = await Promise.all(
    [...outputFiles, ...plugin].map(
      async ({ path, text }) => text === (await readFile(path, "utf8").catch(() => null)),
    ),
  );
  if (matches.includes(false) || onDisk.length !== outputFiles.length) {
    console.error(
      `${elsewhere ?? "dist/ or the plugin"} is stale. Run \`npm run bundle\` and commit the result.`,
    );
    process.exit(1);
  }
}
