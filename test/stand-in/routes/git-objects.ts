import { type Signature, writeCommit } from "../git/commits.ts";
import type { GitRepository } from "../git/git-repository.ts";
import { editTree, findEntry, readTree, type TreeEdit, typeOfMode, walkTree } from "../git/trees.ts";
import {
  type Call,
  created,
  found,
  lacksPermission,
  ok,
  Refusal,
  type Reply,
  type Route,
  wants,
} from "../http/route.ts";
import { allows } from "../state/app.ts";
import { signatureOf } from "../state/repository.ts";
import { apiUrl } from "../views/accounts.ts";
import { base64Lines, gitCommitView, treeView } from "../views/git.ts";

interface NewEntry {
  path?: string;
  mode?: string;
  sha?: string | null;
  content?: string;
}

interface NewCommit {
  message: string;
  tree: string;
  parents?: string[];
  author?: Partial<Signature>;
  committer?: Partial<Signature>;
}

/** GitHub takes a commit or a ref wherever it reads a tree. */
function treeNamed(git: GitRepository, name: string): string | undefined {
  if (git.objects.typeOf(name) === "tree") return name;
  const commit = git.resolve(name);
  return commit && git.commit(commit).tree;
}

function toEdit(
  { objects }: GitRepository,
  base: string | null,
  { path, mode, sha, content }: NewEntry,
): TreeEdit {
  if (!path || !mode) throw new Refusal(422, "Must supply a valid tree.path and tree.mode");
  if (path.split("/").some((part) => /^(|\.|\.\.|\.git)$/i.test(part) || part.includes("\0"))) {
    throw new Refusal(422, "tree.path contains a malformed path component");
  }
  if ((sha === undefined) === (content === undefined)) {
    throw new Refusal(
      422,
      "Must supply either tree.sha or tree.content. Request will be rejected if both are present.",
    );
  }
  if (sha === null && !(base && findEntry(objects, base, path)))
    throw new Refusal(422, "GitRPC::BadObjectState");
  const target = sha === undefined ? objects.write("blob", Buffer.from(content ?? "")) : sha;
  const type = typeOfMode(mode);
  if (target !== null && type !== "commit" && objects.typeOf(target) !== type) {
    throw new Refusal(422, `tree.sha ${target} is not a valid ${type}`);
  }
  return { path, mode, sha: target };
}

function createTree({ repository, caller, body }: Call): Reply {
  const { git } = repository;
  const { base_tree, tree } = body as { base_tree?: string; tree: NewEntry[] };
  const base = base_tree === undefined ? null : treeNamed(git, base_tree);
  if (base === undefined) throw new Refusal(422, "base_tree is not a valid tree oid");
  if (tree.length === 0) throw new Refusal(422, "Invalid tree info");
  const edits = tree.map((entry) => toEdit(git, base, entry));
  const touchesWorkflows = edits.some(({ path }) => path.startsWith(".github/workflows/"));
  if (touchesWorkflows && !allows(caller.permissions, "workflows=write")) {
    throw lacksPermission("contents=write,workflows=write");
  }
  const sha = editTree(git.objects, base, edits);
  return created(treeView(repository, sha, readTree(git.objects, sha)));
}

function getTree({ repository, params, query }: Call): Reply {
  const sha = found(treeNamed(repository.git, params.tree_sha ?? ""));
  // Any value turns this on, "false" included.
  const list = query.has("recursive") ? walkTree : readTree;
  return ok(treeView(repository, sha, list(repository.git.objects, sha)));
}

function createCommit({ repository, caller, body }: Call): Reply {
  const { objects } = repository.git;
  const { message, tree, parents = [], ...people } = body as NewCommit;
  if (objects.typeOf(tree) !== "tree") throw new Refusal(422, "Tree SHA does not exist");
  if (parents.some((parent) => objects.typeOf(parent) !== "commit")) {
    throw new Refusal(422, "Parent SHA does not exist or is not a commit object");
  }
  const author = { ...signatureOf(caller.login), ...people.author };
  const committer = { ...author, ...people.committer };
  return created(
    gitCommitView(repository, writeCommit(objects, { message, tree, parents, author, committer })),
  );
}

function getCommit({ repository, params: { commit_sha: sha = "" } }: Call): Reply {
  if (repository.git.objects.typeOf(sha) !== "commit") throw new Refusal(404, "Not Found");
  return ok(gitCommitView(repository, sha));
}

function createBlob({ repository, body }: Call): Reply {
  const { content, encoding = "utf-8" } = body as { content: string; encoding?: string };
  if (encoding !== "utf-8" && encoding !== "base64")
    throw new Refusal(422, "encoding must be utf-8 or base64");
  const sha = repository.git.objects.write("blob", Buffer.from(content, encoding));
  return created({ sha, url: `${apiUrl(repository)}/git/blobs/${sha}` });
}

function getBlob(call: Call): Reply {
  const sha = call.params.file_sha ?? "";
  const object = call.repository.git.objects.get(sha);
  if (object?.type !== "blob") throw new Refusal(404, "Not Found");
  if (wants(call, "raw")) return ok(object.content);
  const url = `${apiUrl(call.repository)}/git/blobs/${sha}`;
  return ok({
    sha,
    url,
    size: object.content.length,
    encoding: "base64",
    content: base64Lines(object.content),
  });
}

export const objectRoutes: Route[] = [
  { route: "GET /repos/{owner}/{repo}/git/blobs/{file_sha}", needs: "contents=read", handle: getBlob },
  { route: "GET /repos/{owner}/{repo}/git/trees/{tree_sha}", needs: "contents=read", handle: getTree },
  { route: "GET /repos/{owner}/{repo}/git/commits/{commit_sha}", needs: "contents=read", handle: getCommit },
  { route: "POST /repos/{owner}/{repo}/git/blobs", needs: "contents=write", handle: createBlob },
  { route: "POST /repos/{owner}/{repo}/git/trees", needs: "contents=write", handle: createTree },
  { route: "POST /repos/{owner}/{repo}/git/commits", needs: "contents=write", handle: createCommit },
];
