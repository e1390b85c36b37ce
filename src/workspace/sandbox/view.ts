import { basename, dirname, join, resolve } from "node:path";
import { SetupError } from "../../core/setup-error.ts";
import { oneLine, unique } from "../../core/text.ts";
import { existing, foldersAbove, isWithin, linksOn, realPathOf, statOf, textOf } from "../files.ts";
import { absolute, homesOf } from "../homes.ts";
import { findProgram, pathFolders } from "../process/programs.ts";
import { below, expand } from "./expand.ts";
import * as places from "./places.ts";
import { toolchains } from "./toolchains.ts";

/** The sandbox has its own. */
export const KERNEL_PATH: RegExp = /^\/(?:proc|dev(?!\/shm\/))(?:\/|$)/;
/** Where a tool's settings say that its cache, its mirror or its certificates are. */
const PLACE_SETTING =
  /(?:<localRepository>|^[ \t]*(?:directory|local-registry|target-dir|cache|cache-dir|store-dir|find-links|cafile|cainfo|GO(?:MOD)?CACHE)[ \t]*=[ \t]*"?)([~/][^"<\r\n]*)/gm;
const GIT_INCLUDE = /^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm;

/**
 * - `empty`: a writable folder with nothing of the user's in it.
 * - `tool`: takes writes and forgets them. Without overlays, a folder is read-only.
 * - `work-cache`: the same, but without overlays it starts empty.
 * - `settings`: a file without its secrets.
 * - `link`, `folder`: there only so that a path leads where it does outside.
 */
export type Access = "empty" | "read-only" | "tool" | "work-cache" | "settings" | "link" | "folder";

/** All that the command can see beside the copy, by real path. */
export type View = Map<string, Access>;

export interface Needs {
  root: string;
  cwd: string;
  command: string[];
  /** The command's own environment. */
  env: Record<string, string>;
  passEnv: string[];
  venvs: string[];
  /** Dependencies that are linked in from outside the repository. */
  linked: string[];
  /** The user's `sandboxPaths`, made absolute. */
  added: string[];
  /** Of the paths that the command names, only programs are shown. */
  hidesNamed?: boolean;
}

export function listView(needs: Needs): View {
  const { root, cwd, command, env, passEnv, linked, added } = needs;
  const at = (list: string[]): string[] => expand(list, env, cwd);
  const empty = ["/run", ...at(places.TEMPORARY), ...homesOf(env), ...at(places.TOOL_HOMES)];
  const guarded = [dirname(root), ...existing([...empty, ...at(places.TOO_WIDE)])];
  function isNarrow(path: string): boolean {
    const real = realPathOf(path) ?? "/";
    const stats = statOf(real);
    return (
      stats?.isFile() || (stats?.isDirectory() === true && !guarded.some((place) => isWithin(real, place)))
    );
  }

  const mentioned = pathsIn(command, cwd, env).filter((path) => !isWithin(root, path));
  const named = mentioned.flatMap((path) =>
    path.includes("*") && isNarrow(dirname(path)) ? below(dirname(path), [basename(path)]) : path,
  );
  const program = findProgram(command[0] ?? "", cwd, env);
  const venvs = [...needs.venvs, ...linked, ...named, ...named.map((path) => join(path, "../.."))].filter(
    (path) => statOf(join(path, "pyvenv.cfg")),
  );
  const folders = [
    ...pathFolders(env).map((folder) => resolve(cwd, folder)),
    ...at(places.PROGRAM_FOLDERS),
    ...venvs.map((venv) => join(venv, "bin")),
  ];
  const programs = program === null || isWithin(root, program) ? named : [program, ...named];
  const settings = at(places.SETTINGS);
  const { ofGit = [], ofOthers = [] } = Object.groupBy(settings, (file) =>
    /git\/?config$/.test(file) || file === env.GIT_CONFIG_GLOBAL ? "ofGit" : "ofOthers",
  );
  const tools = [
    ...toolchains(folders, programs, root, isNarrow),
    ...at(places.CACHES),
    ...valuesIn(ofOthers, PLACE_SETTING, env),
    ...unique([root, ...linked].flatMap(foldersAbove)).flatMap((folder) =>
      below(`${folder}/`, places.INHERITED),
    ),
    ...passEnv.flatMap((name) => env[name] ?? []).filter(isFile),
    ...linked,
    ...(needs.hidesNamed ? [] : named),
  ].filter(isNarrow);

  const view = settle([
    ["read-only", added],
    ["empty", empty],
    ["settings", [...settings, ...valuesIn(ofGit, GIT_INCLUDE, env)].filter(isFile)],
    ["read-only", at(places.SYSTEM)],
    ["work-cache", at(places.WORK_CACHES).filter(isNarrow)],
    ["tool", tools],
    ["folder", mentioned.map(dirname).filter((folder) => folder !== "/" && !isFile(folder))],
  ]);
  const installations = unique([...linked, ...tools.map(dirname)]);
  for (const file of existing(installations.flatMap((folder) => below(folder, places.INNER_SETTINGS))))
    if (isFile(file) && shows(view, file) && !existing(added).includes(file)) view.set(file, "settings");
  return view;
}

/** Whether what is at this real path outside is there inside too. */
export function shows(view: View, path: string): boolean {
  const around = ["/", ...foldersAbove(path), path].flatMap((at) => view.get(at) ?? []);
  return (around.findLast((access) => access !== "folder") ?? "empty") !== "empty";
}

export function addedPaths(sandboxPaths: string[], cwd: string, env: NodeJS.ProcessEnv): string[] {
  return sandboxPaths.map((given) => {
    const path = absolute(given, cwd, env);
    if (realPathOf(path) !== null) return path;
    throw new SetupError(
      `the sandbox cannot show '${oneLine(path, 200)}', which does not exist. Correct --sandbox-path, or the Action's sandbox-paths.`,
    );
  });
}

/** Follows links, and leaves out what a folder around it shows already. Of two wishes for a path, the first holds. */
function settle(wishes: [Access, string[]][]): View {
  const wanted: View = new Map();
  for (const [access, paths] of wishes) {
    for (const path of paths) {
      const real = realPathOf(path) ?? (access === "empty" ? path : null);
      const links = real === path ? [] : linksOn(path);
      if (real === null || [...links, real].some((at) => KERNEL_PATH.test(at))) continue;
      for (const link of links) wanted.set(link, "link");
      if (!wanted.has(real)) wanted.set(real, access);
    }
  }
  const view: View = new Map();
  for (const [path, access] of [...wanted].sort(([a], [b]) => a.length - b.length))
    if (["empty", "settings", "work-cache"].includes(access) || !shows(view, path)) view.set(path, access);
  return view;
}

/** Whatever may be a path in the command's words, which may be a script for a shell. */
function pathsIn(command: string[], cwd: string, env: Record<string, string>): string[] {
  const pieces = command.flatMap((word) => {
    const text = word.replace(/\$\{?(\w+)\}?(?="?\/)/g, (whole, name: string) => env[name] ?? whole);
    const unquoted = text.replace(/["']/g, "").split(/[\s=:;,|&<>()`]+/);
    return [text, text.replace(/^[^=]*=/, ""), ...text.split(/["']/), ...unquoted];
  });
  return unique(pieces.map((piece) => absolute(piece.replace(/^-[A-Z](?=[./])/, ""), cwd, env)));
}

function valuesIn(files: string[], setting: RegExp, env: NodeJS.ProcessEnv): string[] {
  return files.flatMap((file) =>
    [...(textOf(file) ?? "").matchAll(setting)].map(([, value = ""]) =>
      absolute(value.trim(), dirname(file), env),
    ),
  );
}

function isFile(path: string): boolean {
  return existing([path]).some((real) => statOf(real)?.isFile());
}
