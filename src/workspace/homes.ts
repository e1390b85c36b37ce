import { userInfo } from "node:os";
import { resolve } from "node:path";
import { unique } from "../core/text.ts";
import { existing, isWithin, orNull } from "./files.ts";

/** Accounts such as `daemon` have one of these for a home. */
const NO_HOME = /^\/(?:(?:usr\/)?s?bin)?$/;

/** Java goes by /etc/passwd and not by HOME, so there may be two. A container's user may have neither. */
export function homesOf(env: NodeJS.ProcessEnv): string[] {
  const homes = [env.HOME, orNull(() => userInfo().homedir)];
  return unique(homes.flatMap((home) => (home?.startsWith("/") ? resolve(home) : []))).filter(
    (home) => !NO_HOME.test(home),
  );
}

/** As a shell would take it: from `cwd`, or from the home folder after `~/`. */
export function absolute(path: string, cwd: string, env: NodeJS.ProcessEnv): string {
  return resolve(
    cwd,
    path.replace(/^~(?=\/|$)/, () => homesOf(env)[0] ?? "/"),
  );
}

/** The home folders that are part of the repository, as where dotfiles are kept in git. */
export function homesWithin(root: string, env: NodeJS.ProcessEnv): string[] {
  return existing(homesOf(env)).filter((home) => isWithin(root, home));
}
