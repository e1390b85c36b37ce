import type { ObjectStore, ObjectType } from "./objects.ts";

export const MODE = {
  file: "100644",
  executable: "100755",
  symlink: "120000",
  submodule: "160000",
  directory: "040000",
} as const;

export interface TreeEntry {
  path: string;
  mode: string;
  sha: string;
}

/** A null `sha` deletes the path. */
export type TreeEdit = Omit<TreeEntry, "sha"> & { sha: string | null };

export function typeOfMode(mode: string): ObjectType {
  if (mode === MODE.directory) return "tree";
  return mode === MODE.submodule ? "commit" : "blob";
}

export function readTree(objects: ObjectStore, sha: string): TreeEntry[] {
  const raw = objects.read("tree", sha);
  const entries: TreeEntry[] = [];
  for (let start = 0; start < raw.length; ) {
    const space = raw.indexOf(" ", start);
    const end = raw.indexOf(0, space);
    entries.push({
      mode: raw.toString("latin1", start, space).padStart(6, "0"),
      path: raw.toString("utf8", space + 1, end),
      sha: raw.toString("hex", end + 1, end + 21),
    });
    start = end + 21;
  }
  return entries;
}

export function walkTree(objects: ObjectStore, sha: string, prefix = ""): TreeEntry[] {
  return readTree(objects, sha).flatMap((child) => {
    const entry = { ...child, path: prefix + child.path };
    return entry.mode === MODE.directory
      ? [entry, ...walkTree(objects, entry.sha, `${entry.path}/`)]
      : [entry];
  });
}

export function findEntry(objects: ObjectStore, tree: string, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { path: "", mode: MODE.directory, sha: tree };
  for (const name of path.split("/").filter(Boolean)) {
    if (entry?.mode !== MODE.directory) return undefined;
    entry = readTree(objects, entry.sha).find((child) => child.path === name);
  }
  return entry && { ...entry, path };
}

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

export function editTree(objects: ObjectStore, base: string | null, edits: TreeEdit[]): string {
  const entries = new Map((base ? readTree(objects, base) : []).map((entry) => [entry.path, entry]));
  for (const [name, group] of Map.groupBy(edits, ({ path }) => path.split("/")[0] ?? "")) {
    const own = group.findLast(({ path }) => path === name);
    if (own?.sha) entries.set(name, { ...own, sha: own.sha });
    else if (own) entries.delete(name);

    const nested = group.filter(({ path }) => path !== name);
    if (nested.length === 0) continue;
    const existing = entries.get(name);
    const isDirectory = existing?.mode === MODE.directory;
    const inner = nested.map((edit) => ({ ...edit, path: edit.path.slice(name.length + 1) }));
    const sha = editTree(objects, isDirectory ? existing.sha : null, inner);
    if (sha !== EMPTY_TREE) entries.set(name, { path: name, mode: MODE.directory, sha });
    else if (isDirectory) entries.delete(name);
  }
  return writeTree(objects, [...entries.values()]);
}

function writeTree(objects: ObjectStore, entries: TreeEntry[]): string {
  // Git sorts a directory as if its name ended in a slash.
  const key = ({ path, mode }: TreeEntry) => Buffer.from(mode === MODE.directory ? `${path}/` : path);
  const records = entries
    .sort((left, right) => Buffer.compare(key(left), key(right)))
    .flatMap(({ mode, path, sha }) => [
      Buffer.from(`${mode.replace(/^0/, "")} ${path}\0`),
      Buffer.from(sha, "hex"),
    ]);
  return objects.write("tree", Buffer.concat(records));
}
