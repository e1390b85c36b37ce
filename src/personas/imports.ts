import { posix } from "node:path";
import { isTestPath } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import { isGenerated } from "../logs/places.ts";

const IMPORT_LINE = /^\s*(?:import|from|(?:pub )?(?:use|mod)|#include)\b|\bfrom ["']|\brequire\(/;
const LONGEST_LINE = 300;
/** These are imported by the name of their folder. */
const FRONT_FILE = /\/(?:index\.\w+|__init__\.py|mod\.rs)$/;
/** A name that more files share says nothing about which one is meant. */
const MOST_NAMESAKES = 2;
const LARGEST_GO_PACKAGE = 6;

interface File {
  path: string;
  text: string;
}

/** The other files that these probably use, going by names alone. The cause is often one step from the failure. */
export function importedBy(files: File[], paths: string[]): string[] {
  const code = paths.filter((path) => !isGenerated(path) && !isTestPath(path));
  const byName = Map.groupBy(code, (path) => posix.parse(path.replace(FRONT_FILE, "")).name);
  const used = files.flatMap((file) => {
    if (file.path.endsWith(".go")) return goPackageOf(file, code);
    return importedNames(file).flatMap((name) => {
      const namesakes = byName.get(name)?.filter((path) => languageOf(path) === languageOf(file.path)) ?? [];
      return namesakes.length <= MOST_NAMESAKES ? namesakes : [];
    });
  });
  return unique(used).filter((path) => !files.some((file) => file.path === path));
}

function importedNames({ text }: File): string[] {
  return text
    .split("\n")
    .filter((line) => line.length <= LONGEST_LINE && IMPORT_LINE.test(line))
    .flatMap((line) => line.match(/[\w-]+/g) ?? []);
}

/** The files of a Go package use each other without an import. */
function goPackageOf(file: File, code: string[]): string[] {
  const folder = posix.dirname(file.path);
  const members = code.filter((path) => path.endsWith(".go") && posix.dirname(path) === folder);
  return members.length <= LARGEST_GO_PACKAGE ? members : [];
}

function languageOf(path: string): string {
  return posix
    .extname(path)
    .replace(/^\.[cm]?[jt]sx?$/, ".js")
    .replace(/^\.(?:h|hpp|cc|cpp)$/, ".c");
}
