import { type TreeEntry, typeOfMode } from "../git/trees.ts";
import type { Repository } from "../state/repository.ts";
import { apiUrl, webUrl } from "./accounts.ts";

export function refView(repository: Repository, ref: string, sha: string) {
  const api = apiUrl(repository);
  return {
    ref,
    url: encodeURI(`${api}/git/${ref}`),
    object: { type: "commit", sha, url: `${api}/git/commits/${sha}` },
  };
}

export function gitCommitView(repository: Repository, sha: string) {
  const { tree, parents, author, committer, message } = repository.git.commit(sha);
  const link = (commit: string) => ({
    sha: commit,
    url: `${apiUrl(repository)}/git/commits/${commit}`,
    html_url: `${webUrl(repository)}/commit/${commit}`,
  });
  return {
    ...link(sha),
    message,
    author,
    committer,
    tree: { sha: tree, url: `${apiUrl(repository)}/git/trees/${tree}` },
    parents: parents.map(link),
    verification: { verified: false, reason: "unsigned" },
  };
}

/** The shape that the commits and compare endpoints use. */
export function commitView(repository: Repository, commit: string) {
  const { sha, html_url, parents, ...details } = gitCommitView(repository, commit);
  return { sha, url: `${apiUrl(repository)}/commits/${sha}`, html_url, parents, commit: details };
}

export function treeView(repository: Repository, sha: string, entries: TreeEntry[]) {
  const tree = entries.map((entry) => {
    const type = typeOfMode(entry.mode);
    const size = type === "blob" ? repository.git.objects.read(type, entry.sha).length : undefined;
    return { ...entry, type, size, url: `${apiUrl(repository)}/git/${type}s/${entry.sha}` };
  });
  return { sha, url: `${apiUrl(repository)}/git/trees/${sha}`, truncated: false, tree };
}

/** GitHub breaks base64 into lines. */
export function base64Lines(content: Buffer): string {
  return content.toString("base64").replace(/.{1,60}/g, "$&\n");
}
