import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { runGit } from "./git/run-git.ts";
import { at, CI_PATH, refusedWith, scene, workflowRunning } from "./scene.ts";

const files = {
  "src/a.js": "one\ntwo\n",
  "src.txt": "sorts between src and src/\n",
  "bin/run": { text: "#!/bin/sh\n", executable: true },
  link: { symlinkTo: "src/a.js" },
  dangling: { symlinkTo: "../outside" },
};

test("trees, commits and refs written through the API are sound git", async () => {
  const { repo, rest } = await scene(files);
  const { data: blob } = await rest.git.createBlob({ ...at, content: "AAEC", encoding: "base64" });
  const { data: tree } = await rest.git.createTree({
    ...at,
    base_tree: (await rest.git.getCommit({ ...at, commit_sha: repo.tip })).data.tree.sha,
    tree: [
      { path: "src/deep/é b.js", mode: "100755", type: "blob", content: "new\n" },
      { path: "data.bin", mode: "100644", type: "blob", sha: blob.sha },
      { path: "bin/run", mode: "100755", type: "blob", sha: null },
    ],
  });
  const { data: commit } = await rest.git.createCommit({
    ...at,
    message: "Patch",
    tree: tree.sha,
    parents: [repo.tip],
  });
  await rest.git.createRef({ ...at, ref: "refs/lateral/1/a", sha: commit.sha });

  await runGit(repo.gitDir, ["fsck", "--strict"]);
  const { data: listed } = await rest.git.getTree({ ...at, tree_sha: commit.sha, recursive: "1" });
  const byGit = await runGit(repo.gitDir, ["ls-tree", "-r", "-t", "refs/lateral/1/a"]);
  expect(listed.tree.map(({ mode, type, sha, path }) => `${mode} ${type} ${sha}\t${path}\n`).join("")).toBe(
    `${byGit}`,
  );
  expect(listed.tree.map(({ path }) => path)).not.toContain("bin");
  expect((await rest.git.getBlob({ ...at, file_sha: blob.sha })).data).toMatchObject({
    content: "AAEC\n",
    size: 3,
  });

  const { data: refs } = await rest.git.listMatchingRefs({ ...at, ref: "lateral/1/" });
  expect(refs).toMatchObject([{ ref: "refs/lateral/1/a", object: { sha: commit.sha } }]);
  await refusedWith(422, rest.git.createRef({ ...at, ref: "refs/lateral/1/a", sha: commit.sha }));
  await refusedWith(422, rest.git.createRef({ ...at, ref: "refs/lateral/1", sha: commit.sha }));
  await refusedWith(422, rest.git.createRef({ ...at, ref: "refs/lateral/a..b", sha: commit.sha }));
  await rest.git.deleteRef({ ...at, ref: "lateral/1/a" });
  await refusedWith(422, rest.git.deleteRef({ ...at, ref: "lateral/1/a" }));
  expect(await repo.refs("refs/lateral/")).toEqual([]);
});

test.each([
  [422, { path: "missing", sha: null }],
  [422, { path: "a", content: "", sha: null }],
  [422, { path: "../a", content: "" }],
  [422, { path: "a", sha: "0".repeat(40) }],
  [403, { path: CI_PATH, content: "" }],
])("answers %i to the tree entry %j", async (status, entry) => {
  const { repo, rest } = await scene();
  await refusedWith(
    status,
    rest.git.createTree({ ...at, base_tree: repo.tip, tree: [{ mode: "100644", ...entry }] }),
  );
});

test("moving a branch is a push, and moving any other ref starts nothing", async () => {
  const { github, repo, rest, open } = await scene({ [CI_PATH]: workflowRunning("true") });
  github.holdRuns();
  const pr = await open();
  const before = pr.head;
  const next = repo.writeCommit(before, { "b.txt": "" }, "Next", "alice");
  await rest.git.createRef({ ...at, ref: "refs/lateral/1", sha: next });
  expect(repo.runs).toHaveLength(1);

  await rest.git.updateRef({ ...at, ref: "heads/feat/x", sha: next });
  expect([pr.head, repo.runs[1]?.headSha, repo.runs[1]?.actor]).toEqual([next, next, "lateral[bot]"]);
  await refusedWith(422, rest.git.updateRef({ ...at, ref: "heads/feat/x", sha: before }));
  await rest.git.updateRef({ ...at, ref: "heads/feat/x", sha: before, force: true });
  expect(pr.head).toBe(before);
});

test("serves files, folders and links", async () => {
  const { repo, rest } = await scene(files);
  const before = repo.tip;
  await repo.commit({ message: "Shorten", files: { "src/a.js": "one\n" } });
  const get = async (path: string, extra = {}) =>
    (await rest.repos.getContent({ ...at, path, ...extra })).data;
  expect(await get("src/a.js")).toMatchObject({ type: "file", content: `${btoa("one\n")}\n` });
  expect(await get("src/a.js", { ref: before, mediaType: { format: "raw" } })).toBe("one\ntwo\n");
  expect(await get("src")).toMatchObject([{ type: "file", name: "a.js", path: "src/a.js" }]);
  expect(await get("")).toHaveLength(5);
  expect(await get("link")).toMatchObject({ type: "file", path: "src/a.js" });
  expect(await get("dangling")).toMatchObject({ type: "symlink", target: "../outside" });
  await refusedWith(404, get("src/a.js/b"));
  await refusedWith(404, get("src", { ref: "nowhere" }));
});

test("compares from the merge base", async () => {
  const { repo, rest, open } = await scene(files);
  const base = repo.tip;
  await open({
    "src/a.js": "one\n2\n",
    "src.txt": null,
    "moved.txt": files["src.txt"],
    "bin/run": null,
    "data.bin": "\0\0",
    link: "now a file\n",
  });
  await repo.commit({ message: "Move on", files: { "other.txt": "x\n" } });
  const range = { ...at, basehead: "main...feat/x" };
  const { data } = await rest.repos.compareCommitsWithBasehead(range);
  expect(data).toMatchObject({ ahead_by: 1, behind_by: 1, merge_base_commit: { sha: base } });
  expect(data.files?.map(({ filename, status, patch }) => [filename, status, patch])).toEqual([
    ["bin/run", "removed", "@@ -1 +0,0 @@\n-#!/bin/sh"],
    ["data.bin", "added", undefined],
    ["link", "changed", expect.stringContaining("+now a file")],
    ["moved.txt", "renamed", undefined],
    ["src/a.js", "modified", "@@ -1,2 +1,2 @@\n one\n-two\n+2"],
  ]);
  const diff = await rest.repos.compareCommitsWithBasehead({ ...range, mediaType: { format: "diff" } });
  expect(diff.data).toContain("diff --git a/src/a.js b/src/a.js");
});

test("a tarball has one top folder", async () => {
  const { repo, rest } = await scene(files);
  const { data } = await rest.repos.downloadTarballArchive({ ...at, ref: repo.tip });
  const names = execFileSync("tar", ["-tzf", "-"], { input: Buffer.from(data as ArrayBuffer) }).toString();
  expect(names).toContain(`acme-shop-${repo.tip.slice(0, 7)}/src/a.js\n`);
});
