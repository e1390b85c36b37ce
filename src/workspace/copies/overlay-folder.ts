import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Materials } from "../checkout.ts";
import { foldersAbove, statOf } from "../files.ts";
import type { Mount } from "../sandbox/overlays.ts";
import { HELPER_ENV, remove } from "../scratch.ts";
import { type CopyFolder, withEmptiedFolders } from "./copy-folder.ts";
import type { WrittenTree } from "./trees.ts";

/** Hides paths of lower layers. The mark is a character device 0:0, which any user may make since Linux 5.8. */
class Whiteouts {
  #original = "";

  put(path: string): void {
    mkdirSync(dirname(path), { recursive: true });
    try {
      linkSync(this.#original, path);
    } catch {
      // There is no original yet, or it has as many links as the file system allows.
      execFileSync("mknod", [path, "c", "0", "0"], { env: HELPER_ENV, stdio: "pipe" });
      this.#original = path;
    }
  }
}

/** Makes the tree a layer that covers the user's folder: all that shows through is what is installed. */
export async function coverUserFiles(
  { repository, store, snapshot }: Materials,
  tree: WrittenTree,
  hidden: Set<string>,
  fixtures: string[],
): Promise<void> {
  const { entries } = await store.list(snapshot.head);
  const gone = [...entries.keys()].filter((path) => !tree.listing.entries.has(path));
  const kept = [...tree.listing.entries.keys(), ...fixtures];
  const whiteouts = new Whiteouts();
  for (const path of [".git", ...withEmptiedFolders(gone, kept), ...hidden]) {
    const isCovered =
      statOf(join(tree.folder, path)) ||
      foldersAbove(path).some((folder) => statOf(join(tree.folder, folder))?.isDirectory() === false);
    const isBehindLink = foldersAbove(path).some((folder) =>
      statOf(join(repository.root, folder))?.isSymbolicLink(),
    );
    if (!isCovered && !isBehindLink) whiteouts.put(join(tree.folder, path));
  }
}

/** Three layers: the user's folder, read-only; the commit's files; and an empty one for the patch and the run. */
export class OverlayFolder implements CopyFolder {
  readonly folder: string;
  readonly #work: string;
  readonly #root: string;
  #whiteouts = new Whiteouts();
  #tree = "";

  constructor(place: string, root: string) {
    this.folder = join(place, "upper");
    this.#work = join(place, "work");
    this.#root = root;
  }

  async reset(tree: Pick<WrittenTree, "folder">): Promise<void> {
    if (this.#tree !== "") await remove(this.folder, this.#work);
    this.#tree = tree.folder;
    this.#whiteouts = new Whiteouts();
    // Not recursive: a layer that could not be removed must not be used again.
    mkdirSync(this.folder);
    mkdirSync(this.#work);
  }

  erase(path: string): void {
    this.#whiteouts.put(join(this.folder, path));
  }

  async touched(): Promise<string[]> {
    const below = (folder: string): string[] =>
      readdirSync(join(this.folder, folder), { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? below(join(folder, entry.name)) : [join(folder, entry.name)],
      );
    return below("");
  }

  mountAt(at: string): Mount {
    return { at, lower: [this.#root, this.#tree], upper: [this.folder, this.#work] };
  }
}
