import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Files, GitRepo } from "../support/git-repo.ts";
import { WITHOUT_SANDBOX_WARNING } from "../workspace/support.ts";
import { brokenBranch, SUM, SUM_TEST, TEST, useLateral } from "./local.ts";

const lateral = useLateral();
const FIX = { "sum.mjs": SUM };

function saved(repo: GitRepo, patch: string | Files): string {
  const path = join(repo.outside, "fix.diff");
  writeFileSync(path, typeof patch === "string" ? patch : repo.patch(patch));
  return path;
}

test.each<[string, Files, string, RegExp, number?]>([
  ["a true fix", FIX, "verified", /passed 2 runs in a row, and 3 of 3 runs failed/],
  ["a wrong fix", { "sum.mjs": SUM.replace("+", "*") }, "failed", /was red: adds/],
  ["a changed expectation", { "sum.test.mjs": SUM_TEST.replace(", 5)", ", -1)") }, "verified", /passed/, 1],
  [
    "a skipped test",
    { "sum.test.mjs": SUM_TEST.replace('test("adds",', 'test.skip("adds",') },
    "rejected",
    /^sum\.test\.mjs:5/,
  ],
  ["the whole change undone", { ...FIX, "twice.mjs": null }, "rejected", /whole pull request/],
  ["a link out of the repository", { ...FIX, out: { link: "/etc" } }, "rejected", /^out/],
])("%s", async (_, files, verdict, reason, caveats = 0) => {
  const repo = brokenBranch();
  const patch = saved(repo, files);
  const before = repo.state();
  const result = await lateral.json(repo, ["gate", "--patch", patch, ...TEST]);
  expect(result).toMatchObject({
    code: verdict === "verified" ? 0 : 1,
    verdict,
    reason: expect.stringMatching(reason),
  });
  expect(result.caveats).toHaveLength(caveats);
  expect(repo.state()).toEqual(before);
});

test("a command that passes anyway proves nothing", async () => {
  const repo = brokenBranch();
  const result = await lateral.json(repo, ["gate", "--patch", saved(repo, FIX), "--", "true"]);
  expect(result).toMatchObject({ code: 1, verdict: "inconclusive" });
});

test("a patch that hangs is stopped, and has failed", async () => {
  const repo = brokenBranch({ "check.sh": "sleep 0\nexit 1\n" });
  const patch = saved(repo, { "pause.txt": "600\n" });
  const command = ["--", "sh", "-c", "sleep $(cat pause.txt); exit 1"];
  const result = await lateral.json(repo, ["gate", "--timeout", "3", "--patch", patch, ...command]);
  expect(result).toMatchObject({ verdict: "failed", reason: expect.stringContaining("was stopped") });
});

test("piped output is plain lines, with progress apart on standard error", async () => {
  const repo = brokenBranch();
  const { child, finished } = lateral.start(repo.root, ["gate", "--patch", "-", "--", "node", "--test"]);
  child.stdin.end(repo.patch(FIX));
  const { stdout, stderr } = await finished;
  expect(stdout).toMatch(/^VERIFIED {2}It passed[^\n]*\nThe verdict rests[^\n]*\n$/);
  expect(stderr).toMatch(
    /Running `node --test`.*\nIt fails: adds\.\n.*unchanged.*\nTrying.*\nPassed once.*\nVerified.*\n$/,
  );
  expect(stdout + stderr).not.toContain("\u001b");
});

test.each<[string, (repo: GitRepo) => { cwd?: string; args: string[] }, RegExp]>([
  [
    "outside a repository",
    (repo) => ({ cwd: repo.outside, args: ["--patch", saved(repo, FIX), ...TEST] }),
    /repository/,
  ],
  [
    "an unknown base",
    (repo) => ({ args: ["--base", "nowhere", "--patch", saved(repo, FIX), ...TEST] }),
    /nowhere/,
  ],
  ["a missing patch", () => ({ args: ["--patch", "none.diff", ...TEST] }), /'none\.diff' does not exist/],
  ["a patch that is none", (repo) => ({ args: ["--patch", saved(repo, "hello\n"), ...TEST] }), /patch/],
  [
    "a patch for other code",
    (repo) => ({ args: ["--patch", saved(repo, repo.patch(FIX).replace("a - b", "b - a")), ...TEST] }),
    /appl/,
  ],
  [
    "an unknown command",
    (repo) => ({ args: ["--patch", saved(repo, FIX), "--", "no-such-tool"] }),
    /no-such-tool/,
  ],
  ["no command", (repo) => ({ args: ["--patch", saved(repo, FIX)] }), /COMMAND/],
  [
    "a wrong config",
    (repo) => ({
      args: ["--patch", saved(repo, FIX), ...TEST],
      cwd: repo.write({ ".github/lateral.yml": "retrys: 1" }).root,
    }),
    /retrys/,
  ],
])("%s gets one line and exit 2", async (_, arrange, message) => {
  const repo = brokenBranch();
  const { cwd = repo.root, args } = arrange(repo);
  const { code, stdout, stderr } = await lateral.call(cwd, [
    "gate",
    "--json",
    ...WITHOUT_SANDBOX_WARNING,
    ...args,
  ]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^lateral: [^\n]+\n$/);
  expect(stderr).toMatch(message);
});

test.each([
  ["SIGINT", 130],
  ["SIGKILL", null],
] as const)("after %s, the user's files, index and stash are as they were", async (signal, code) => {
  const repo = brokenBranch();
  const patch = saved(repo, FIX);
  repo.write({ "twice.mjs": "stashed\n" }).git("stash");
  repo.write({ "staged.txt": "staged\n" }).git("add", "staged.txt");
  repo.write({ "twice.mjs": "unsaved\n", "untracked.txt": "new\n" });
  const before = repo.state();

  const command = ["--", "sh", "-c", "rm -f *.txt; echo spoilt > sum.mjs; git stash clear; sleep 600"];
  const { child, finished } = lateral.start(repo.root, ["gate", "--patch", patch, ...command]);
  await once(child.stderr, "readable");
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  child.kill(signal);
  expect(await finished).toMatchObject({ code, stdout: "" });
  expect(repo.state()).toEqual(before);
});
