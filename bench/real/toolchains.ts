import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { z } from "zod";
import { cachedFolder, keyOf, sha256 } from "./cache.ts";
import type { Language, Project } from "./projects.ts";
import { type Env, execute, succeed } from "./shell.ts";

/** Whatever has no pinned version is resolved as of this moment. */
const RESOLVED_AT = "2025-02-20T00:00:00Z";

/** Cases run on the Node that runs the benchmark. */
const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);

interface Toolchain {
  needs: string;
  /** A shell line that succeeds if all of that is installed. */
  probe: string;
  /** Keeps the tools' own downloads in the cache. */
  settings(cache: string): Env;
  offline: Env;
  /** Puts a release's files in `source`, below the folder, and gives the release's hash. */
  download(project: Project, version: string, folder: string, cache: string): string;
  install?(project: Project, repository: string, cache: string, env: Env): void;
}

const python: Toolchain = {
  needs: "Python 3.11 or later, with pip and venv",
  probe: "python3 -c 'import ensurepip, pip, tomllib'",
  settings: (cache) => ({ UV_CACHE_DIR: join(cache, "uv"), UV_EXCLUDE_NEWER: RESOLVED_AT }),
  offline: { UV_OFFLINE: "1" },
  download(project, version, folder, cache) {
    // pip runs a source package's build backend, so it must check the hash first.
    const pin = `${project.package}==${version} --hash=sha256:${project.releases[version]}`;
    writeFileSync(join(folder, "pin.txt"), pin);
    const options = ["--no-deps", "--no-binary", project.package, "--require-hashes", "-r", "pin.txt"];
    succeed(["python3", "-m", "pip", "download", ...options], folder, onlineEnv(project, cache));
    return unpack(join(folder, "*.tar.gz"), folder);
  },
  install(project, repository, cache, env) {
    const interpreter = succeed(["python3", "--version"], repository, env);
    const wheels = cachedFolder(
      cache,
      keyOf(`${project.name}-tools`, [project.tools, interpreter]),
      (folder) => {
        const options = ["--no-deps", "--only-binary", ":all:", ...project.tools];
        succeed(["python3", "-m", "pip", "download", ...options], folder, onlineEnv(project, cache));
      },
    );
    const install = [".venv/bin/pip", "install", "--no-index", "--no-deps"];
    succeed(["python3", "-m", "venv", ".venv"], repository, env);
    succeed([...install, "--find-links", wheels, ...project.tools], repository, env);
    succeed([...install, "--no-build-isolation", "--editable", "."], repository, env);
  },
};

const javascript: Toolchain = {
  needs: "npm",
  probe: "npm --version",
  settings: (cache) => ({
    npm_config_cache: join(cache, "npm"),
    npm_config_before: RESOLVED_AT,
    npm_config_ignore_scripts: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  }),
  offline: { npm_config_offline: "true" },
  download(project, version, folder, cache) {
    succeed(["npm", "pack", `${project.package}@${version}`], folder, onlineEnv(project, cache));
    return unpack(join(folder, "*.tgz"), folder);
  },
  install(project, repository, cache, env) {
    const installed = cachedFolder(
      cache,
      keyOf(`${project.name}-tools`, [project.tools, RESOLVED_AT]),
      (folder) => {
        writeFileSync(join(folder, "package.json"), "{}");
        succeed(["npm", "install", ...project.tools], folder, onlineEnv(project, cache));
      },
    );
    succeed(["cp", "-a", join(installed, "node_modules"), "."], repository, env);
  },
};

const go: Toolchain = {
  needs: "Go, with gofmt",
  probe: "go version && gofmt </dev/null",
  settings: (cache) => ({
    GOPATH: join(cache, "go"),
    GOMODCACHE: join(cache, "go/pkg/mod"),
    GOCACHE: join(cache, "go-build"),
    GOFLAGS: "-modcacherw",
    GOTOOLCHAIN: "local",
  }),
  offline: { GOPROXY: "off" },
  download(project, version, folder, cache) {
    const env = onlineEnv(project, cache);
    const json = succeed(["go", "mod", "download", "-json", `${project.package}@${version}`], folder, env);
    const { Dir, Sum } = z.object({ Dir: z.string(), Sum: z.string() }).parse(JSON.parse(json));
    succeed(["cp", "-R", Dir, "source"], folder, env);
    succeed(["chmod", "-R", "u+w", "source"], folder, env);
    return Sum;
  },
  // This also builds the standard library, which a sandbox would otherwise do for every run.
  install: (_project, repository, _cache, env) => void succeed(["go", "test", "-run=^$"], repository, env),
};

const rust: Toolchain = {
  needs: "Rust, with cargo and rustfmt",
  probe: "cargo fmt --version",
  settings: (cache) => ({ CARGO_HOME: join(cache, "cargo"), RUSTUP_HOME: process.env.RUSTUP_HOME }),
  offline: { CARGO_NET_OFFLINE: "true" },
  download(project, version, folder, cache) {
    succeed(["cargo", "info", `${project.package}@${version}`], folder, onlineEnv(project, cache));
    return unpack(join(cache, `cargo/registry/cache/*/${project.package}-${version}.crate`), folder);
  },
};

export const TOOLCHAINS: Record<Language, Toolchain> = { python, javascript, go, rust };

function unpack(pattern: string, folder: string): string {
  const [archive = pattern] = globSync(pattern);
  mkdirSync(join(folder, "source"));
  succeed(["tar", "-xzf", archive, "-C", "source", "--strip-components=1"], folder, { PATH });
  return sha256(readFileSync(archive));
}

/** With the user's own settings, which may be the way to the registries. */
export function onlineEnv({ language }: Project, cache: string): Env {
  return { ...process.env, PATH, ...TOOLCHAINS[language].settings(cache) };
}

/** With nothing of the user's but the tools, and so with no model. */
export function offlineEnv({ language }: Project, cache: string): Env {
  const { settings, offline } = TOOLCHAINS[language];
  return { PATH, HOME: process.env.HOME, LANG: "C.UTF-8", ...settings(cache), ...offline };
}

/** The folder that holds a release's files. */
export function releaseOf(project: Project, version: string, cache: string): string {
  const pinned = project.releases[version];
  if (pinned === undefined) throw new Error(`${project.name} ${version} has no hash. Add it to projects.ts.`);
  const folder = cachedFolder(cache, keyOf(`${project.name}-${version}`, pinned), (into) => {
    const hash = TOOLCHAINS[project.language].download(project, version, into, cache);
    if (hash !== pinned)
      throw new Error(
        `${project.name} ${version} came with the hash ${hash}, not ${pinned}. Check the registry.`,
      );
  });
  return join(folder, "source");
}

export function requireToolchains(projects: Project[], env: Env = { ...process.env, PATH }): void {
  for (const { needs, probe } of new Set(projects.map(({ language }) => TOOLCHAINS[language]))) {
    if (execute(["/bin/sh", "-c", probe], tmpdir(), env).status !== 0)
      throw new Error(
        `These cases need ${needs}, but \`${probe}\` failed. Install it, or choose others with --only.`,
      );
  }
}
