import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GitRepo } from "../support/git-repo.ts";
import { lacks, MODES_OF_THIS_RUN, openOn, works } from "./support.ts";

const hasMake = works("make", "--version");
const hasPython = works("python3", "-c", "import venv");

describe.for(MODES_OF_THIS_RUN)("a copy with %s", (mode) => {
  const it = test.skipIf(lacks(mode));

  it("is pristine for each run, at any commit, and the user's files stay as they are", async (context) => {
    using repo = new GitRepo({ ".gitignore": "deps/\nout/\n", a: "base\n", "old/file": "" });
    repo
      .branch("pr")
      .commit("Change", { "new/file": "", old: null })
      .write({ a: "head\n", "deps/dep": "dep\n", "out/x": "" });
    const before = repo.state();
    const script =
      "pwd; echo *; cat a deps/dep; ls deps out; echo more | tee -a a deps/dep deps/b c >&2; rm -r out; chmod 500 deps";
    const { log, checkout, sandboxed } = await openOn(context, mode, repo, script, { parallel: 1 });
    const shows = (names: string, a: string) =>
      `${repo.root}\n${names}\n${a}\ndep\ndeps:\ndep\n\nout:\nx\nmore\n`;
    expect(sandboxed).toBe(mode !== "no sandbox");
    expect(
      await Promise.all([
        log({ a: "patch\n", "new/file": null, "b/c": "" }),
        log({}, checkout.mergeBase),
        log(),
      ]),
    ).toEqual([
      shows("a b deps out", "patch"),
      shows("a deps old out", "base"),
      shows("a deps new out", "head"),
    ]);
    expect(repo.state()).toEqual(before);
  });

  it("shows nothing that the user has written since the work began", async (context) => {
    using repo = new GitRepo({ "src/a": "old\n" });
    const { log } = await openOn(context, mode, repo, "echo * src/*; cat src/*");
    repo.write({ "src/a": "new\n", "src/b": "late\n", "late/c": "" });
    expect(await log()).toBe("src src/a\nold\n");
    expect(await log({ "src/b": "patch\n" })).toBe("src src/a src/b\nold\npatch\n");
  });

  it("keeps bytes and modes, runs in the user's subfolder, and refuses paths that leave it", async (context) => {
    using repo = new GitRepo({ link: { link: ".." }, file: "" });
    repo.write({ "sub/run": { executable: "" } });
    const { run, log, checkout } = await openOn(context, mode, repo, "ls; ./run; od -An -tx1 ../file/in", {
      cwd: "sub",
    });
    const changes = [
      { path: "sub/run", before: "", after: "#!/bin/sh\necho ran", executable: true },
      { path: "file/in", before: null, after: "\xe9\r\n", executable: false, encoding: "latin1" as const },
      { path: "file", before: "", after: null, executable: false },
    ];
    const { logPath } = await run({ commit: checkout.head, changes });
    expect(readFileSync(logPath, "utf8")).toMatch(/^run\nran\n +e9 +0d +0a/);
    expect(await log({}, checkout.mergeBase)).toMatch(/^sh: .*run/);
    await expect(log({ "link/x": "" })).rejects.toThrow("behind a symbolic link");
    await expect(log({ "../x": "" })).rejects.toThrow("outside the repository");
  });

  it("has git, in a linked worktree with a submodule, and no credentials in its settings", async (context) => {
    using library = new GitRepo({ "lib.txt": "library\n" });
    using repo = new GitRepo({ a: "a\n" });
    const submodule = ["-c", "protocol.file.allow=always", "submodule"];
    repo.git(...submodule, "add", library.root, "lib");
    repo.commit("Library").git("tag", "v1");
    repo.git("worktree", "add", "-q", "../linked");
    repo.git("-C", "../linked", ...submodule, "update", "--init");
    repo.git("remote", "add", "origin", `https://me:${"hunter2"}x9@packages.example/r.git`);
    const script =
      "cat lib/lib.txt; git rev-parse HEAD; git describe --tags --abbrev=0; git status -s; git diff-index --quiet HEAD && echo clean; echo b > a; git diff --name-only; grep -c hunter2 .git/config";
    for (const cwd of ["", "../linked"]) {
      const before = repo.state();
      const { log, checkout } = await openOn(context, mode, repo, script, { cwd });
      expect(await log()).toBe(`library\n${repo.sha()}\nv1\nclean\na\n0\n`);
      expect(await log({ a: "c\n", new: "" })).toMatch(/^library\n\w{40}\nv1\nclean\na\n0\n$/);
      expect((await checkout.reader.read(checkout.head, "lib/lib.txt")).kind).toBe("unreadable");
      expect(repo.state()).toEqual(before);
    }
  });

  it("comes from a shallow or a blobless clone, and says what the base lacks", async (context) => {
    using repo = new GitRepo({ a: "first\n" });
    repo
      .commit("Base", { a: "base\n" })
      .branch("pr")
      .commit("Head", { a: "head\n" })
      .git("switch", "-q", "main");
    repo.git("config", "uploadpack.allowFilter", "true");
    const clone = (cwd: string, flag: string) => {
      repo.git("clone", "-q", "-b", "pr", "--no-single-branch", flag, `file://${repo.root}`, cwd);
      return openOn(context, mode, repo, "cat a; git log --format=%s -1; git status -s", { cwd });
    };
    const shallow = await clone("../shallow", "--depth=2");
    expect(await shallow.log()).toBe("head\nHead\n");
    expect(await shallow.log({}, shallow.checkout.mergeBase)).toBe("base\nBase\n");

    const { log, checkout } = await clone("../blobless", "--filter=blob:none");
    expect([await log(), await log({ a: "patch\n" })]).toEqual(["head\nHead\n", "patch\nTrial\n"]);
    const refusal = await log({}, checkout.mergeBase).catch(String);
    const [, remedy = ""] = /partial clone lacks a of .* Run 'git (.*)'/.exec(refusal) ?? [];
    repo.git("-C", "../blobless", ...remedy.split(" "));
    expect(await log({}, checkout.mergeBase)).toBe("base\nBase\n");
  });

  it("shows the patch through workspace links, and guards dependencies that are linked in", async (context) => {
    using repo = new GitRepo({
      "packages/a/index.js": "exports.v = 1",
      "packages/b/index.js": "exports.v = 1",
    });
    repo.write({
      "node_modules/a": { link: "../packages/a" },
      "node_modules/@x/b": { link: repo.path("packages/b") },
      "../sibling/dep.js": "exports.v = 7",
      "packages/node_modules": { link: "../../sibling" },
    });
    const script = `node -p "require('a').v + ' ' + require('@x/b').v"; cat packages/node_modules/dep.js; { echo > packages/node_modules/dep.js; } 2>/dev/null`;
    const { log } = await openOn(context, mode, repo, script);
    expect(
      await log({ "packages/a/index.js": "exports.v = 2", "packages/b/index.js": "exports.v = 3" }),
    ).toBe("2 3\nexports.v = 7");
    expect(repo.read("../sibling/dep.js")).toBe("exports.v = 7");
  });

  test.skipIf(lacks(mode) || !hasMake)("never lets make take old output for new", async (context) => {
    const Makefile =
      "show: ignored future untracked\n\t@cat $^\nignored future untracked: source\n\t@cp source $@\n";
    using repo = new GitRepo({ ".gitignore": "ignored\nfuture\n", Makefile, source: "0" });
    repo.write({ source: "1", ignored: "9", future: "9", untracked: "9" });
    utimesSync(repo.path("future"), 4e9, 4e9);
    utimesSync(repo.path("untracked"), 1, 1);
    const { log, checkout } = await openOn(context, mode, repo, ["make"], { parallel: 1 });
    expect([await log({ source: "2" }), await log(), await log({}, checkout.mergeBase)]).toEqual([
      "222",
      "111",
      "000",
    ]);
  });

  test.skipIf(lacks(mode) || !hasPython).for(["venv", "../venv"])(
    "shows the patch through editable installs in %s",
    async (venv, context) => {
      using repo = new GitRepo({ "src/one.py": "v = 1", "lib/two.py": "v = 1" });
      execFileSync("python3", ["-m", "venv", "--without-pip", repo.path(venv)]);
      const site = join(venv, "lib", readdirSync(repo.path(`${venv}/lib`))[0] ?? "", "site-packages");
      repo.write({
        [`${site}/one.pth`]: `${repo.path("src")}\nimport __editable___two_finder\n`,
        [`${site}/__editable___two_finder.py`]: `import sys; sys.path.append('${repo.path("lib")}')`,
        [`${venv}/bin/check`]: {
          executable: `#!${repo.path(venv)}/bin/python\nimport one, two; print(one.v, two.v)`,
        },
      });
      expect(execFileSync(repo.path(`${venv}/bin/check`), { env: {}, encoding: "utf8" })).toBe("1 1\n");
      const { log, blindSpots } = await openOn(context, mode, repo, [repo.path(`${venv}/bin/check`)], {
        parallel: 1,
      });
      expect([await log({ "src/one.py": "v = 2", "lib/two.py": "v = 3" }), await log()]).toEqual([
        "2 3\n",
        "1 1\n",
      ]);
      expect(blindSpots(["src/one.py"])).toEqual([]);
    },
  );

  it("gives what a fixer changed", async (context) => {
    using repo = new GitRepo({ ".gitignore": "*.log\n", "web/a": "a", "web/same": "s", "web/dir/gone": "g" });
    const fixer =
      "#!/bin/sh\nprintf b > a; printf s > same; rm -r dir; printf n > new; touch x.log node_modules/x; exit 1";
    repo.write({ "web/node_modules/.bin/fixer": { executable: fixer } });
    const { withCopy, checkout } = await openOn(context, mode, repo, "true");
    const fix = (folder: string) =>
      withCopy({ commit: checkout.head, changes: [] }, async (copy) => ({
        ...(await copy.runTool(["fixer"], folder)),
        changes: await copy.changes(),
      }));
    expect((await fix("web")).changes.map(({ path, before, after }) => [path, before, after])).toEqual([
      ["web/a", "a", "b"],
      ["web/dir/gone", "g", null],
      ["web/new", null, "n"],
    ]);
    expect(await fix("")).toMatchObject({ ended: "not-started", changes: [] });
  });
});

test("dependencies are copied once, not for each run", async (context) => {
  using repo = new GitRepo({ a: "" });
  const script = `node -p "fs.statSync('node_modules/x', { bigint: true }).ctimeNs"`;
  const { log } = await openOn(context, "no sandbox", repo.write({ "node_modules/x": "" }), script);
  const first = await log();
  expect(first).toMatch(/^\d+n\n$/);
  expect(await log({ a: "b" })).toBe(first);
});

test("says where a patch would not be seen", async (context) => {
  using repo = new GitRepo({
    ".gitignore": "dist\n",
    "package.json": JSON.stringify({
      dependencies: { copied: "file:copied" },
      scripts: { test: "node --test" },
    }),
    "copied/package.json": '{"name":"copied"}',
    "foreign/package.json": '{"name":"foreign"}',
    "linked/package.json": '{"name":"linked"}',
    "src/a.ts": "",
    "src/pkg/a.py": "",
    "test/a.test.js": 'require("../dist/a.js")',
  });
  const site = "../venv/lib/python3/site-packages";
  repo.write({
    "dist/a.js": "",
    "node_modules/copied/package.json": "{}",
    "node_modules/linked": { link: "../linked" },
    "../other/foreign/package.json": "{}",
    "node_modules/foreign": { link: "../../other/foreign" },
    "../venv/pyvenv.cfg": "",
    "../venv/bin/python": { executable: "" },
    [`${site}/pkg/a.py`]: "",
    [`${site}/pkg-1.dist-info/direct_url.json`]: JSON.stringify({ url: `file://${repo.root}`, dir_info: {} }),
    [`${site}/other.pth`]: repo.path("linked"),
  });
  const reasons = async (command: string[], path: string) =>
    (await openOn(context, "no sandbox", repo, command)).blindSpots([path]).join();
  expect(await reasons(["true"], "copied/a.js")).toMatch(/is a copy of copied/);
  expect(await reasons(["true"], "foreign/a.js")).toMatch(/links to .*other\/foreign/);
  expect(await reasons(["true"], "linked/a.js")).toBe("");
  expect(await reasons(["node", "--test"], "src/a.ts")).toMatch(/does not rebuild/);
  expect(await reasons(["sh", "-c", "tsc && node --test"], "src/a.ts")).toBe("");
  expect(await reasons(["../venv/bin/python"], "src/pkg/a.py")).toMatch(/pkg is installed as a copy/);
  expect(await reasons(["../venv/bin/python", "-I"], "linked/a.py")).toMatch(/ignores PYTHONPATH/);
});
