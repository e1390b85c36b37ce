import { dirname, resolve } from "node:path";
import { unique } from "../../core/text.ts";
import { existing, foldersAbove, isWithin, linksOn, realPathOf, statOf } from "../files.ts";
import { homesOf } from "../homes.ts";
import { findProgram, interpreterOf } from "../process/programs.ts";
import { TEMPORARY } from "./places.ts";
import { KERNEL_PATH, type Needs, shows, type View } from "./view.ts";

/** Words that stand right before or after a path that could not be had. */
const COMPLAINT =
  /no such file(?: or directory)?|: not found|not found:|does(?: not|n't) exist|bad interpreter|cannot execute|read-only file system|ENOENT|(?:NoSuchFile|FileNotFound)Exception|(?:cannot|can't|could not|couldn't|unable to|failed to) (?:open|read|find|access|load|run|cd to)/i;
// biome-ignore lint/suspicious/noControlCharactersInRegex: Node's own way to strip colours takes quadratic time.
const COLOUR = /\x1b\[[\d;]*m/g;
const MAX_PATH_CHARS = 1_000;
/** A failure's cause is among its first complaints or its last. */
const MOST_PATHS_AT_EACH_END = 2_000;
const MOST_FOLDERS_UP = 8;

/** The paths that the output complains of, which exist outside the sandbox and not in it. */
export function hiddenPathsIn(
  output: string,
  view: View,
  { root, cwd, env }: Pick<Needs, "root" | "cwd" | "env">,
): string[] {
  const temps = existing(TEMPORARY);
  const present = [root, ...view.keys()];
  const isThere = (real: string): boolean =>
    isWithin(root, real) ||
    KERNEL_PATH.test(real) ||
    shows(view, real) ||
    present.some((path) => isWithin(real, path));
  /** Tests leave files in /tmp, and make them anew in the sandbox's. The user's own folders there are another matter. */
  function isLeftover(path: string): boolean {
    const top = [...foldersAbove(path), path].find((at) => temps.includes(dirname(at)));
    return top !== undefined && ![root, ...homesOf(env)].some((own) => isWithin(top, own));
  }

  function hidden(path: string, isScript = true): string[] {
    const real = realPathOf(path);
    // Browsers complain of the desktop's sockets in every run, and to add Docker's would undo the sandbox.
    if (real === null || statOf(real)?.isSocket()) return [];
    const way = [...linksOn(path), real];
    if (way.some((at) => KERNEL_PATH.test(at))) return [];
    if (!way.every(isThere)) return [isWithin(root, path) ? real : path];
    // A script is said to be missing when its interpreter is.
    const interpreter = isScript ? interpreterOf(real) : null;
    return interpreter ? hidden(interpreter, false) : [];
  }

  const texts = unique(complainedOf(output));
  const examined = unique([
    ...texts.slice(0, MOST_PATHS_AT_EACH_END),
    ...texts.slice(-MOST_PATHS_AT_EACH_END),
  ]);
  return unique(
    examined.flatMap((text) => {
      if (text.startsWith("/")) return isLeftover(resolve(text)) ? [] : hidden(resolve(text));
      const path = readings(text, cwd).find((at) => realPathOf(at) !== null) ?? findProgram(text, cwd, env);
      return path === null ? [] : hidden(path);
    }),
  );
}

/** A test may run in a folder below the command's, as Go's do, so each `../` may be one that leads back up to it. */
function readings(relative: string, cwd: string): string[] {
  const rest = relative.startsWith("../../") ? readings(relative.slice("../".length), cwd) : [];
  return [resolve(cwd, relative), ...rest];
}

/** The texts next to each complaint that may be a path. The disk decides which are. */
function complainedOf(output: string): string[] {
  return output
    .replace(COLOUR, "")
    .split(/[\r\n]+/)
    .flatMap((line) => {
      const pieces = line.split(COMPLAINT);
      return pieces
        .slice(1)
        .flatMap((after, at) => [
          ...lastPathIn((pieces[at] ?? "").slice(-MAX_PATH_CHARS)),
          ...firstPathIn(after.slice(0, MAX_PATH_CHARS)),
        ]);
    })
    .filter((text) => /\w/.test(text) && !text.startsWith("../".repeat(MOST_FOLDERS_UP)));
}

/** As in `cat: 'PATH': `, `open PATH: ` and `PATH (`. */
function lastPathIn(before: string): string[] {
  const text = before.replace(/:? ?\(?$/, "");
  if (/['"`’]$/.test(text))
    return text
      .slice(0, -1)
      .split(/['"`‘]/)
      .slice(-1);
  const words = (text.split(": ").at(-1) ?? "").split(" ");
  const start = words.findLastIndex((word) => /^\.{0,2}\//.test(word));
  return [words.slice(start).join(" ")];
}

/** As in `: 'PATH'`, `, open 'PATH'` and ` jarfile PATH`. */
function firstPathIn(after: string): string[] {
  const [, quoted, bare = ""] = /^[:,]? (?:[a-z]+:? ){0,2}(?:['"`‘]([^'"`’]*)|(.*))/.exec(after) ?? [];
  return quoted === undefined ? [bare.split(/: | \(/)[0] ?? "", bare.split(" ")[0] ?? ""] : [quoted];
}
