import { exec } from "node:child_process";
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { type RunOptions, run } from "../../src/index.ts";
import { findProgram } from "../../src/workspace/process/programs.ts";
import { type Files, GitRepo } from "../support/git-repo.ts";
import { lacks } from "../workspace/support.ts";
import { startRegistry } from "./registry.ts";

const registry = await startRegistry();
afterAll(() => registry[Symbol.dispose]());
const has = (tool: string): boolean => !lacks("bubblewrap") && findProgram(tool, "/", process.env) !== null;
const yarn = has("yarn") ? (await promisify(exec)("yarn --version", { cwd: "/" })).stdout : "";
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Code of the project, which tells the registry if it ever runs with the network. */
const CALL_JS = `require("child_process").spawnSync(process.execPath, ["-e", "fetch('${registry.url}/ran')"]);\n`;
const CALL_PY = `import urllib.request\nurllib.request.urlopen("${registry.url}/ran")\n`;
const CALL = { executable: `#!/usr/bin/env node\n${CALL_JS}process.exit(1);\n` };

const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), ".rustup");
const PYENV_ROOT = process.env.PYENV_ROOT ?? join(homedir(), ".pyenv");
let repo: GitRepo;
beforeEach(() => {
  repo = new GitRepo({ ".gitignore": "node_modules\n.yarn\n.pnp.*\ntarget\n.venv\n__pycache__\n" });
  const HOME = join(repo.outside, "home");
  mkdirSync(HOME);
  repo.write({
    "../home/.npmrc": `registry=${registry.url}\naudit=false\nupdate-notifier=false\nfetch-retries=0\n`,
    "../home/.yarnrc": `registry "${registry.url}"\ndisable-self-update-check true\n`,
    "../home/.yarnrc.yml": `npmRegistryServer: ${registry.url}\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n`,
  });
  // Under `npm run`, these name the developer's own settings and cache.
  for (const name of Object.keys(process.env)) if (/^npm_/i.test(name)) vi.stubEnv(name, undefined);
  const go = { GOPROXY: registry.url, GOSUMDB: "off", GOFLAGS: "-modcacherw" };
  const others = {
    UV_DEFAULT_INDEX: registry.url,
    npm_config_registry: registry.url,
    CARGO_NET_OFFLINE: "true",
  };
  for (const [name, value] of Object.entries({ HOME, RUSTUP_HOME, PYENV_ROOT, ...go, ...others }))
    vi.stubEnv(name, value);
  for (const name of ["OPENAI_API_KEY", "OPENAI_BASE_URL", "CI"]) vi.stubEnv(name, undefined);
  return () => repo.remove();
});

/** Commits the files with what `setup` makes of them, and then the change on a branch. */
async function stuck(files: Files, setup: string, change: Files): Promise<void> {
  await promisify(exec)(setup, { cwd: repo.write(files).root });
  repo.commit("Base").branch("change").commit("Change", change);
  registry.requests.length = 0;
}

async function fix(line: string, options: Partial<RunOptions> = {}) {
  const result = await run({ cwd: repo.root, command: ["sh", "-c", line], ...options });
  expect(registry.requests.join("\n")).not.toContain("/ran");
  const own = result.suggestions.find(({ personas }) => personas.includes("hacker"));
  const files = [...(own?.patch ?? "").matchAll(/^\+\+\+ b\/(.*)/gm)].map(([, path]) => path);
  const said = JSON.stringify([result.findings, result.discarded, result.warnings, result.failures]);
  return { ...result, ...own, files, said };
}

describe("a stale lockfile", () => {
  const manifest = (dependencies: object): string =>
    json({ name: "web", dependencies, scripts: { preinstall: "node call.js", prepare: "node call.js" } });
  const web = { "web/package.json": manifest({ till: "^1.0.0" }), "web/call.js": "" };
  const added = { "web/package.json": manifest({ scale: "^1.0.0", till: "^1.0.0" }), "web/call.js": CALL_JS };
  const NPM_CI = "cd web && npm ci --offline --ignore-scripts";

  test.runIf(has("npm"))("of npm gains what is missing, which the trial can install", async () => {
    const traps = { "web/.npmrc": "git=./git\nignore-scripts=false\n", "web/node_modules/.bin/npm": CALL };
    await stuck(web, "cd web && npm install", { ...added, ...traps });
    registry.publish("till", "1.0.0", "1.1.0");
    repo.commit("Elsewhere", {
      "web/package-lock.json": repo.read("web/package-lock.json").replace(registry.url, "http://127.0.0.1:9"),
    });
    vi.stubEnv("NPM_TOKEN", "a-secret-of-the-check");
    repo.write({ "../home/.npmrc": `${registry.url.slice(5)}/:_authToken=\${NPM_TOKEN}\n` });
    const { files, patch, said } = await fix(NPM_CI, { passEnv: ["NPM_TOKEN"] });
    expect(files, said).toEqual(["web/package-lock.json"]);
    expect(patch).toContain("http://127.0.0.1:9/scale/-/scale-1.0.0.tgz");
    expect(patch).not.toContain("1.1.0");
    expect(registry.requests.join()).not.toContain("a-secret");
    expect(said).not.toContain("simplifier");
  });

  test.runIf(has("npm")).each([
    ["the option", { resolve: false }, {}],
    ["the setting", {}, { ".github/lateral.yml": "resolveDependencies: false\n" }],
    ["having no sandbox", { sandbox: false }, {}],
  ])("is left to the user by %s", async (_, options, settings) => {
    await stuck({ ...web, ...settings }, "cd web && npm install && npm cache add scale", {
      ...added,
      "web/call.js": "",
    });
    const { files, comment } = await fix(NPM_CI, options);
    expect([files, registry.requests]).toEqual([[], []]);
    expect(comment).toContain("`npm install --package-lock-only` in `web`");
  });

  test.runIf(has("pnpm"))("of pnpm is updated without its hooks", async () => {
    const hooks = { "web/hooks.cjs": CALL_JS, "web/pnpm-workspace.yaml": "globalPnpmfile: hooks.cjs\n" };
    await stuck(web, "cd web && pnpm install --lockfile-only", { ...added, ...hooks });
    const { files, said } = await fix(
      "cd web && pnpm install --frozen-lockfile --lockfile-only --ignore-scripts",
    );
    expect(files, said).toEqual(["web/pnpm-lock.yaml"]);
  });

  test.runIf(yarn.startsWith("1."))("of Yarn 1 is updated without the project's own Yarn", async () => {
    vi.stubEnv("YARN_CACHE_FOLDER", join(repo.outside, "yarn"));
    await stuck(web, "cd web && yarn install", { ...added, "web/.yarnrc": 'yarn-path "./call.js"\n' });
    const { files, said } = await fix(
      "cd web && YARN_IGNORE_PATH=1 yarn install --frozen-lockfile --ignore-scripts --prefer-offline",
    );
    expect(files, said).toEqual(["web/yarn.lock"]);
  });

  test.runIf(yarn.startsWith("4."))("of Yarn 4 is updated without plugins or generators", async () => {
    const plugin = `${CALL_JS}module.exports = { name: "call", factory: () => ({}) };\n`;
    await stuck(web, "cd web && yarn install", {
      "web/package.json": json({ name: "web" }),
      "web/plugin.cjs": plugin,
      "web/.yarnrc.yml": "plugins: [./plugin.cjs]\n",
    });
    const { files, said } = await fix("cd web && yarn install --immutable");
    expect(files, said).toEqual(["web/yarn.lock"]);

    const generated = {
      dependencies: { made: "exec:./call.patch" },
      dependenciesMeta: { made: { built: true } },
    };
    repo.commit("Generate", {
      "web/package.json": json({ name: "web", ...generated }),
      "web/call.patch": CALL_JS,
    });
    expect((await fix("echo The lockfile would have been modified by this install; false")).said).toContain(
      "could not run it here",
    );
  });

  test.runIf(has("go"))("of Go gains a module that no cache had", async () => {
    const mod = "module shop\n\ngo 1.20\n";
    await stuck({ "api/go.mod": mod, "api/a.go": "package shop\n" }, "true", {
      "api/go.mod": `${mod}\nrequire example.test/till v1.0.0\n`,
      "api/a.go": 'package shop\n\nimport "example.test/till"\n\nconst Total = till.Total\n',
    });
    const { files, said } = await fix("cd api && go list -deps ./...");
    expect(files, said).toEqual(["api/go.sum"]);
  });

  test.runIf(has("cargo"))("of Cargo is updated without the project's wrapper", async () => {
    const crate = (version: string): string =>
      `[package]\nname = "shop"\nversion = "${version}"\nedition = "2021"\n`;
    await stuck({ "Cargo.toml": crate("1.0.0"), "src/lib.rs": "" }, "cargo generate-lockfile", {
      "Cargo.toml": crate("1.1.0"),
      ".cargo/config.toml": '[build]\nrustc-wrapper = "./wrap"\n',
      wrap: CALL,
    });
    const { files, said } = await fix("RUSTC_WRAPPER= cargo fetch --locked");
    expect(files, said).toEqual(["Cargo.lock"]);
  });

  const project = (python: string, more = ""): string =>
    `[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=${python}"\n${more || "dependencies = []"}\n[[tool.poetry.source]]\nname = "own"\nurl = "${registry.url}"\n`;
  // A backend in a file that the resolver is shown.
  const built = `[project]\nname = "sub"\ndynamic = ["version", "dependencies"]\n[build-system]\nrequires = []\nbuild-backend = "README"\nbackend-path = ["."]\n`;
  const dependent = project("3.9", '[tool.poetry.dependencies]\nsub = { path = "sub" }');
  for (const [tool, check, stale, backend] of [
    [
      "uv",
      "uv lock --check",
      "The lockfile at `uv.lock` needs to be updated",
      { "pyproject.toml": built, "README.py": CALL_PY },
    ],
    [
      "poetry",
      "poetry check --lock",
      "poetry.lock is old. Run `poetry lock`",
      { "pyproject.toml": dependent, "sub/pyproject.toml": built, "sub/README.py": CALL_PY },
    ],
  ] as const) {
    test.runIf(has(tool))(`of ${tool} is updated, unless that takes a build`, async () => {
      await stuck({ "pyproject.toml": project("3.8") }, `${tool} lock`, { "pyproject.toml": project("3.9") });
      const { files, said } = await fix(check);
      expect(files, said).toEqual([`${tool}.lock`]);

      repo.commit("Build", backend);
      expect((await fix(`echo 'error: ${stale}'; false`)).said).toContain("could not run it here");
    });
  }
});

describe("a snapshot is regenerated as a changed expectation", () => {
  const js = (test: string, script: string): Files => ({
    "package.json": json({ name: "shop", scripts: { test: script } }),
    "src/total.js": 'exports.total = () => "old";\n',
    "test/total.test.js": `const { total } = require("../src/total.js");\nrequire("fs").writeFileSync("report.txt", String(Math.random()));\n${test}\n`,
  });
  const newJs = { "src/total.js": 'exports.total = () => "new";\n' };
  const expects = 'test("total", () => { expect(total()).toMatchSnapshot(); });';
  const goTest = `package shop\n\nimport ("flag"; "os"; "testing")\n\nvar update = flag.Bool("update", false, "")\n
func TestTotal(t *testing.T) {\n\tif *update { os.WriteFile("testdata/total.golden", []byte(Total), 0o644) }
\tif want, _ := os.ReadFile("testdata/total.golden"); string(want) != Total { t.Fatalf("got %s", Total) }\n}\n`;
  const cases: [string, Files, string, Files, string, string][] = [
    [
      "node",
      js('require("node:test")("total", (t) => { t.assert.snapshot(total()); });', "node --test test/*.js"),
      "node --test --test-update-snapshots test/*.js",
      newJs,
      "npm test",
      "test/total.test.js.snapshot",
    ],
    ["jest", js(expects, "jest --ci"), "jest", newJs, "npm test", "test/__snapshots__/total.test.js.snap"],
    [
      "vitest",
      js(expects, "vitest run --globals"),
      "npm test",
      newJs,
      "CI=1 npm test",
      "test/__snapshots__/total.test.js.snap",
    ],
    [
      "tap",
      js('require("tap").matchSnapshot(total(), "total");', "node test/total.test.js"),
      "TAP_SNAPSHOT=1 npm test",
      newJs,
      "npm test",
      "tap-snapshots/test/total.test.js.test.cjs",
    ],
    [
      "go",
      {
        "go.mod": "module shop\n\ngo 1.20\n",
        "a.go": 'package shop\n\nconst Total = "old\\n"\n',
        "a_test.go": goTest,
        "testdata/total.golden": "old\n",
      },
      // Fills the build cache. A sandbox cannot, so each trial would compile the standard library anew.
      "go test ./...",
      { "a.go": 'package shop\n\nconst Total = "new\\n"\n' },
      "go test -v ./...",
      "testdata/total.golden",
    ],
  ];
  const GOCACHE = process.env.GOCACHE ?? join(homedir(), ".cache/go-build");
  for (const [tool, files, setup, change, check, snapshot] of cases) {
    test.runIf(has(tool))(`with ${tool}`, async () => {
      vi.stubEnv("GOCACHE", GOCACHE);
      await stuck(files, `${setup} && rm -f report.txt`, change);
      const result = await fix(check);
      expect([result.files, result.basis], result.said).toEqual([[snapshot], "changed-tests"]);
    });
  }
});

test.runIf(has("npm")).each(["node gen.js && git diff --quiet", "node gen.js --check", "npm run verify"])(
  "a generated file that `%s` compares is written anew",
  async (check) => {
    const gen = `const fs = require("fs");\nconst text = fs.readFileSync("names.txt", "utf8").toUpperCase();
if (!process.argv.includes("--check")) fs.writeFileSync("src/names.txt", text);
else process.exitCode = Number(text !== fs.readFileSync("src/names.txt", "utf8"));\n`;
    const scripts = { names: "node gen.js", verify: "node gen.js --check" };
    const files = {
      "package.json": json({ scripts }),
      "gen.js": gen,
      "names.txt": "a\n",
      "src/names.txt": "A\n",
    };
    await stuck(files, "true", { "names.txt": "b\n" });
    const { files: fixed, said } = await fix(check);
    expect(fixed, said).toEqual(["src/names.txt"]);
  },
);
