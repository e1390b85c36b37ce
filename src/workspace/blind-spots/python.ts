import { execFile } from "node:child_process";
import { basename, delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { z } from "zod";
import {
  existing,
  isWithin,
  namesIn,
  putFile,
  readJson,
  realPathOf,
  repoint,
  statOf,
  textOf,
} from "../files.ts";
import { findProgram } from "../process/programs.ts";
import type { BlindSpot } from "./blind-spot.ts";

const ASK_FOR_SITES = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";
const ASK_MS = 10_000;
/** Where Poetry, Pipenv and virtualenvwrapper keep every project's virtualenv. */
const SHARED_VENV_FOLDERS = [".cache/pypoetry/virtualenvs", ".local/share/virtualenvs", ".virtualenvs"];
const PYTEST_SETTINGS = ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"];
const originSchema = z.object({
  url: z.string().startsWith("file:///"),
  dir_info: z.object({ editable: z.boolean().optional() }),
});

/** `site-packages` folders. */
export interface Sites {
  /** Those of the Python that the command is likely to run. */
  active: string[];
  /** Those that a tool such as Poetry may choose. */
  others: string[];
}

export async function findSites(
  program: string,
  venvs: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Sites> {
  const inVenv = (venv: string): string[] =>
    namesIn(join(venv, "lib")).map((name) => join(venv, "lib", name, "site-packages"));
  const shared = SHARED_VENV_FOLDERS.map((folder) => join(env.HOME ?? "/", folder)).flatMap((folder) =>
    namesIn(folder).map((name) => join(folder, name)),
  );
  const others = existing(shared.flatMap(inVenv));
  const own = dirname(dirname(program));
  if (statOf(join(own, "pyvenv.cfg"))) return { active: existing(inVenv(own)), others };
  const python = /^python[\d.]*$/.test(basename(program)) ? program : findProgram("python3", cwd, env);
  // Only the interpreter knows where a shim, such as pyenv's, leads.
  const answer =
    python &&
    (await promisify(execFile)(python, ["-B", "-c", ASK_FOR_SITES], { cwd, env, timeout: ASK_MS }).catch(
      () => null,
    ));
  return {
    active: existing([...venvs.flatMap(inVenv), ...(answer ? answer.stdout.split("\n") : [])]),
    others,
  };
}

/** What an editable install consists of: folders on the search path, and modules that map names to folders. */
function editablesIn(sites: string[]): { folders: string[]; finders: string[] } {
  const files = sites.flatMap((site) => namesIn(site).map((name) => join(site, name)));
  const lines = files
    .filter((file) => file.endsWith(".pth"))
    .flatMap((file) => (textOf(file) ?? "").split("\n"));
  return {
    folders: existing(lines.map((line) => line.trim())),
    finders: files.filter((file) => /editable[^/]*\.py$/.test(file)),
  };
}

/** Those that lead into the repository from outside it. */
function editables(root: string, { active, others }: Sites): { folders: string[]; finders: string[] } {
  const { folders, finders } = editablesIn([...active, ...others].filter((site) => !isWithin(root, site)));
  return {
    folders: folders.filter((folder) => isWithin(root, folder)),
    finders: finders.filter((file) => repoint(textOf(file) ?? "", root, "") !== (textOf(file) ?? "")),
  };
}

/** Where the packages are that the command's Python has as editable installs. */
export function editableSources({ active }: Sites): string[] {
  const { folders, finders } = editablesIn(active);
  const mapped = finders.flatMap((file) => textOf(file)?.match(/(?<=')\/[^'\n]+/g) ?? []);
  return [...folders, ...existing(mapped.flatMap((path) => [path, `${path}.py`]))];
}

/** A `PYTHONPATH` that puts the copy before editable installs in environments outside the repository. */
export function redirectEditables(
  root: string,
  copy: string,
  sites: Sites,
  shims: string,
  current: string | undefined,
): Record<string, string> {
  const { folders, finders } = editables(root, sites);
  for (const finder of finders)
    putFile(join(shims, basename(finder)), repoint(textOf(finder) ?? "", root, copy));
  const ours = [
    ...(finders.length > 0 ? [shims] : []),
    ...folders.map((folder) => repoint(folder, root, copy)),
  ];
  return ours.length === 0 ? {} : { PYTHONPATH: [...(current ? [current] : []), ...ours].join(delimiter) };
}

/** For a copy that is not at the repository's path, where only `PYTHONPATH` leads Python to it. */
export function unredirected(root: string, sites: Sites, command: string[]): BlindSpot[] {
  const { folders, finders } = editables(root, sites);
  const dropsPath = /\bpython[\d.]* (?:-\w+ )*-[A-Za-z]{0,5}[IE]|\bPYTHONPATH\b|\benv -i\b/.test(
    command.join(" "),
  );
  if (!dropsPath || folders.length + finders.length === 0) return [];
  const reason =
    "an editable install outside the repository leads to the unpatched files, and the command ignores PYTHONPATH. Use bubblewrap.";
  return [{ covers: (path) => path.endsWith(".py"), reason }];
}

/** The repository's packages that are installed as a copy, or from another checkout. */
export function pythonBlindSpots(root: string, { active }: Sites, env: NodeJS.ProcessEnv): BlindSpot[] {
  const settings = PYTEST_SETTINGS.map((name) => textOf(join(root, name)) ?? "").join("\n");
  if (/\bsrc\b/.test(env.PYTHONPATH ?? "") || /^pythonpath\b/m.test(settings)) return [];
  const installs = active.flatMap((site) =>
    namesIn(site)
      .filter((name) => name.endsWith(".dist-info"))
      .map((name) => join(site, name)),
  );
  return installs.flatMap((info): BlindSpot[] => {
    const origin = readJson(join(info, "direct_url.json"), originSchema);
    const from = origin && realPathOf(fileURLToPath(origin.url));
    if (!origin || !from) return [];
    const name = basename(info).split("-")[0];
    // Python finds a package in the current folder first, but never one under `src`.
    const sources = join(isWithin(root, from) ? relative(root, from) : "", "src");
    if (isWithin(root, from)) {
      if (origin.dir_info.editable) return [];
      const reason = `the Python package ${name} is installed as a copy. Install it with 'pip install -e', or in the command.`;
      return [
        {
          covers: (path) =>
            isWithin(sources, path) && statOf(join(dirname(info), relative(sources, path))) !== null,
          reason,
        },
      ];
    }
    const reason = `the Python package ${name} is installed from ${from}. Install it from this checkout with 'pip install -e'.`;
    return [
      {
        covers: (path) =>
          isWithin(sources, path) &&
          /^src\/[^/]+\//.test(path) &&
          path.endsWith(".py") &&
          statOf(join(from, path)) !== null,
        reason,
      },
    ];
  });
}
