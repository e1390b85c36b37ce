import { createHash } from "node:crypto";
import { z } from "zod";
import { type SourceFile, sourceFileOf, unreadable } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import type { RepoReader } from "../../core/ports.ts";
import type { Api } from "./api.ts";
import { loadArchive, searchArchive } from "./archive.ts";
import { compare } from "./diffs.ts";

export const MAX_FILE_BYTES = 1_000_000;

const entrySchema = z.object({
  path: z.string(),
  mode: z.string(),
  sha: z.string(),
  size: z.number().optional(),
});
const treeSchema = z.object({ tree: z.array(entrySchema), truncated: z.boolean() });
const blobSchema = z.object({ content: z.string() });

type Entry = z.infer<typeof entrySchema>;

const NOT_A_FILE: Record<string, string> = {
  "040000": "a directory",
  "120000": "a symbolic link",
  "160000": "a submodule",
};

export async function fetchTree(
  api: Api,
  params: Record<string, string>,
): Promise<{ entries: Map<string, Entry>; truncated: boolean }> {
  const { tree, truncated } = await api.get("/git/trees/{tree_sha}", params, treeSchema);
  return { entries: new Map(tree.map((entry) => [entry.path, entry])), truncated };
}

export async function fetchBlob(api: Api, sha: string): Promise<Buffer> {
  return Buffer.from(
    (await api.get("/git/blobs/{file_sha}", { file_sha: sha }, blobSchema)).content,
    "base64",
  );
}

/** Reads through git's trees and blobs, since the contents API hides file modes and follows symbolic links. */
export function gitHubReader(api: Api): RepoReader {
  const wholeTree = memoize((at: Sha) => fetchTree(api, { tree_sha: at, recursive: "1" }));
  const directory = memoize((sha: Sha) => fetchTree(api, { tree_sha: sha }));
  const blob = memoize((sha: string) => fetchBlob(api, sha));
  const archived = new Map<Sha, Buffer>();
  const archive = memoize(async (at: Sha) => {
    const loaded = await loadArchive(api, at, MAX_FILE_BYTES);
    // Attributes can change a file on its way into a tarball, so only its hash says which blob it is.
    for (const { bytes } of loaded.files)
      archived.set(createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex"), bytes);
    return loaded;
  });

  async function read(at: Sha, path: string): Promise<SourceFile> {
    const { entries, truncated } = await wholeTree(at);
    const names = path.split("/");
    let entry: Entry | undefined;
    for (const [depth, name] of names.entries()) {
      if (entry && entry.mode !== "040000")
        return unreadable(`it lies behind ${NOT_A_FILE[entry.mode] ?? "a file"}`);
      const listed = entries.get(names.slice(0, depth + 1).join("/"));
      entry = listed ?? (truncated ? (await directory(entry?.sha ?? at)).entries.get(name) : undefined);
      if (!entry) break;
    }
    if (!entry) return { kind: "missing" };
    if (entry.mode in NOT_A_FILE) return unreadable(`it is ${NOT_A_FILE[entry.mode]}`);
    if ((entry.size ?? 0) > MAX_FILE_BYTES) return unreadable(`it is over ${MAX_FILE_BYTES} bytes`);
    return sourceFileOf(archived.get(entry.sha) ?? (await blob(entry.sha)), entry.mode === "100755");
  }

  return {
    read,
    paths: async (at) =>
      [...(await wholeTree(at)).entries.values()]
        .filter(({ mode }) => mode.startsWith("100"))
        .map(({ path }) => path),
    async *texts(at, isWanted) {
      for (const { path, bytes } of (await archive(at)).files)
        if (isWanted(path)) yield { path, text: bytes.toString() };
    },
    grep: async (at, text) => searchArchive(await archive(at), text),
    diff: memoize(async (from: Sha, to: Sha) => (await compare(api, from, to))?.files ?? null),
  };
}
