import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { commitsBetween, mergeBase } from "../git/commits.ts";
import { changedFiles, unifiedDiff } from "../git/diff.ts";
import { MODE, readTree, type TreeEntry, typeOfMode } from "../git/trees.ts";
import { paged } from "../http/paging.ts";
import { type Call, found, ok, type Reply, type Route, wants } from "../http/route.ts";
import type { Repository } from "../state/repository.ts";
import { apiUrl, webUrl } from "../views/accounts.ts";
import { base64Lines, commitView } from "../views/git.ts";

const MAX_INLINE_BYTES = 1024 * 1024;
const MAX_COMPARED_FILES = 300;
const MAX_COMPARED_COMMITS = 250;
const TYPE_OF_MODE: Record<string, string> = { [MODE.directory]: "dir", [MODE.symlink]: "symlink" };

function entryView(repository: Repository, { path, mode, sha }: TreeEntry) {
  const url = `${apiUrl(repository)}/contents/${path.split("/").map(encodeURIComponent).join("/")}`;
  const size = typeOfMode(mode) === "blob" ? repository.git.objects.read("blob", sha).length : 0;
  const git_url = `${apiUrl(repository)}/git/${typeOfMode(mode)}s/${sha}`;
  const links = {
    url,
    git_url,
    html_url: null,
    download_url: null,
    _links: { self: url, git: git_url, html: null },
  };
  return { type: TYPE_OF_MODE[mode] ?? "file", name: posix.basename(path), path, sha, size, ...links };
}

function getContents(call: Call): Reply {
  const { repository, params, query } = call;
  const { git } = repository;
  const ref = query.get("ref") || repository.defaultBranch;
  const commit = found(git.resolve(ref), `No commit found for the ref ${ref}`);
  let entry = found(git.entry(commit, params.path ?? ""));

  if (entry.mode === MODE.directory) {
    const children = readTree(git.objects, entry.sha).map((child) => ({
      ...child,
      path: posix.join(entry.path, child.path),
    }));
    return ok(children.map((child) => entryView(repository, child)));
  }
  if (entry.mode === MODE.symlink) {
    // GitHub silently follows a link to a file, and describes any other link.
    const target = git.objects.read("blob", entry.sha).toString();
    const linked = target.startsWith("/")
      ? undefined
      : git.entry(commit, posix.join(entry.path, "..", target));
    if (!linked?.mode.startsWith("100")) return ok({ ...entryView(repository, entry), target });
    entry = linked;
  }
  const content = found(git.objects.get(entry.sha)).content;
  if (wants(call, "raw")) {
    return { ...ok(content), headers: { "content-type": "application/vnd.github.raw; charset=utf-8" } };
  }
  const fits = content.length <= MAX_INLINE_BYTES;
  const inline = fits
    ? { encoding: "base64", content: base64Lines(content) }
    : { encoding: "none", content: "" };
  return ok({ ...entryView(repository, entry), ...inline });
}

function standing(ahead: number, behind: number): string {
  if (ahead > 0) return behind > 0 ? "diverged" : "ahead";
  return behind > 0 ? "behind" : "identical";
}

async function compare(call: Call): Promise<Reply> {
  const { repository, params, query } = call;
  const { git } = repository;
  const sides = (params.basehead ?? "").split("...").map((name) => git.resolve(name));
  const [base, head] = [found(sides[0]), found(sides[1])];
  const common = found(mergeBase(git.objects, base, head), `No common ancestor between ${base} and ${head}.`);
  if (wants(call, "diff")) return ok(await unifiedDiff(git, common, head));

  const ahead = commitsBetween(git.objects, base, head);
  const behind = commitsBetween(git.objects, head, base);
  const isFirstPage = Number(query.get("page") ?? 1) <= 1;
  const files = isFirstPage ? (await changedFiles(git, common, head)).slice(0, MAX_COMPARED_FILES) : [];
  const render = (commits: string[]) => ({
    html_url: `${webUrl(repository)}/compare/${base}...${head}`,
    status: standing(ahead.length, behind.length),
    ahead_by: ahead.length,
    behind_by: behind.length,
    total_commits: ahead.length,
    base_commit: commitView(repository, base),
    merge_base_commit: commitView(repository, common),
    commits: commits.map((sha) => commitView(repository, sha)),
    files,
  });
  const isPaged = query.has("page") || query.has("per_page");
  return isPaged ? paged(call, ahead, render) : ok(render(ahead.slice(-MAX_COMPARED_COMMITS)));
}

// A lean GitHub packs each tree once, so the folder inside may be named after another commit with that tree.
const tarballs = new Map<string, Buffer>();

async function tarball({ world, repository, params, downloads }: Call): Promise<Reply> {
  const { git } = repository;
  const sha = found(git.resolve(params.ref ?? ""));
  const { tree } = git.commit(sha);
  const folder = `${repository.owner}-${repository.name}-${sha.slice(0, 7)}/`;
  const archive =
    (world.options.lean && tarballs.get(tree)) ||
    gzipSync(await git.run(["archive", "--format=tar", `--prefix=${folder}`, sha]));
  if (world.options.lean) tarballs.set(tree, archive);
  return downloads.redirectTo(archive, "application/x-gzip");
}

export const contentRoutes: Route[] = [
  { route: "GET /repos/{owner}/{repo}/contents/{path}", needs: "contents=read", handle: getContents },
  { route: "GET /repos/{owner}/{repo}/compare/{basehead}", needs: "contents=read", handle: compare },
  { route: "GET /repos/{owner}/{repo}/tarball/{ref}", needs: "contents=read", handle: tarball },
];
