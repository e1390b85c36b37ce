import { mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileChange } from "../core/change.ts";
import type { Sha } from "../core/history.ts";
import { redirectEditables, type Sites } from "./blind-spots/python.ts";
import type { Materials } from "./checkout.ts";
import { changesOn } from "./copies/changes.ts";
import { copiesOf } from "./copies/copies.ts";
import type { Leftovers } from "./copies/leftovers.ts";
import { putFile, statOf } from "./files.ts";
import { MOST_CHANGED } from "./shell.ts";

/** A plain folder with the project and its dependencies, for another program to work in. */
export interface OpenCopy {
  folder: string;
  /** Variables without which a command there would load the user's own files. */
  env: Record<string, string>;
  /** Writes a file beside the copy, and returns its path. */
  putBeside(name: string, text: string): string;
  changes(): Promise<FileChange[]>;
}

export function openCopy(
  materials: Materials,
  commit: Sha,
  { sites, ...options }: { scratch: string; leftovers: Leftovers; sites: Sites; signal: AbortSignal },
): Promise<OpenCopy> {
  // A pool of its own never lends the folder again.
  const scratch = mkdtempSync(join(options.scratch, "open-"));
  const lend = copiesOf(materials, { ...options, scratch, sandbox: null, parallel: 1 });
  return lend({ commit, changes: [] }, async (copy, listing) => {
    const place = dirname(copy.folder);
    return {
      folder: copy.folder,
      env: redirectEditables(
        materials.repository.root,
        copy.folder,
        sites,
        join(place, ".python"),
        undefined,
      ),
      putBeside(name, text) {
        putFile(join(scratch, name), text);
        return join(scratch, name);
      },
      async changes() {
        if (!statOf(copy.folder)) throw new Error("it has been deleted");
        return changesOn(copy, listing, materials, { most: MOST_CHANGED });
      },
    };
  });
}
