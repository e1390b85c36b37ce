import { isUtf8 } from "node:buffer";
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isWithin, namesIn, realPathOf, repoint, statOf } from "../files.ts";
import type { Mount } from "../sandbox/overlays.ts";
import { remove } from "../scratch.ts";
import type { CopyFolder } from "./copy-folder.ts";
import { holdsDependencies } from "./leftovers.ts";
import type { WrittenTree } from "./trees.ts";

/** Installed files that may hold the repository's own path: launchers, editable installs and CMake's build files. */
const HOLDS_PATHS =
  /(?:^|\/)(?:\.?bin\/[^/]+|site-packages\/[^/]*editable[^/]*\.py|pyvenv\.cfg|CMakeCache\.txt|Makefile2?|[^/]+\.(?:pth|egg-link|cmake|make|ninja|rsp|d)|link\.txt)$/;
const LARGE_FILE_BYTES = 4_000_000;
const FILES_PER_TURN = 500;

interface Original {
  source: string;
  stats: Stats;
  isInstalled: boolean;
}

interface Inspection {
  intact: Set<string>;
  /** Changed, or not wanted at all. */
  strays: string[];
}

export interface CopyPlan {
  root: string;
  installed: string[];
  hidden: Set<string>;
  /** Whether the command sees the copy at its own path, and not at the repository's. */
  isMoved: boolean;
  signal: AbortSignal;
}

/** A real copy, made once. Between runs, only what a run has changed is copied again. */
export class ClonedFolder implements CopyFolder {
  readonly folder: string;
  readonly #plan: CopyPlan;
  readonly #openedAt = Date.now();
  readonly #installed = new Map<string, Original>();
  #wanted = new Map<string, Original>();
  /** How each file looked when it was copied. No command can set a file's ctime back. */
  readonly #stamps = new Map<string, string>();
  #steps = 0;

  constructor(place: string, plan: CopyPlan) {
    this.folder = join(place, basename(plan.root) || "repository");
    this.#plan = plan;
  }

  async reset(tree: WrittenTree): Promise<void> {
    const { root, installed } = this.#plan;
    if (this.#installed.size === 0)
      for (const path of installed)
        await this.#list(path, this.#sourceOf(join(root, path)), this.#installed, true);
    this.#wanted = new Map();
    await this.#list("", tree.folder, this.#wanted, false);
    for (const [path, original] of this.#installed) this.#want(path, original);

    const { intact, strays } = await this.#inspect();
    for (const path of strays) await this.#remove(join(this.folder, path));
    for (const [path, original] of this.#wanted) if (!intact.has(path)) await this.#copy(path, original);
  }

  erase(path: string): void {
    rmSync(join(this.folder, path), { force: true, recursive: true });
  }

  async touched(): Promise<string[]> {
    const { intact, strays } = await this.#inspect();
    const fresh = new Map<string, Original>();
    for (const path of strays) await this.#list(path, join(this.folder, path), fresh, false);
    return [...new Map([...this.#wanted, ...fresh])]
      .filter(([path, { stats }]) => !intact.has(path) && !stats.isDirectory())
      .map(([path]) => path);
  }

  mountAt(path: string): Mount {
    return ["--bind", this.folder, path];
  }

  /** Dependencies that are linked in from elsewhere are copied too, or the command would write to them. */
  #sourceOf(path: string): string {
    const real = realPathOf(path);
    const isLinkedIn =
      real !== null &&
      !isWithin(this.#plan.root, real) &&
      (holdsDependencies(path) || basename(path) === "target");
    return isLinkedIn ? real : path;
  }

  async #list(
    path: string,
    source: string,
    into: Map<string, Original>,
    isInstalled: boolean,
  ): Promise<void> {
    const stats = statOf(source);
    if (
      stats === null ||
      (isInstalled && (this.#plan.hidden.has(path) || (stats.isFile() && basename(path) === ".git")))
    )
      return;
    if (!stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink()) return;
    into.set(path, { source, stats, isInstalled });
    await this.#breathe();
    if (stats.isDirectory())
      for (const name of namesIn(source))
        await this.#list(join(path, name), join(source, name), into, isInstalled);
  }

  /** The tree wins over what is installed. A folder that only the head has is made for what is installed in it. */
  #want(path: string, original: Original): void {
    const parent = dirname(path) === "." ? "" : dirname(path);
    const stats = this.#wanted.has(parent) ? null : statOf(dirname(original.source));
    if (stats) this.#want(parent, { source: dirname(original.source), stats, isInstalled: true });
    const hasPlace = !this.#wanted.has(path) && this.#wanted.get(parent)?.stats.isDirectory() === true;
    if (hasPlace) this.#wanted.set(path, original);
  }

  async #inspect(path = "", found: Inspection = { intact: new Set(), strays: [] }): Promise<Inspection> {
    const at = join(this.folder, path);
    const stats = statOf(at);
    const original = this.#wanted.get(path);
    await this.#breathe();
    const isFolder = stats?.isDirectory() && original?.stats.isDirectory();
    if (stats && isFolder && (stats.mode & 0o7777) !== 0o755) chmodSync(at, 0o755);
    const names = isFolder ? namesIn(at) : [];
    // A name that is not UTF-8 cannot be spelt here, so it goes with its folder.
    if (names.some((name) => name.includes("\ufffd") && !this.#wanted.has(join(path, name))))
      found.strays.push(path);
    else if (isFolder) {
      found.intact.add(path);
      for (const name of names) await this.#inspect(join(path, name), found);
    } else if (stats && original && this.#stamps.get(path) === stamp(original, stats)) found.intact.add(path);
    else if (stats) found.strays.push(path);
    return found;
  }

  async #remove(path: string): Promise<void> {
    if (statOf(path)?.isDirectory()) await remove(path);
    rmSync(path, { force: true, recursive: true });
  }

  async #copy(path: string, original: Original): Promise<void> {
    const { source, stats, isInstalled } = original;
    const to = join(this.folder, path);
    await this.#breathe();
    try {
      if (stats.isDirectory()) mkdirSync(to);
      else if (stats.isSymbolicLink()) symlinkSync(this.#linkTarget(path, original), to);
      else {
        if (stats.size > LARGE_FILE_BYTES) await copyFile(source, to, constants.COPYFILE_FICLONE);
        else if (!this.#copyRepointed(path, original)) copyFileSync(source, to, constants.COPYFILE_FICLONE);
        const date = (isInstalled ? Math.min(stats.mtimeMs, this.#openedAt - 1) : stats.mtimeMs) / 1000;
        utimesSync(to, date, date);
      }
    } catch (error) {
      // The user's tools go on changing what is installed, and some of it may be another user's.
      if (isInstalled && /^(?:ENOENT|EACCES)$/.test((error as NodeJS.ErrnoException).code ?? "")) return;
      throw error;
    }
    const copied = statOf(to);
    if (copied) this.#stamps.set(path, stamp(original, copied));
  }

  #copyRepointed(path: string, { source, stats, isInstalled }: Original): boolean {
    if (!isInstalled || !this.#plan.isMoved || !HOLDS_PATHS.test(path)) return false;
    const bytes = readFileSync(source);
    if (!bytes.includes(this.#plan.root) || bytes.includes(0) || !isUtf8(bytes)) return false;
    writeFileSync(join(this.folder, path), repoint(bytes.toString(), this.#plan.root, this.folder), {
      mode: stats.mode,
    });
    return true;
  }

  /** A link into the repository leads into the copy; any other leads where it did. */
  #linkTarget(path: string, { source, isInstalled }: Original): string {
    const { root, isMoved } = this.#plan;
    const text = readlinkSync(source);
    const nearby = join(dirname(path), text);
    const target = resolve(dirname(isInstalled ? source : join(root, path)), text);
    const isRelative = !text.startsWith("/");
    if (
      isRelative &&
      (target === join(root, nearby) ? isWithin(root, target) : this.#wanted.get(nearby)?.source === target)
    )
      return text;
    const inside = [target, realPathOf(target)].find((at) => at !== null && isWithin(root, at));
    return inside ? join(isMoved ? this.folder : root, relative(root, inside)) : target;
  }

  /** File calls are much faster when synchronous, but a signal must still get its turn. */
  async #breathe(): Promise<void> {
    this.#plan.signal.throwIfAborted();
    if (++this.#steps % FILES_PER_TURN === 0) await nextTurn(undefined, { signal: this.#plan.signal });
  }
}

function stamp({ source }: Original, { ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs} ${source}`;
}
