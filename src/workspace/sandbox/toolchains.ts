import { basename, dirname, join } from "node:path";
import { isWithin, namesIn, realPathOf, statOf, textOf } from "../files.ts";
import { interpreterOf, isExecutable } from "../process/programs.ts";
import { below } from "./expand.ts";
import { INSTALLATION_PARTS, INSTALLER_MARKS } from "./places.ts";

/**
 * What these programs, and those in these folders, need in order to run. The paths may lead through links.
 * `isNarrow` is false for the folders that hold more than one thing, such as the home folder or `~/projects`.
 */
export function toolchains(
  folders: string[],
  programs: string[],
  root: string,
  isNarrow: (path: string) => boolean,
): string[] {
  const needed = new Set<string>();
  const isNew = (path: string): boolean => needed.size < needed.add(path).size;
  const isProject = (folder: string): boolean => statOf(join(folder, ".git")) !== null;

  function installationOf(folder: string): string[] {
    const prefix = dirname(folder);
    if (!/^(?:s?bin|condabin|shims)$/.test(basename(folder)) || !isNarrow(prefix)) return [];
    if (basename(folder) === "shims" || below(prefix, INSTALLER_MARKS).length > 0) return [prefix];
    if (isProject(prefix) || below(prefix, ["lib", "lib64", "libexec"]).length === 0) return [];
    return below(prefix, INSTALLATION_PARTS).filter(
      (part) => basename(part) === "Homebrew" || !isProject(part),
    );
  }

  function addFolder(folder: string): void {
    const real = realPathOf(folder);
    if (real === null || !isNew(folder)) return;
    const venv = textOf(join(real, "../pyvenv.cfg"));
    // The project's own scripts and links have no say in what is shown.
    if (isWithin(root, real) && venv === null) return;
    for (const part of installationOf(real)) needed.add(part);
    const base = /^home *= *(\/.*)$/m.exec(venv ?? "")?.[1];
    for (const python of base ? below(base, ["python*"]) : []) addProgram(python);
    for (const name of namesIn(real)) addProgram(join(real, name));
  }

  function addProgram(path: string): void {
    const real = realPathOf(path);
    // The system's own programs are many, and are shown already.
    if (real === null || [path, real].every((at) => /^\/usr\/(?!local\/)/.test(at))) return;
    if (!isExecutable(real) || !isNew(path)) return;
    // A virtualenv's Python is a link, and finds its packages beside the link.
    for (const folder of [dirname(path), dirname(real)].filter((at) => !needed.has(at))) {
      const packages = /^.*?\/node_modules(?=\/)/.exec(`${folder}/`)?.[0];
      if (packages) needed.add(packages);
      else if (installationOf(folder).length > 0) addFolder(folder);
      else if (isWithin("/opt", folder) && !isProject(folder)) needed.add(folder);
    }
    const interpreter = interpreterOf(real);
    if (interpreter) addProgram(interpreter);
  }

  for (const folder of folders) addFolder(folder);
  for (const program of programs) addProgram(program);
  return [...needed];
}
