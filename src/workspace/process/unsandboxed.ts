import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { redirectEditables, type Sites } from "../blind-spots/python.ts";
import type { CopyFolder } from "../copies/copy-folder.ts";
import { isWithin, repoint, textOf } from "../files.ts";
import { remove } from "../scratch.ts";
import type { Command, Launch } from "./supervise.ts";

/** Without a sandbox the copy has a path of its own, so all that names the repository is made to name the copy. */
export async function plainLaunch(
  root: string,
  sites: Sites,
  { folder: copy }: CopyFolder,
  { argv, env: given, folder }: Command,
): Promise<Launch> {
  const place = dirname(copy);
  const temp = join(place, ".tmp");
  await remove(temp);
  mkdirSync(temp);
  const cwd = join(copy, folder);
  const env = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, repoint(value, root, copy)]),
  );
  return {
    kind: "plain",
    argv: argv.map((word) => repoint(word, root, copy)),
    cwd,
    env: {
      ...env,
      ...redirectEditables(root, copy, sites, join(place, ".python"), env.PYTHONPATH),
      ...(sharesCargoOutput(env, copy) ? { CARGO_TARGET_DIR: join(copy, "target") } : {}),
      PWD: cwd,
      TMPDIR: temp,
    },
    place,
    aliases: [[copy, root]],
  };
}

/** Output outside the copy would overwrite the user's, and outlive the trial. */
function sharesCargoOutput(env: Record<string, string>, copy: string): boolean {
  const chosen = env.CARGO_TARGET_DIR ?? env.CARGO_BUILD_TARGET_DIR;
  if (chosen !== undefined) return chosen.startsWith("/") ? !isWithin(copy, chosen) : chosen.startsWith("..");
  const settings = textOf(join(env.CARGO_HOME ?? join(env.HOME ?? "/", ".cargo"), "config.toml"));
  return /^[ \t]*(?:build\.)?target-dir\b/m.test(settings ?? "");
}
