import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { oneLine } from "../../core/text.ts";
import type { Materials } from "../checkout.ts";
import type { CopyFolder } from "../copies/copy-folder.ts";
import { OverlayFolder } from "../copies/overlay-folder.ts";
import { existing, isWithin, namesIn, putFile, realPathOf, repoint, statOf, textOf } from "../files.ts";
import { findProgram, pathFolders } from "../process/programs.ts";
import type { Command, Launch } from "../process/supervise.ts";
import { scrubSettings } from "../secrets.ts";
import { findCredentials, homesOf } from "./credentials.ts";

const ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"];
const SYSTEM = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"];
const TEMP_FOLDERS = ["/tmp", "/var/tmp"];
/** Toolchains write to these, and they may lie outside the home folder. */
const CACHE_VARIABLES =
  /^(?:(?:CARGO|RUSTUP|GRADLE_USER|XDG_CACHE|PNPM|COREPACK)_HOME|GO(?:PATH|CACHE|MODCACHE)|CARGO_TARGET_DIR|VIRTUAL_ENV|CONDA_PREFIX|(?:UV|PIP)_CACHE_DIR|CCACHE_DIR|npm_config_cache)$/i;
/** Without overlays these start empty, since their tools fail where they cannot write. */
const EMPTIED_CACHE = /^(?:\.npm|uv|ccache)$/;
/** The user's `.git` is covered by the copy's, so its objects are shown here. */
const OBJECT_MOUNTS = ["/run/lateral/objects", "/run/lateral/snapshot"];
const PROBE_MS = 20_000;

interface Mount {
  at: string;
  args: string[];
}

export interface Sandbox {
  /** Whether the copy can be an overlay. Bubblewrap has them since 0.11. */
  overlays: boolean;
  objects: string[];
  launch(copy: CopyFolder, command: Command): Launch;
  hiddenPathsIn(output: string): string[];
}

export interface SandboxOptions {
  scratch: string;
  network: boolean;
  passEnv: string[];
  sandboxPaths: string[];
  /** The user's own environment, which is never passed on. */
  env: NodeJS.ProcessEnv;
  /** The command and its scrubbed environment's values: the paths that they name stay visible. */
  mentions: string[];
  /** Folders outside the repository that it links to. */
  linked: string[];
}

/** A string says why there can be no sandbox. */
export async function openSandbox(materials: Materials, options: SandboxOptions): Promise<Sandbox | string> {
  const { repository, store } = materials;
  const { root } = repository;
  const bwrap = findProgram("bwrap", "/", options.env);
  if (bwrap === null) return "bubblewrap (bwrap) is not installed";
  const base = [...ISOLATION, ...(options.network ? ["--share-net"] : []), ...SYSTEM];
  const problemWith = (args: string[]): Promise<string | null> =>
    promisify(execFile)(bwrap, [...base, ...args, "/bin/sh", "-c", ":"], { env: {}, timeout: PROBE_MS }).then(
      () => null,
      (error: Error & { stderr?: string }) => oneLine(error.stderr || error.message, 200),
    );

  const temps = existing(TEMP_FOLDERS);
  const homes = homesOf(options.env);
  const caches = existing(
    Object.entries(options.env).map(([name, value]) => (CACHE_VARIABLES.test(name) ? value : undefined)),
  );
  const inTemp = keptInTemp(temps, [root, ...homes, ...options.linked, ...options.mentions]);
  const writable = existing([...homes, ...caches, ...options.linked, ...inTemp]).filter(
    (path) => !isWithin(root, path) && path !== "/" && !temps.includes(path),
  );
  const [problem, overlays, ...overlaid] = await Promise.all([
    problemWith([]),
    trialOverlay(root, options.scratch).then(
      async (args) => args !== null && (await problemWith(args)) === null,
    ),
    ...writable.map(async (path) => (await problemWith(throwaway(path))) === null),
  ]);
  if (problem !== null) return `bubblewrap does not work here (${problem})`;

  const mounts: Mount[] = [
    ...existing([...temps, "/run"]).map(empty),
    ...writable.flatMap((path, at) =>
      overlaid[at] ? [{ at: path, args: throwaway(path) }] : withoutOverlay(path, homes, options),
    ),
    ...(options.network
      ? existing(["/etc/resolv.conf"])
          .filter((path) => isWithin("/run", path))
          .map((path) => readOnly(path))
      : []),
    ...[repository.objects, store.objects].map((folder, at) => readOnly(folder, OBJECT_MOUNTS[at])),
    ...credentialMounts(materials, options).filter(({ at }) => !isWithin(root, at) || homes.includes(root)),
  ];
  return {
    overlays,
    objects: OBJECT_MOUNTS,
    hiddenPathsIn: () => [],
    launch(copy, { argv, env, folder }) {
      // A mount must come after those that it lies in.
      const all = [...mounts, { at: root, args: copy.mountAt(root) }].sort(
        (a, b) => a.at.length - b.at.length,
      );
      const cwd = join(root, folder);
      const PATH = pathFolders(env)
        .map((bin) => (isWithin("/run", bin) ? (realPathOf(bin) ?? bin) : bin))
        .join(delimiter);
      const variables = Object.entries({ ...env, PATH, TMPDIR: "/tmp", TMP: "/tmp", TEMP: "/tmp" }).flatMap(
        (pair) => ["--setenv", ...pair],
      );
      return {
        kind: "sandboxed",
        bwrap,
        argv,
        options: [...base, ...all.flatMap(({ args }) => args), ...variables, "--chdir", cwd],
      };
    },
  };
}

async function trialOverlay(root: string, scratch: string): Promise<string[] | null> {
  const place = join(scratch, "probe");
  const copy = new OverlayFolder(place, root);
  try {
    mkdirSync(join(place, "tree"), { recursive: true });
    await copy.reset({ folder: join(place, "tree") });
    copy.erase(".git");
    return copy.mountAt(root);
  } catch {
    return null;
  }
}

/** The sandbox has its own /tmp. Of the real one it sees the top-level entries that the command may need. */
function keptInTemp(temps: string[], mentions: string[]): string[] {
  const text = mentions.join("\n");
  const paths = temps.flatMap((temp) => namesIn(temp).map((name) => join(temp, name)));
  return paths.filter((path) => repoint(text, path, "") !== text && !statOf(path)?.isSocket());
}

/** Writable in memory, and forgotten after the run. */
function throwaway(path: string): string[] {
  return ["--overlay-src", path, "--tmp-overlay", path];
}

function empty(at: string): Mount {
  return { at, args: ["--tmpfs", at] };
}

function readOnly(path: string, at: string = path): Mount {
  return { at, args: ["--ro-bind-try", path, at] };
}

/** The home folder takes new files, and what is in it already is read-only. */
function withoutOverlay(path: string, homes: string[], options: SandboxOptions): Mount[] {
  const { env, scratch } = options;
  if (basename(path) === "go-build" || existing([env.GOCACHE]).includes(path)) {
    // Go finds cached results by their content, so runs can share them and only the first builds the standard library.
    const shared = join(scratch, "go-build");
    mkdirSync(shared, { recursive: true });
    return [{ at: path, args: ["--bind", shared, path] }];
  }
  if (EMPTIED_CACHE.test(basename(path)) || existing([env.CARGO_TARGET_DIR]).includes(path))
    return [empty(path)];
  if (statOf(path)?.isSymbolicLink())
    return [{ at: path, args: ["--symlink", realPathOf(path) ?? "/dev/null", path] }];
  const takesFiles = homes.includes(path) || basename(path) === ".cache" || path === env.XDG_CACHE_HOME;
  if (!takesFiles) return [readOnly(path)];
  return [empty(path), ...namesIn(path).flatMap((name) => withoutOverlay(join(path, name), homes, options))];
}

function credentialMounts({ repository }: Materials, { env, passEnv, scratch }: SandboxOptions): Mount[] {
  const { hidden, settings } = findCredentials(repository, env, passEnv);
  const replace = (path: string, text: string, name: string): Mount => {
    putFile(join(scratch, name), text);
    return readOnly(join(scratch, name), path);
  };
  return [
    ...hidden.map((path) => (statOf(path)?.isDirectory() ? empty(path) : replace(path, "", "nothing"))),
    ...settings.flatMap((path, at) => {
      const text = textOf(path) ?? "";
      const scrubbed = scrubSettings(text, passEnv);
      return scrubbed === text ? [] : [replace(path, scrubbed, `settings-${at}`)];
    }),
  ];
}
