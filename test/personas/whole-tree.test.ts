import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Draft } from "../../src/personas/draft.ts";
import { read, search } from "../../src/personas/lookups.ts";
import { gitHubReader } from "../../src/platforms/github/reader.ts";
import { GitRepo } from "../support/git-repo.ts";

test("with no machine, all personas work on one tarball, and fetch only a file that the tarball has altered", async () => {
  using repo = new GitRepo({
    "deep/a.js": "needle\n",
    "version.txt": "$Format:%H$\n",
    ".gitattributes": "version.txt export-subst\n",
  });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: repo.root });
  const entries = `${git("ls-tree", "-rt", "HEAD")}`.matchAll(/(\d+) \w+ (\w+)\t(.*)/g);
  const tree = [...entries].map(([, mode, sha, path]) => ({ mode, sha, path }));
  const routes: string[] = [];
  const reader = gitHubReader({
    stream: async (route) => routes.push(route) && [git("archive", "--format=tgz", "--prefix=a/", "HEAD")],
    get: async (route, { file_sha }) =>
      routes.push(route) && file_sha
        ? { content: git("cat-file", "blob", file_sha).toString("base64") }
        : { tree, truncated: false },
  });

  for (const draft of [new Draft(reader, "head"), new Draft(reader, "head")]) {
    expect(await search(draft, "need.e", "", 1_000)).toContain("deep/a.js\n1|needle");
    expect(await read(draft, "deep/a.js", {}, 1_000)).toContain("1|needle");
    expect(await read(draft, "version.txt", {}, 1_000)).toContain("1|$Format:%H$");
  }
  expect(routes).toEqual(["/tarball/{ref}", "/git/trees/{tree_sha}", "/git/blobs/{file_sha}"]);
});
