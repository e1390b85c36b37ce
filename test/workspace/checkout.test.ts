import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SetupError } from "../../src/core/setup-error.ts";
import { type Checkout, openCheckout } from "../../src/workspace/checkout.ts";
import { ISOLATED_GIT } from "../stand-in/git/run-git.ts";
import { GitRepo } from "../support/git-repo.ts";

async function open(cwd: string, base?: string): Promise<Checkout> {
  const checkout = await openCheckout({ cwd, base });
  onTestFinished(() => checkout.close());
  return checkout;
}

async function textAt({ reader }: Checkout, commit: string, path: string): Promise<string | null> {
  const file = await reader.read(commit, path);
  return file.kind === "text" ? file.text : null;
}

/** Also checks that each file's hunks lead from what is read at the merge base to what is read at the head. */
async function pullRequestDiff(checkout: Checkout): Promise<string[]> {
  const files = (await checkout.reader.diff(checkout.mergeBase, checkout.head)) ?? [];
  for (const { path, hunks } of files.filter((file) => file.hunks !== null)) {
    const before = (await textAt(checkout, checkout.mergeBase, path)) ?? "";
    expect(applyPatch(before, `${hunks}\n`, { autoConvertLineEndings: false })).toBe(
      (await textAt(checkout, checkout.head, path)) ?? "",
    );
  }
  return files.map(
    ({ path, status, hunks }) => `${status} ${path} ${hunks?.match(/^[+-]/gm)?.join("") ?? "no hunks"}`,
  );
}

describe("setting up", () => {
  const problem = (cwd: string, base?: string) =>
    open(cwd, base).then(
      () => "none",
      (error) => (error instanceof SetupError && !error.message.includes("\n") ? error.message : "unclear"),
    );

  test("each problem is one line with its remedy", async () => {
    using repo = new GitRepo();
    expect(await problem(repo.outside)).toMatch(/not in a git repository/);
    expect(await problem(repo.root)).toMatch(/no commits/);
    repo.commit("One", { a: "1" }).git("branch", "-m", "topic");
    expect(await problem(repo.root)).toMatch(/no default branch.*--base/);
    for (const base of ["nope", "--all", "^HEAD", ""])
      expect(await problem(repo.root, base)).toMatch(/is not a branch/);
    repo.git("checkout", "-q", "--orphan", "other");
    expect(await problem(repo.commit("Other").root, "topic")).toMatch(/no common history/);
    vi.stubEnv("PATH", repo.outside);
    expect(await problem(repo.root).finally(() => vi.unstubAllEnvs())).toMatch(/git was not found/);
  });

  test("a clone's base is origin's default branch, and a shallow one is told to fetch", async () => {
    using repo = new GitRepo({ a: "1" });
    repo
      .branch("pr")
      .commit("Add b\n\nBecause.", { b: "1" })
      .commit("Fix b", { b: "2" })
      .git("checkout", "-q", "-b", "develop", "main");
    repo.git("clone", "-q", "-b", "pr", ".", "../full");
    repo.git(
      "clone",
      "-q",
      "-b",
      "pr",
      "--depth=1",
      "--no-single-branch",
      `file://${repo.root}`,
      "../shallow",
    );
    expect(await open(join(repo.outside, "full"))).toMatchObject({
      baseName: "origin/develop",
      head: repo.sha("pr"),
      mergeBase: repo.sha("main"),
      title: "Add b",
      description: "Because.\n\nFix b",
    });
    expect((await open(join(repo.outside, "full"), "main")).baseName).toBe("origin/main");
    expect(await problem(join(repo.outside, "shallow"))).toMatch(/shallow.*--unshallow/);
  });

  test("the base is on any remote: origin, then upstream, then the others", async () => {
    using repo = new GitRepo({ a: "1" });
    repo.git("branch", "-m", "topic");
    const baseName = async (base?: string) => (await open(repo.root, base)).baseName;
    const addRemote = (remote: string, ...branches: string[]) => {
      repo.git("remote", "add", remote, repo.root);
      repo.git("fetch", "-q", remote, ...branches.map((name) => `topic:refs/remotes/${remote}/${name}`));
    };
    addRemote("my/fork", "trunk", "develop");
    expect([await baseName(), await baseName("develop")]).toEqual(["my/fork/trunk", "my/fork/develop"]);
    repo.git("remote", "set-head", "my/fork", "develop");
    repo.git("branch", "master");
    expect(await baseName()).toBe("my/fork/develop");
    addRemote("upstream", "main");
    expect([await baseName(), await baseName("main")]).toEqual(["upstream/main", "upstream/main"]);
    addRemote("origin", "main");
    expect([await baseName(), await baseName("main")]).toEqual(["origin/main", "origin/main"]);
    repo.git("branch", "main");
    expect([await baseName(), await baseName("main")]).toEqual(["main", "main"]);
  });
});

describe("the snapshot", () => {
  test("holds what is on disk, whatever the user's diff settings, and writes nothing", async () => {
    using repo = new GitRepo({
      ".gitignore": ".env\n",
      ".gitattributes": "*.txt -diff\nedited diff=up\n",
      edited: "a\n",
      staged: "a\n",
      gone: "a\n",
      "old.txt": "same\n",
      "sub/kept": "k",
    });
    repo
      .branch("pr")
      .commit("Rename", { "old.txt": null, "new.txt": "same\n" })
      .write({ staged: "b\n" })
      .git("add", "staged");
    for (const setting of [
      "diff.noprefix=true",
      "color.ui=always",
      "diff.context=0",
      "diff.up.textconv=rev",
      "diff.external=false",
      "core.fsmonitor=touch hooked",
    ])
      repo.git("config", ...setting.split("="));
    repo.write({
      staged: "c\n",
      edited: "a\nno newline",
      gone: null,
      'ü "odd"\nname': "a\r\n",
      latin: Buffer.from("caf\xe9\n", "latin1"),
      ".env": "NEEDLE=1",
      "node_modules/x.js": "NEEDLE",
      "env/pyvenv.cfg": "NEEDLE",
      ".git/hooks/post-index-change": { executable: "#!/bin/sh\ntouch hooked" },
    });
    const before = repo.state();
    const checkout = await open(repo.path("sub"));
    expect(checkout).toMatchObject({ root: repo.root, subfolder: "sub" });
    expect(await pullRequestDiff(checkout)).toEqual([
      "modified edited +",
      "removed gone -",
      "added latin +",
      "added new.txt +",
      "removed old.txt -",
      "modified staged -+",
      'added ü "odd"\nname +',
    ]);
    expect(await textAt(checkout, checkout.head, "staged")).toBe("c\n");
    expect(await checkout.reader.read(checkout.head, "latin")).toMatchObject({
      text: "café\n",
      encoding: "latin1",
    });
    expect(await checkout.reader.grep(checkout.head, "NEEDLE")).toEqual({ hits: [], complete: true });
    expect((await checkout.reader.grep(checkout.mergeBase, "same")).hits).toEqual([
      { path: "old.txt", line: 1, text: "same" },
    ]);
    await checkout.close();
    expect(repo.state()).toEqual(before);
    expect(existsSync(checkout.materials.store.scratch)).toBe(false);
  });

  test("reads nothing but the repository's own text", async () => {
    using repo = new GitRepo({
      ".gitignore": ".env\n*.log\n",
      "dir/a": "a",
      link: { link: "dir" },
      binary: "a\0b",
    });
    repo.write({ ".env": "x", huge: "", run: { executable: "x" } });
    truncateSync(repo.path("huge"), 10_000_001);
    const checkout = await open(repo.root);
    const kinds = (...paths: string[]) =>
      Promise.all(paths.map(async (path) => (await checkout.reader.read(checkout.head, path)).kind));
    expect(
      new Set(
        await kinds(
          ".env",
          "new.log",
          "link",
          "link/a",
          "binary",
          "huge",
          "dir",
          "dir/a/b",
          "../x",
          "/x",
          ".git/config",
        ),
      ),
    ).toEqual(new Set(["unreadable"]));
    expect(await kinds("nothing", ":odd")).toEqual(["missing", "missing"]);
    expect(await checkout.reader.read(checkout.head, "run")).toMatchObject({ executable: true });
    expect(await pullRequestDiff(checkout)).toEqual(["added huge no hunks", "added run +"]);
  });

  test.for([
    ["core.autocrlf=true", "", "a\r\nb\r\nc\r\n"],
    ["core.autocrlf=input", "", "a\r\nb\r\nc\r\n"],
    ["core.safecrlf=true", "*.txt text eol=crlf", "a\r\nb\r\nc\r\n"],
    ["filter.up.smudge=tr a-z A-Z", "*.txt filter=up", "A\nB\nC\n"],
  ])("with %s %s, only real changes show", async ([setting = "", attributes = "", onDisk = ""]) => {
    using repo = new GitRepo({
      "same.txt": "a\nb\nc\n",
      "committed.txt": "a\nb\nc\n",
      "edited.txt": "a\nb\nc\n",
    });
    repo.write({ ".git/info/attributes": attributes }).git("config", ...setting.split("="));
    repo.git("config", "filter.up.clean", "tr A-Z a-z");
    const edited = onDisk.replace(/b/i, "1");
    repo
      .branch("pr")
      .commit("Edit", { "same.txt": onDisk, "committed.txt": edited, "edited.txt": onDisk })
      .write({ "edited.txt": edited });
    utimesSync(repo.path("same.txt"), 1, 1);
    const before = repo.state();
    const checkout = await open(repo.root);
    expect(await pullRequestDiff(checkout)).toEqual(["modified committed.txt -+", "modified edited.txt -+"]);
    expect(await textAt(checkout, checkout.head, "same.txt")).toBe(onDisk);
    expect(repo.state()).toEqual(before);
  });

  test("a sparse checkout's absent files are not deleted, nor are untrusted modes changed", async () => {
    using repo = new GitRepo({ "in/a": "a", "out/b": "b" });
    repo.git("sparse-checkout", "set", "in");
    repo.git("config", "core.filemode", "false");
    chmodSync(repo.path("in/a"), 0o755);
    expect((await open(repo.root)).head).toBe(repo.sha());
  });
});

test("merging the base: up to date, merged with uncommitted work, or in conflict", async () => {
  using repo = new GitRepo({ a: "1\n2\n3\n4\n5\n" });
  repo.git("branch", "pr");
  expect(await (await open(repo.root)).mergeBaseTip()).toEqual({ state: "up-to-date" });
  repo.commit("One", { b: "b" }).commit("Two", { a: "x\n2\n3\n4\n5\n" }).git("checkout", "-q", "pr");
  const before = repo.write({ a: "1\n2\n3\n4\ny\n" }).state();
  const checkout = await open(repo.root);
  const merge = await checkout.mergeBaseTip();
  expect(merge).toMatchObject({ state: "merged", commits: 2 });
  const commit = merge.state === "merged" ? merge.commit : "";
  expect(await textAt(checkout, commit, "a")).toBe("x\n2\n3\n4\ny\n");
  expect((await checkout.reader.diff(checkout.baseTip, commit))?.map(({ path }) => path)).toEqual(["a"]);
  expect(repo.state()).toEqual(before);
  repo.write({ a: "z\n2\n3\n4\n5\n" });
  expect(await (await open(repo.root)).mergeBaseTip()).toEqual({
    state: "conflict",
    commits: 2,
    paths: ["a"],
  });
});

describe("a patch", () => {
  const FILES = {
    ".gitignore": "build/\n",
    "src/a": "é\n2\n",
    crlf: "1\r\n2\r\n",
    link: { link: "src" },
    tool: "x\n",
  };
  const EDIT = { path: "src/a", before: "é\n2\n", after: "é\n3\n", executable: false };
  const plain = (from: string, to: string) => `--- ${from}\n+++ ${to}\n@@ -1,2 +1,2 @@\n é\n-2\n+3\n`;
  const creating = (path: string) => `--- /dev/null\n+++ ${path}\n@@ -0,0 +1 @@\n+x\n`;

  test("is read however it was saved", async () => {
    using repo = new GitRepo(FILES);
    const patch = repo.patch({ "src/a": EDIT.after, crlf: "1\r\n3\r\n", new: "n\n" });
    const { changesFromPatch } = await open(repo.root);
    const changes = [
      { path: "crlf", before: "1\r\n2\r\n", after: "1\r\n3\r\n", executable: false },
      { path: "new", before: null, after: "n\n", executable: false },
      EDIT,
    ];
    const windows = patch.replace(/\r?\n/g, "\r\n");
    const wide = () => Buffer.from(`\ufeff${windows}`, "utf16le");
    for (const saved of [
      patch,
      `\ufeff${patch}`,
      patch.slice(0, -1),
      windows,
      patch.replaceAll("\n", "\r\n"),
      patch.replaceAll("\r", ""),
      wide(),
      wide().swap16(),
    ]) {
      expect(await changesFromPatch(Buffer.from(saved))).toEqual({ kind: "changes", changes });
    }
    const inSubfolder = await open(repo.path("src"));
    for (const text of [
      plain("a/src/a", "b/src/a"),
      plain("src/a", "src/a"),
      plain("a.orig\t2026-01-01", "a\t2026-01-02"),
    ]) {
      expect(await inSubfolder.changesFromPatch(Buffer.from(text))).toEqual({
        kind: "changes",
        changes: [EDIT],
      });
    }
  });

  /** What a script prints in a copy of the working tree, which lies beside another named `old`. */
  function printed(repo: GitRepo, script: string): Buffer {
    const setUp = `rm -rf old new; cp -a repo old; cp -a repo new; cd new
      edit() { for file; do sed s/2/3/ "$file" > ../edited; cat ../edited > "$file"; done; }
      commit() { git add -A; git -c user.name=T -c user.email=t@example.com commit -qm "$1"; }`;
    const env = { PATH: process.env.PATH, ...ISOLATED_GIT };
    return execFileSync("sh", ["-c", `${setUp}\n${script}; true`], { cwd: repo.outside, env });
  }

  async function expectLandings(repo: GitRepo, folder: string, cases: [script: string, files: object][]) {
    const { changesFromPatch } = await open(repo.path(folder));
    for (const [script, files] of cases) {
      const result = await changesFromPatch(printed(repo, script));
      const landed = result.changes?.map(({ path, after }) => [path, after]);
      expect.soft(landed ? Object.fromEntries(landed) : result, script).toEqual(files);
    }
  }

  const ODD = 'src/ü "b" c';
  // The same name and contents in two folders, so that a wrong guess would apply.
  const TWINS = { a: "1\n2\n", "src/a": "1\n2\n", [ODD]: "2\n", "src/x y": "2", "src/b": "0\n2\n", b: "2\n" };
  const EDITED = { "src/a": "1\n3\n" };

  test("is read as git writes it", async () => {
    using repo = new GitRepo(TWINS);
    const everything = `edit src/a '${ODD}' 'src/x y'; mv src/b src/c; chmod +x a; printf '\\0' > zero; git add -A`;
    const files = {
      ...EDITED,
      [ODD]: "3\n",
      "src/x y": "3",
      "src/b": null,
      "src/c": "0\n2\n",
      a: TWINS.a,
      zero: "\0",
    };
    const series = "edit src/a b; echo 2 > n; commit One; git mv b c; git rm -q n; edit c a; commit Two";
    const afterSeries = { ...EDITED, a: "1\n3\n", b: null, c: "3\n" };
    await expectLandings(repo, "", [
      [`${everything}; git diff --cached --binary`, files],
      [`${everything}; git diff --cached --binary --no-prefix`, files],
      [`${everything}; git -c diff.mnemonicPrefix -c core.quotePath=false diff --cached --binary`, files],
      [`${everything}; commit 'Fix\n\n--- a note\n@@ here'; git format-patch -1 --stdout`, files],
      [`${everything}; commit Fix; git show --binary`, files],
      ["git mv src/b src/c; git diff --cached --no-prefix", { "src/b": null, "src/c": "0\n2\n" }],
      [`${series}; git format-patch -2 --stdout`, afterSeries],
      [`${series}; git show HEAD~ HEAD`, afterSeries],
    ]);
    await expectLandings(repo, "src", [
      ["cd src; edit a; git diff", EDITED],
      ["cd src; edit b; git diff --relative", { "src/b": "0\n3\n" }],
      ["cd src; git mv 'x y' z; git diff --cached --relative", { "src/x y": null, "src/z": "2" }],
      ["echo n > 'x y'; git add -A; git diff --cached", { "x y": "n\n" }],
    ]);
  });

  test("is read as diff writes it", async () => {
    using repo = new GitRepo(TWINS);
    const folders = `edit src/a '${ODD}'; rm b; mkdir d; echo n > d/n; rm -rf .git ../old/.git`;
    const files = { ...EDITED, [ODD]: "3\n", b: null, "d/n": "n\n" };
    await expectLandings(repo, "", [
      ["cp a a.orig; edit a; diff -u a.orig a", { a: "1\n3\n" }],
      ["cp src/a src/a.orig; edit src/a; diff -u src/a.orig src/a", EDITED],
      ["cp src/a src/a.new; edit src/a.new; diff -u src/a src/a.new", EDITED],
      ["edit 'src/x y'; diff -u '../old/src/x y' 'src/x y'", { "src/x y": "3" }],
      ["echo n > src/n; diff -u /dev/null src/n", { "src/n": "n\n" }],
      [`${folders}; cd ..; diff -ruN old new`, files],
      ["edit src/a; diff -ru -x .git ../old .", EDITED],
    ]);
    await expectLandings(repo, "src", [["cd src; cp a a.orig; edit a; diff -u a.orig a", EDITED]]);
  });

  test("keeps each file's line ends, unless changing them is its purpose", async () => {
    using repo = new GitRepo({ stored: "1\r\n2\r\n", converted: "1\n2\n", mixed: "1\r\n2\n" });
    repo.git("config", "core.autocrlf", "true");
    repo.write({ converted: "1\r\n2\r\n" }).git("config", "core.safecrlf", "false");
    await expectLandings(repo, "", [
      [
        "edit stored converted mixed; git diff",
        { stored: "1\r\n3\r\n", converted: "1\r\n3\r\n", mixed: "1\r\n3\n" },
      ],
      [
        "edit converted; echo 'converted -diff' > .gitattributes; git diff --binary",
        { converted: "1\r\n3\r\n" },
      ],
      ["printf '1\\n2\\n' > stored; git diff", { stored: "1\n2\n" }],
      [
        "git mv converted moved; printf '4\\r\\n' >> moved; commit One; edit moved; commit Two; git format-patch -2 --stdout",
        { converted: null, moved: "1\r\n3\r\n4\r\n" },
      ],
    ]);
  });

  test("matches white space within a line exactly", async () => {
    using repo = new GitRepo({ a: "x  y\r\n2\r\n", b: "1\n2\n" });
    const hunk = (name: string, lines: string) =>
      `printf '%b' '--- ${name}\\n+++ ${name}\\n@@ -1,2 +1,2 @@\\n${lines}'`;
    await expectLandings(repo, "", [
      [
        hunk("a", " x y\\n-2\\n+3\\n"),
        { kind: "invalid", reason: expect.stringContaining("does not apply") },
      ],
      [hunk("a", " x  y\\n-2\\n+ \\t3 \\n"), { a: "x  y\r\n \t3 \r\n" }],
      [hunk("b", " 1\\r\\n-2\\r\\n+3\\r\\n"), { b: "1\n3\n" }],
    ]);
  });

  test("may rename, change modes and hold bytes", async () => {
    using repo = new GitRepo(FILES);
    const patch = repo.patch(
      { "src/a": null, moved: EDIT.before, tool: { executable: "x\n" }, zero: Buffer.from([0, 255]) },
      "-M",
    );
    mkdirSync(repo.path("empty"));
    const { changesFromPatch } = await open(repo.root);
    expect(await changesFromPatch(Buffer.from(patch.trimEnd()))).toEqual({
      kind: "changes",
      changes: [
        { path: "moved", before: null, after: EDIT.before, executable: false },
        { path: "tool", before: "x\n", after: "x\n", executable: true },
        { path: "zero", before: null, after: "\0\xff", executable: false, encoding: "latin1" },
        { ...EDIT, after: null },
      ],
    });
    expect((await changesFromPatch(Buffer.from(creating("b/empty/file")))).kind).toBe("changes");
  });

  test("is forbidden outside the repository's own files, and invalid if it cannot apply", async () => {
    using repo = new GitRepo(FILES);
    const symlink = repo.patch({ evil: { link: "../x" } });
    const submodule = `diff --git a/m b/m\nnew file mode 160000\n--- /dev/null\n+++ b/m\n@@ -0,0 +1 @@\n+Subproject commit ${repo.sha()}\n`;
    const { changesFromPatch } = await open(repo.write({ "node_modules/x/a": "é\n2\n" }).root);
    const verdict = async (text: string) =>
      Object.values(await changesFromPatch(Buffer.from(text))).join(": ");
    for (const path of [
      "../x",
      "src/../../x",
      ".git/hooks/x",
      ".GIT/config",
      "link/b",
      "link",
      "build/x",
      "node_modules/x/b",
    ]) {
      expect(await verdict(creating(`b/${path}`))).toContain(`forbidden: ${path} `);
    }
    expect(await verdict(creating(`${repo.outside}/x`))).toContain(`forbidden: ${repo.outside}/x is outside`);
    expect(await verdict(plain("node_modules/x/a", "node_modules/x/a"))).toContain(
      "forbidden: node_modules/x/a ",
    );
    expect(await verdict(symlink)).toBe("forbidden: evil would become a symbolic link");
    expect(await verdict(submodule)).toBe("forbidden: m would become a submodule");
    expect(await verdict(" \n")).toMatch(/^invalid: .*empty/);
    expect(await verdict("hello")).toMatch(/^invalid: .*not a patch/);
    expect(await verdict("diff --git x\nrename to y\n")).toMatch(/^invalid: .*not a patch/);
    expect(await verdict(plain("a/tool", "b/tool"))).toMatch(/^invalid: .*does not apply/);
    expect(await verdict(plain("a/tool", "b/tool").replace("+3\n", ""))).toMatch(/^invalid: .*corrupt/);
  });
});
