import { accessSync, constants, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import { SetupError } from "../../core/setup-error.ts";
import { foldersAbove, isWithin, namesIn, statOf } from "../files.ts";
import { homesWithin } from "../homes.ts";
import { quoted } from "./git.ts";
import { withCrlf } from "./line-ends.ts";
import type { Repository } from "./repository.ts";
import { type Entry, isFile, type Listing, MODE, pathOf, type Store } from "./store.ts";
import { type IndexEntry, Survey } from "./survey.ts";

export interface Snapshot {
  head: Sha;
  /** Files and folders on disk that are not in `head`: what is ignored, submodules and nested repositories. */
  installed: string[];
  /** When each file of `head` was last written. */
  modified: Map<string, number>;
  /** Names in `head` that a sparse checkout keeps off the disk. */
  sparse: Set<string>;
  /** The commit with its files in the form that they have on this disk, such as with CRLF. */
  onDisk(commit: Sha): Promise<Sha>;
  /** Makes a commit whose files have that form already. */
  commit(tree: Sha, parents: Sha[], message: string): Sha;
  /** Which of these paths are ignored, or lie in something installed. */
  ignored(paths: string[]): Promise<Set<string>>;
}

/** A file whose bytes on disk are not what git would store. */
interface Conversion {
  stored: Sha;
  raw: Sha;
}

/** Commits the working tree, byte for byte, to the private store. */
export async function takeSnapshot(repository: Repository, store: Store): Promise<Snapshot> {
  const survey = new Survey(repository, store);
  const tracked = await survey.tracked();
  // What lies untracked in a home folder is the user's private business, not new work.
  const homes = homesWithin(repository.root, process.env);
  const untracked = (await survey.untracked(tracked.keys())).filter(
    (name) => !homes.some((home) => isWithin(home, join(repository.root, pathOf(name)))),
  );
  const names = [...tracked.keys(), ...untracked];
  const found = statAll(repository.root, names);
  const sparse = [...tracked.values()].filter((entry) => entry.sparse && !found.has(entry.name));
  const entries = [...sparse, ...(await storeAll(repository, store, found, tracked, survey.trustsFileModes))];

  const differing = entries.filter(
    (entry) => isFile(entry) && entry.sha !== (tracked.get(entry.name) ?? entry).sha,
  );
  const cleaned = differing.length === 0 ? tracked : await survey.cleaned(differing.map(({ name }) => name));
  const conversions = new Map<string, Conversion>();
  for (const { name, sha } of differing) {
    const stored = cleaned.get(name)?.sha ?? sha;
    if (stored !== sha) conversions.set(name, { stored, raw: sha });
  }

  const own = new Set<Sha>();
  function commit(tree: Sha, parents: Sha[], message: string): Sha {
    const sha = store.putCommit(tree, parents, message);
    own.add(sha);
    return sha;
  }
  const [tree, committed] = await Promise.all([store.putTree(entries), store.treeOf(repository.tip)]);
  const head = tree === committed ? repository.tip : commit(tree, [repository.tip], "Uncommitted changes");
  own.add(head);
  const listing = await store.list(head);
  const installed = findInstalled(repository.root, listing);
  const occupied = new Set(installed.filter((path) => !isEmptyFolder(join(repository.root, path))));

  return {
    head,
    installed,
    modified: new Map([...found].map(([name, { mtimeMs }]) => [name, mtimeMs])),
    sparse: new Set(sparse.map(({ name }) => name)),
    commit,
    onDisk: memoize(async (at: Sha) => {
      if (own.has(at) || conversions.size === 0) return at;
      const converted: Entry[] = [];
      for (const entry of (await store.list(at)).entries.values()) {
        const conversion = isFile(entry) ? conversions.get(entry.name) : undefined;
        converted.push(
          conversion ? { ...entry, sha: await convert(entry, conversion, store, survey) } : entry,
        );
      }
      return commit(await store.putTree(converted), [at], "Files as they are checked out");
    }),
    async ignored(paths) {
      const outside = paths.filter((path) => !listing.entries.has(path));
      const isInstalled = (path: string): boolean =>
        [...foldersAbove(path), path].some((at) => occupied.has(at));
      const rest = outside.filter((path) => !isInstalled(path));
      return new Set([
        ...outside.filter(isInstalled),
        ...(rest.length === 0 ? [] : await survey.ignored(rest)),
      ]);
    },
  };
}

function isEmptyFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true && namesIn(path).length === 0;
}

export function diskPath(root: string, name: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
}

/** A file whose folder has been replaced by a link counts as deleted. */
function statAll(root: string, names: string[]): Map<string, Stats> {
  const folders = [...new Set(names.flatMap(foldersAbove))];
  const real = new Set(folders.filter((folder) => statOf(diskPath(root, folder))?.isDirectory()));
  const found = new Map<string, Stats>();
  for (const name of names) {
    const stats = foldersAbove(name).every((folder) => real.has(folder))
      ? statOf(diskPath(root, name))
      : null;
    if (stats) found.set(name, stats);
  }
  return found;
}

async function storeAll(
  { root }: Repository,
  store: Store,
  found: Map<string, Stats>,
  tracked: Map<string, IndexEntry>,
  trustsFileModes: boolean,
): Promise<Entry[]> {
  const others: Entry[] = [];
  const files: Entry[] = [];
  for (const [name, stats] of found) {
    const known = tracked.get(name);
    if (stats.isSymbolicLink()) {
      others.push({
        name,
        mode: MODE.link,
        sha: store.put("blob", readlinkSync(diskPath(root, name), "buffer")),
      });
    } else if (stats.isFile()) {
      requireReadable(root, name);
      const executable = trustsFileModes ? (stats.mode & 0o100) !== 0 : known?.mode === MODE.executable;
      files.push({ name, mode: executable ? MODE.executable : MODE.file, sha: "" });
    } else if (known?.mode === MODE.submodule) others.push(known);
  }

  async function hash(entries: Entry[], ...flags: string[]): Promise<void> {
    const input = Buffer.from(entries.map(({ name }) => `${quoted(name)}\n`).join(""), "latin1");
    const git = store.writer.with({ cwd: root });
    const shas = (await git.text(["hash-object", ...flags, "--no-filters", "--stdin-paths"], input)).split(
      "\n",
    );
    for (const [at, entry] of entries.entries()) entry.sha = shas[at] ?? "";
  }
  await hash(files);
  const present = await store.sizes(files.map(({ sha }) => sha));
  await hash(
    files.filter(({ sha }) => !present.has(sha)),
    "-w",
  );
  return [...files, ...others];
}

function requireReadable(root: string, name: string): void {
  try {
    accessSync(diskPath(root, name), constants.R_OK);
  } catch {
    throw new SetupError(`'${pathOf(name)}' cannot be read. Make it readable, or have git ignore it.`);
  }
}

async function convert(
  { name, sha }: Entry,
  { stored, raw }: Conversion,
  store: Store,
  survey: Survey,
): Promise<Sha> {
  if (sha === stored) return raw;
  const smudged = await survey.smudged(name, sha);
  if (smudged === null) return sha;
  // With `autocrlf=input`, git takes CRLF out and does not put it back.
  const lacksCrlf =
    !smudged.includes("\r\n") &&
    !smudged.includes(0) &&
    (await store.blobs([raw])).get(raw)?.includes("\r\n");
  return store.put("blob", lacksCrlf ? withCrlf(smudged) : smudged);
}

export function findInstalled(root: string, { entries, folders }: Listing): string[] {
  const paths = ["", ...folders].flatMap((folder) =>
    namesIn(join(root, folder)).map((name) => join(folder, name)),
  );
  const isInHead = (path: string): boolean =>
    folders.has(path) || (entries.get(path)?.mode ?? MODE.submodule) !== MODE.submodule;
  return paths.filter((path) => path !== ".git" && !isInHead(path));
}
