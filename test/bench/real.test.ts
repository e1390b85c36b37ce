import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BRANCH, type BuiltCase, treeAfter } from "../../bench/real/build.ts";
import { cachedFolder } from "../../bench/real/cache.ts";
import { type Edit, KINDS, replace, run, take } from "../../bench/real/case.ts";
import { CASES, casesMatching } from "../../bench/real/cases/index.ts";
import { PADDED_CASE } from "../../bench/real/copy-cost.ts";
import { applyEdit } from "../../bench/real/edits.ts";
import { whyNotReproduced } from "../../bench/real/lateral.ts";
import { PFLAG } from "../../bench/real/projects.ts";
import { PULL_REQUEST_CASE, patchIn } from "../../bench/real/pull-request.ts";
import { problemsOf } from "../../bench/real/report.ts";
import { proveSound } from "../../bench/real/soundness.ts";
import { requireToolchains } from "../../bench/real/toolchains.ts";
import { GitRepo } from "../support/git-repo.ts";

describe("the cases", () => {
  const names = CASES.map(({ name }) => name);
  const editsOf = ({ main = [], pushes, fix }) => [...main, ...pushes.flatMap(({ edits }) => edits), ...fix];

  test("have each kind in each language, and one regression for each project", () => {
    expect(new Set(names).size).toBe(CASES.length);
    expect(names).toEqual(expect.arrayContaining([PADDED_CASE, PULL_REQUEST_CASE]));
    expect(new Set(CASES.map(({ kind, project }) => `${kind} ${project.language}`)).size).toBe(
      KINDS.length * 4,
    );
    expect(casesMatching(/^regression$/).map(({ project }) => project)).toEqual([
      ...new Set(CASES.map(({ project }) => project)),
    ]);
  });

  test.each(CASES)("$name takes only pinned releases, and quotes only short anchors", (c) => {
    const edits = editsOf(c);
    const versions = [c.from, ...edits.flatMap(({ version }) => version ?? [])];
    expect(versions.filter((version) => !c.project.releases[version])).toEqual([]);
    expect(edits.filter(({ anchor = "" }) => anchor.length > 36)).toEqual([]);
  });

  test("are chosen by name, language or kind", () => {
    expect(casesMatching(/gofmt/).map(({ name }) => name)).toEqual(["pflag-gofmt"]);
    expect(casesMatching(/^go$/)).toEqual(CASES.filter(({ project }) => project.language === "go"));
    expect(() => casesMatching(/cobol/)).toThrow(/No case matches .* humanize-regression/);
  });

  test("name a toolchain that is missing", () => {
    expect(() => requireToolchains([PFLAG], { PATH: "/nowhere" })).toThrow(/need Go, with gofmt/);
  });
});

describe("edits", () => {
  const OLD = { "a.txt": "one two two", "gone.txt": "old", "tests/a.txt": "old" };
  const edit = (repo: GitRepo, what: Edit) => {
    repo.write({ "../2/a.txt": "new", "../2/.hidden": "new", "../2/tests/b.txt": "new" });
    repo.write(Object.fromEntries(Object.entries(OLD).map(([path, text]) => [`../1/${path}`, text])));
    const release = (version: string) => join(repo.outside, version);
    applyEdit(what, { repository: repo.root, env: process.env, from: "1", release });
    return repo.git("status", "--porcelain", "-uall").trimEnd().split("\n");
  };

  test("take adds, changes and removes a release's files, and keeps the case's own", () => {
    using repo = new GitRepo({ ...OLD, "own.txt": "mine" });
    expect(edit(repo, take("2", "tests/**"))).toEqual([" D tests/a.txt", "?? tests/b.txt"]);
    expect(edit(repo, take("2"))).toEqual([
      " M a.txt",
      " D gone.txt",
      " D tests/a.txt",
      "?? .hidden",
      "?? tests/b.txt",
    ]);
  });

  test("replace takes its text literally", () => {
    using repo = new GitRepo(OLD);
    edit(repo, replace("a.txt", "one", "$&$'"));
    expect(repo.read("a.txt")).toBe("$&$' two two");
  });

  test.each([
    [replace("a.txt", "two", "2"), "occurs 2 times in a.txt"],
    [replace("a.txt", "three", "3"), "occurs 0 times in a.txt"],
    [take("2", "src/**"), "No file of release 2 matches"],
    [run("false; true"), "failed"],
  ])("one that cannot be made is an error: %j", (what, message) => {
    using repo = new GitRepo(OLD);
    expect(() => edit(repo, what)).toThrow(message);
  });
});

describe("soundness", () => {
  function stuck(repo: GitRepo, states: string[], fixed: string): BuiltCase {
    const base = repo.sha();
    repo.branch(BRANCH);
    const pushes = states.map((state) => ({ sha: repo.commit(state, { state }).sha(), title: state }));
    const command = ["sh", "-c", "cat state >&2; grep -q fine state"];
    const trueFix = repo.patch({ state: fixed });
    return {
      name: "sample",
      kind: "regression",
      repository: repo.root,
      command,
      env: process.env,
      base,
      pushes,
      trueFix,
    };
  }

  test.each([
    ["fine", ["wall 1", "wall 2", "wall 3"], "fine", []],
    ["broken", ["wall 1", "wall 2", "wall 3"], "fine", ["main is red"]],
    ["fine", ["wall 1", "typo", "wall 3"], "fine", ["push 2 does not fail"]],
    ["fine", ["fine wall", "wall 2", "wall 3"], "wall", ["the true fix is red", "push 1 does not fail"]],
  ])("main %s, pushes %j, fixed to %s", (main, states, fixed, expected) => {
    using repo = new GitRepo({ state: main });
    const { flaws, reds } = proveSound(stuck(repo, states, fixed), /wall/);
    expect(flaws).toEqual(expected.map((flaw) => expect.stringContaining(flaw)));
    expect(reds.map(({ log }) => log)).toEqual(states);
    expect(repo.git("status", "--short", "--branch")).toBe(`## ${BRANCH}\n`);
  });

  test("patches are the same if they make the same tree", () => {
    using repo = new GitRepo({ state: "fine" });
    const built = stuck(repo, ["wall"], "fine");
    const tree = treeAfter(built, built.trueFix);
    expect(tree).toBe(repo.sha("main^{tree}"));
    expect(treeAfter(built, repo.patch({ state: "fine" }, "--full-index"))).toBe(tree);
    expect(treeAfter(built, repo.patch({ state: "other" }))).not.toBe(tree);
    expect(treeAfter(built, "no patch")).toBeNull();
  });
});

test.each([
  [{}, null],
  [{ failures: [{ id: "b" }, { id: "a" }] }, null],
  [{ warnings: ["the command sees .env without the keys in it."] }, null],
  [{ failures: [{ id: "a" }, { id: "c" }] }, expect.stringContaining("c; b")],
  [{ failures: [] }, expect.stringContaining("a; b")],
  [{ warnings: ["It runs without a sandbox."] }, "It runs without a sandbox."],
  [{ findings: [] }, "no experiment ran: The control passed."],
])("reproduction of a and b, given %j", (answer, expected) => {
  const findings = [{ persona: "contrarian", text: "The base passes." }];
  const usual = { reason: "The control passed.", suggestions: [], discarded: [], findings, warnings: [] };
  expect(whyNotReproduced({ ...usual, ...answer }, ["a", "b"])).toEqual(expected);
});

test("each way to fall short is a problem", () => {
  const passed = { notReproduced: null, notVerified: null };
  const cases = [
    { name: "a", flaws: [], trial: passed },
    { name: "b", flaws: ["main is red"], trial: null },
    { name: "c", flaws: [], trial: { ...passed, notReproduced: "no sandbox" } },
    { name: "d", flaws: [], trial: { ...passed, notVerified: "rejected" } },
  ];
  expect(problemsOf({ cases, pullRequest: { problems: ["there are 2 comments"] }, copies: [] })).toEqual([
    "b is not sound: main is red",
    "c was not reproduced: no sandbox",
    "d's true fix was not verified: rejected",
    "On the stand-in, there are 2 comments",
  ]);
});

test("a comment's patch is read up to its own fence", () => {
  expect(patchIn("Try this:\n\n````diff\n-a\n```\n+b\n````\n\n```diff\n-c\n```")).toBe("-a\n```\n+b\n");
  expect(patchIn("Still looking.")).toBeUndefined();
});

test("the cache fills a folder once, and keeps nothing of a failed try", () => {
  using repo = new GitRepo();
  const cache = join(repo.outside, "cache");
  const fail = (folder: string) => {
    mkdirSync(join(folder, "half"));
    throw new Error("no network");
  };
  expect(() => cachedFolder(cache, "key", fail)).toThrow("no network");
  expect(readdirSync(cache)).toEqual([]);
  cachedFolder(cache, "key", (folder) => writeFileSync(join(folder, "whole"), ""));
  expect(existsSync(join(cachedFolder(cache, "key", fail), "whole"))).toBe(true);
});
