import type { Remote } from "../../core/ports.ts";
import type { Api } from "./api.ts";
import { loadArchive } from "./archive.ts";
import { fetchBlob, fetchTree, MAX_FILE_BYTES } from "./reader.ts";

/** Past this many files the commit's tarball is cheaper, at one request. */
const MOST_BLOBS = 40;

/** Reads whole commits through the API, so that git never needs the token. */
export function gitHubRemote(api: Api): Remote {
  return {
    async entries(commit) {
      const { entries, truncated } = await fetchTree(api, { tree_sha: commit, recursive: "1" });
      if (truncated) throw new Error("It has more files than GitHub lists.");
      return [...entries.values()].filter(({ mode }) => mode !== "040000");
    },

    async *contents(commit, missing) {
      if (missing.size > MOST_BLOBS) {
        const paths = new Set(missing.values());
        const { files } = await loadArchive(api, commit, MAX_FILE_BYTES);
        yield* files.filter(({ path }) => paths.has(path)).map(({ bytes }) => bytes);
      }
      // The tarball lacks links and binary files, and `.gitattributes` can change or drop others.
      for (const sha of [...missing.keys()].slice(0, MOST_BLOBS)) yield await fetchBlob(api, sha);
    },
  };
}
