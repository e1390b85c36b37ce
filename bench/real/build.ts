import { existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DEFAULT_CACHE, keyOf } from "./cache.ts";
import { type Edit, type Kind, type RealCase, take, write } from "./case.ts";
import { applyEdit } from "./edits.ts";
import { type Env, git } from "./shell.ts";
import { offlineEnv, onlineEnv, releaseOf, TOOLCHAINS } from "./toolchains.ts";

export const BRANCH = "change";

/** Most source packages leave their `.gitignore` out. */
const IGNORED = ".venv/ __pycache__/ *.egg-info/ node_modules/ coverage/ .nyc_output/ target/".split(" ");

export interface Commit {
  sha: string;
  title: string;
}

export interface BuiltCase {
  name: string;
  kind: Kind;
  /** On the last push, with its dependencies installed. It cannot be moved, since a virtual environment cannot. */
  repository: string;
  command: string[];
  /** The command's whole environment. It needs no network. */
  env: Env;
  /** The green commit that `main` names. */
  base: string;
  /** Three red commits, oldest first. */
  pushes: Commit[];
  /** A patch on the last push. */
  trueFix: string;
}

/** Makes the case's repository in a new or empty folder. Only a case's first build uses the network. */
export function buildCase(c: RealCase, folder: string, cache: string = DEFAULT_CACHE): BuiltCase {
  const { name, kind, project, from } = c;
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length > 0) throw new Error(`${folder} is not empty. Name another folder.`);
  const repository = realpathSync(folder);
  const activated = (env: Env): Env =>
    project.language === "python"
      ? {
          ...env,
          VIRTUAL_ENV: join(repository, ".venv"),
          PATH: join(repository, ".venv/bin") + delimiter + env.PATH,
        }
      : env;

  const builtBefore = join(cache, `${keyOf(name, c)}.built`);
  const env = activated((existsSync(builtBefore) ? offlineEnv : onlineEnv)(project, cache));
  const apply = (edits: Edit[]): void => {
    for (const edit of edits)
      applyEdit(edit, { repository, env, from, release: (version) => releaseOf(project, version, cache) });
    git(repository, ["add", "--all"]);
  };
  const commit = (title: string, edits: Edit[]): Commit => {
    apply(edits);
    git(repository, ["commit", "--message", title]);
    return { sha: git(repository, ["rev-parse", "HEAD"]).trim(), title };
  };

  git(repository, ["init", "--initial-branch=main"]);
  apply([write(".git/info/exclude", `${IGNORED.join("\n")}\n`), take(from)]);
  TOOLCHAINS[project.language].install?.(project, repository, cache, env);
  const base = commit(`Release ${from}`, c.main ?? []).sha;
  git(repository, ["switch", "--create", BRANCH]);
  const pushes = c.pushes.map(({ title, edits }) => commit(title, edits));
  apply(c.fix);
  const trueFix = git(repository, ["diff", "--cached", "--binary"]);
  git(repository, ["reset", "--hard"]);
  writeFileSync(builtBefore, "");

  const command = c.command ?? project.command;
  return {
    name,
    kind,
    repository,
    command,
    env: activated(offlineEnv(project, cache)),
    base,
    pushes,
    trueFix,
  };
}

/** The id of the tree that a patch makes of the last push, or null if it does not apply. */
export function treeAfter({ repository }: BuiltCase, patch: string): string | null {
  try {
    git(repository, ["apply", "--cached"], patch);
    return git(repository, ["write-tree"]).trim();
  } catch {
    return null;
  } finally {
    git(repository, ["reset"]);
  }
}
