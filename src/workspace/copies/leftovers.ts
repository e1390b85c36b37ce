import { basename, dirname, join } from "node:path";
import { isWithin, namesIn, statOf, textOf } from "../files.ts";
import { shows, type View } from "../sandbox/view.ts";
import { scrubSettings } from "../secrets.ts";

/** Caches that go by a file's size and whole seconds, or that choose which tests to run. */
const UNTRUSTED_CACHE =
  /^(?:__pycache__|\.pytest_cache|\.mypy_cache|\.eslintcache|\.testmondata)$|\.(?:py[co]|tsbuildinfo)$/;
/** Maven keeps classes and resources whose sources are gone, and rebuilds a module as a whole anyway. */
const MAVEN_OUTPUT = ["classes", "test-classes", "maven-status", "surefire-reports", "failsafe-reports"];
const SETTINGS_FILE = /^(?:\.env(?:\..+|rc)?|.+\.env|\.npmrc|\.yarnrc\.yml|\.pypirc)$/;
const MOST_FILES_DATED = 20_000;

/** What a copy must not take over from among the installed files. Paths are relative to the root. */
export interface Leftovers {
  hidden: Set<string>;
  /** Settings files, without their credentials. */
  scrubbed: Map<string, string>;
}

interface HomeInCopy {
  root: string;
  installed: string[];
  homes: string[];
  view: View;
  passEnv: string[];
}

export function findLeftovers(root: string, installed: string[], passEnv: string[]): Leftovers {
  const hidden = new Set(datedInTheFuture(root, installed));
  const scrubbed = new Map<string, string>();
  for (const path of installed) {
    const name = basename(path);
    if (UNTRUSTED_CACHE.test(name)) hidden.add(path);
    // A submodule's git folder is not in the copy, and a link that leads nowhere would stop every git command.
    if (statOf(join(root, path, ".git"))) hidden.add(join(path, ".git"));
    if (name === "target" && statOf(join(root, dirname(path), "pom.xml"))) {
      for (const output of MAVEN_OUTPUT) hidden.add(join(path, output));
    }
    const text = SETTINGS_FILE.test(name) ? textOf(join(root, path)) : null;
    const safe = text && scrubSettings(text, passEnv);
    if (safe && safe !== text) scrubbed.set(path, safe);
  }
  return { hidden, scrubbed };
}

/**
 * A home folder in the repository is part of the copy. Of what is installed there, this hides all but the
 * dependencies and what a sandbox would show anyway.
 */
export function hideHome(
  { hidden, scrubbed }: Leftovers,
  { root, installed, homes, view, passEnv }: HomeInCopy,
): void {
  function visit(path: string): void {
    const at = join(root, path);
    if (view.get(at) === "settings") scrubbed.set(path, scrubSettings(textOf(at) ?? "", passEnv));
    else if ([...view.keys()].some((shown) => isWithin(`${at}/`, shown)) || view.get(at) === "empty")
      for (const name of namesIn(at)) visit(join(path, name));
    else if (homes.some((home) => isWithin(home, at)) && !shows(view, at) && !holdsDependencies(at))
      hidden.add(path);
  }
  if (homes.length > 0) for (const path of installed) visit(path);
}

export function holdsDependencies(folder: string): boolean {
  return /^(?:node_modules|vendor)$/.test(basename(folder)) || statOf(join(folder, "pyvenv.cfg")) !== null;
}

/** Build tools take such output for newer than any patch. The search goes breadth first, and is bounded. */
function datedInTheFuture(root: string, installed: string[]): string[] {
  const queue = [...installed];
  const future: string[] = [];
  for (const path of queue) {
    const at = join(root, path);
    const stats = statOf(at);
    if (stats?.isFile() && stats.mtimeMs > Date.now() + 1) future.push(path);
    if (stats?.isDirectory() && queue.length < MOST_FILES_DATED && !holdsDependencies(at)) {
      for (const name of namesIn(at)) queue.push(join(path, name));
    }
  }
  return future;
}
