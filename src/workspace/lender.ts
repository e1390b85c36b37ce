import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import type { CommandRun, PatchedCommit, WorkingCopy } from "../core/ports.ts";
import type { Sites } from "./blind-spots/python.ts";
import type { Materials } from "./checkout.ts";
import { type ChangeOptions, changesOn } from "./copies/changes.ts";
import { type CopyOptions, copiesOf } from "./copies/copies.ts";
import type { CopyFolder } from "./copies/copy-folder.ts";
import type { Pool } from "./copies/pool.ts";
import { foldersAbove, plainFileIn } from "./files.ts";
import type { Listing } from "./git/store.ts";
import type { Limits } from "./process/limits.ts";
import { pathFolders } from "./process/programs.ts";
import { type Command, supervise } from "./process/supervise.ts";
import { plainLaunch } from "./process/unsandboxed.ts";
import type { Overlay } from "./sandbox/overlays.ts";

const PRINT_MISSING = `for path; do [ -e "$path" ] || [ -L "$path" ] || [ ! -x "\${path%/*}" ] || printf '%s\\0' "$path"; done`;

/** Waits for a copy and a core. `stop` ends a command, and rejects with its reason while the caller still waits. */
export type Lender = <T>(
  tree: PatchedCommit,
  use: (copy: WorkingCopy) => Promise<T>,
  stop?: AbortSignal,
) => Promise<T>;

/** What the commands in a lender's copies can see and take. */
export interface Terms extends CopyOptions, Pick<ChangeOptions, "most"> {
  env: Record<string, string>;
  venvs: string[];
  sites: Sites;
  limits: Limits;
  /** The caches with what a resolver has added. */
  downloads?(): Overlay[];
  /** All lenders share these. */
  cores: Pool<null>;
  tracked<T>(start: () => Promise<T>): Promise<T>;
}

export function lenderOf(materials: Materials, terms: Terms): Lender {
  const { root, subfolder } = materials.repository;
  const { scratch, sandbox, signal, env, venvs, sites, limits, most, cores, tracked } = terms;
  const lendCopy = copiesOf(materials, terms);

  function workingCopy(folder: CopyFolder, listing: Listing, stop?: AbortSignal): WorkingCopy {
    const execute = (what: Command, until?: AbortSignal): Promise<CommandRun> =>
      tracked(async () => {
        const launch =
          sandbox?.launch(folder, what, terms.downloads?.()) ??
          (await plainLaunch(root, sites, folder, what));
        return supervise(launch, join(scratch, `run-${randomUUID()}.log`), limits, signal, until);
      });
    async function missing(paths: string[]): Promise<string[]> {
      if (paths.length === 0) return [];
      const ran = await execute({
        argv: ["/bin/sh", "-c", PRINT_MISSING, "sh", ...paths],
        env: {},
        folder: "",
      });
      if (ran.ended !== "passed") throw new Error("the files that it deleted could not be listed");
      const printed = new Set((await readFile(ran.logPath, "utf8")).split("\0"));
      return paths.filter((path) => printed.has(path));
    }
    // Asking costs a run, so it is kept for the changes that become a patch.
    let hasRunTool = false;
    return {
      run: (argv) => execute({ argv, env, folder: subfolder }, stop),
      runTool(argv, from) {
        hasRunTool = true;
        const bins = ["", ...foldersAbove(`${from}/`)]
          .reverse()
          .map((at) => join(root, at, "node_modules/.bin"));
        const PATH = [...bins, ...venvs.map((venv) => join(venv, "bin")), ...pathFolders(env)].join(
          delimiter,
        );
        return execute({ argv, env: { ...env, PATH }, folder: from }, stop);
      },
      changes: () =>
        changesOn(folder, listing, materials, { most, ...(hasRunTool && sandbox?.overlays && { missing }) }),
      async written(ending) {
        const paths = (await folder.touched()).filter(
          (path) => path.endsWith(ending) && plainFileIn(folder.folder, path),
        );
        return paths.values().map((path) => createReadStream(join(folder.folder, path), "utf8"));
      },
    };
  }

  return (tree, use, stop) =>
    tracked(() =>
      lendCopy(
        tree,
        (folder, listing) => cores.lend(() => use(workingCopy(folder, listing, stop)), stop),
        stop,
      ),
    );
}
