import { isAscii, isUtf8 } from "node:buffer";
import { type FileDiff, type SourceFile, sourceFileOf, unreadable } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import type { Hit, RepoReader } from "../../core/ports.ts";
import { clip } from "../../core/text.ts";
import { foldersAbove } from "../files.ts";
import { obstacleAt } from "./obstacles.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Entry, isFile, type Listing, MAX_FILE_BYTES, MODE, type Store } from "./store.ts";

const MOST_HITS = 100;
const MOST_HITS_PER_FILE = 5;
const MAX_HIT_CHARS = 300;
const MAX_GREP_BYTES = 20_000_000;
const MAX_SEARCHED_BYTES = 1_000_000;
const FILES_AT_ONCE = 500;

/** Reads commits and never the disk, so that ignored files stay out of reach. */
export function localReader(store: Store, snapshot: Snapshot): RepoReader {
  const list = async (at: Sha): Promise<Listing> => store.list(await snapshot.onDisk(at));
  const blob = memoize(async (sha: Sha) => (await store.blobs([sha], MAX_FILE_BYTES)).get(sha));

  async function read(at: Sha, path: string): Promise<SourceFile> {
    const listing = await list(at);
    const obstacle = obstacleAt(path, listing);
    if (obstacle !== null) return unreadable(`it ${obstacle}`);
    if (listing.folders.has(path)) return unreadable("it is a directory");
    if (foldersAbove(path).some((folder) => listing.entries.has(folder)))
      return unreadable("it lies behind a file");
    const entry = listing.entries.get(path);
    if (!entry)
      return (await snapshot.ignored([path])).size > 0 ? unreadable("git ignores it") : { kind: "missing" };
    const bytes = await blob(entry.sha);
    if (!bytes) return unreadable(`it is over ${MAX_FILE_BYTES} bytes, or was not fetched`);
    return sourceFileOf(bytes, entry.mode === MODE.executable);
  }

  async function grep(at: Sha, text: string): Promise<{ hits: Hit[]; complete: boolean }> {
    if (text === "" || /[\0\n]/.test(text)) return { hits: [], complete: true };
    const commit = await snapshot.onDisk(at);
    const git = store.reader.with({ maxBytes: MAX_GREP_BYTES });
    const { stdout, stderr } = await git.attempt(
      ["grep", "-I", "-F", "-n", "-z", "-f", "-", commit],
      `${text}\n`,
    );
    const hits: Hit[] = [];
    let complete = stdout.length <= MAX_GREP_BYTES && stderr === "";
    for (const [, name = "", line, found = ""] of stdout
      .toString("latin1")
      .matchAll(/([^\0]*)\0(\d+)\0([^\n]*)\n/gy)) {
      if (hits.length === MOST_HITS) return { hits, complete: false };
      const path = decode(name).slice(commit.length + 1);
      if (hits.at(-MOST_HITS_PER_FILE)?.path === path) complete = false;
      else
        hits.push({ path, line: Number(line), text: clip(decode(found).replace(/\r$/, ""), MAX_HIT_CHARS) });
    }
    return { hits, complete };
  }

  async function diff(from: Sha, to: Sha): Promise<FileDiff[] | null> {
    const fork = await store.reader.answer(["merge-base", from, to]);
    if (fork === null) return null;
    const commits = await Promise.all([snapshot.onDisk(fork), snapshot.onDisk(to)]);
    const [{ entries: before }, { entries: after }] = await Promise.all([list(fork), list(to)]);
    const changed = [...new Set([...before.keys(), ...after.keys()])]
      .sort()
      .map((path) => ({ path, old: before.get(path), now: after.get(path) }))
      .filter(({ old, now }) => old?.sha !== now?.sha || old?.mode !== now?.mode);
    const shas = changed.flatMap(({ old, now }) => [old, now].filter(isFile).map(({ sha }) => sha));
    const [blobs, patch] = await Promise.all([
      store.blobs(shas, MAX_FILE_BYTES),
      store.reader.attempt(["diff-tree", "-r", "-p", "-U3", "--no-renames", "--full-index", ...commits]),
    ]);
    if (!patch.ok) return null;
    const hunks = hunksByBlobs(patch.stdout);
    const none = "0".repeat(fork.length);
    const content = (entry?: Entry): Buffer | undefined =>
      entry ? blobs.get(isFile(entry) ? entry.sha : none) : Buffer.alloc(0);
    return changed.map(({ path, old, now }) => ({
      path,
      status: !old ? "added" : !now ? "removed" : "modified",
      hunks: decodeHunks(hunks.get(`${old?.sha ?? none}..${now?.sha ?? none}`), [content(old), content(now)]),
    }));
  }

  return {
    read,
    grep,
    async *texts(at, isWanted) {
      const files = [...(await list(at)).entries].filter(([path, entry]) => isFile(entry) && isWanted(path));
      while (files.length > 0) {
        const batch = files.splice(0, FILES_AT_ONCE);
        const blobs = await store.blobs(
          batch.map(([, { sha }]) => sha),
          MAX_SEARCHED_BYTES,
        );
        for (const [path, { sha }] of batch) {
          const bytes = blobs.get(sha);
          if (bytes && !bytes.includes(0)) yield { path, text: bytes.toString() };
        }
      }
    },
    diff: memoize(diff),
    paths: async (at) =>
      [...(await list(at)).entries].filter(([, entry]) => isFile(entry)).map(([path]) => path),
  };
}

/** Keyed by `OLD..NEW`, which unlike a path is never quoted. */
function hunksByBlobs(patch: Buffer): Map<string, string> {
  const hunks = new Map<string, string>();
  for (const section of patch.toString("latin1").replace(/\n$/, "").split("\ndiff --git ")) {
    const start = section.indexOf("\n@@ ");
    const blobs = /\nindex (\w+\.\.\w+)/.exec(section)?.[1];
    if (start >= 0 && blobs) hunks.set(blobs, section.slice(start + 1));
  }
  return hunks;
}

/** Null unless both sides are text, in one encoding. */
function decodeHunks(hunks: string | undefined, sides: (Buffer | undefined)[]): string | null {
  const texts = sides.filter((side): side is Buffer => side !== undefined && !side.includes(0));
  if (hunks === undefined || texts.length < sides.length) return null;
  if (texts.every((text) => isUtf8(text))) return decode(hunks);
  return texts.every((text) => isAscii(text) || !isUtf8(text)) ? hunks : null;
}

function decode(latin1: string): string {
  const bytes = Buffer.from(latin1, "latin1");
  return isUtf8(bytes) ? bytes.toString() : latin1;
}
