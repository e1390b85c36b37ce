import { z } from "zod";
import type { FileChange } from "../../core/change.ts";
import type { Sha } from "../../core/history.ts";
import { memoize } from "../../core/memo.ts";
import type { Api } from "./api.ts";

const shaSchema = z.object({ sha: z.string() });
const commitSchema = z.object({ message: z.string(), tree: shaSchema, parents: z.array(shaSchema) });

type Commit = z.infer<typeof commitSchema>;

/** A commit never changes, so each is asked for once while an `Api` lasts. */
const commitFetchers = new WeakMap<Api, (sha: Sha) => Promise<Commit>>();

export function fetchCommit(api: Api, sha: Sha): Promise<Commit> {
  const fetcher =
    commitFetchers.get(api) ??
    memoize((commit_sha: Sha) => api.get("/git/commits/{commit_sha}", { commit_sha }, commitSchema));
  commitFetchers.set(api, fetcher);
  return fetcher(sha);
}

/** The commit that a ref points to. Its name leaves out `refs/`. */
export async function fetchRef(api: Api, ref: string): Promise<Sha> {
  return (await api.get("/git/ref/{ref}", { ref }, z.object({ object: shaSchema }))).object.sha;
}

/** Makes a commit that no ref points to yet. */
export async function createCommit(
  api: Api,
  parent: Sha,
  changes: FileChange[],
  message: string,
): Promise<Sha> {
  const entries = [];
  for (const change of changes) {
    const mode = change.executable ? "100755" : "100644";
    entries.push({ path: change.path, mode, type: "blob", ...(await contentOf(api, change)) });
  }
  const baseTree = (await fetchCommit(api, parent)).tree.sha;
  const tree =
    entries.length > 0
      ? await api.write("POST", "/git/trees", { base_tree: baseTree, tree: entries }, shaSchema)
      : { sha: baseTree };
  return (await api.write("POST", "/git/commits", { message, tree: tree.sha, parents: [parent] }, shaSchema))
    .sha;
}

/** A tree takes UTF-8 text directly. Other bytes need a blob of their own. */
async function contentOf(
  api: Api,
  { after, encoding }: FileChange,
): Promise<{ sha: Sha | null } | { content: string }> {
  if (after === null) return { sha: null };
  if (!encoding) return { content: after };
  const content = Buffer.from(after, encoding).toString("base64");
  return api.write("POST", "/git/blobs", { content, encoding: "base64" }, shaSchema);
}
