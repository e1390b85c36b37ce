import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { GitRepo } from "../support/git-repo.ts";
import { wideBranch } from "../support/lateral-cli.ts";
import { type ModelScript, startModelServer } from "../support/model-server.ts";
import { WITHOUT_SANDBOX_WARNING } from "../workspace/support.ts";
import { brokenBranch, kept, SUM, SUM_TEST, TEST, useLateral } from "./local.ts";

const lateral = useLateral();
const filesOf = (patch: string) => patch.match(/(?<=^\+\+\+ b\/).*/gm);
const findingOf = (result, persona: string) =>
  result.findings.find((finding) => finding.persona === persona)?.text;

async function model(script: ModelScript) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return {
    server,
    env: { OPENAI_BASE_URL: server.url, LATERAL_MODEL: "scripted", OPENAI_API_KEY: "plain-test-key" },
  };
}

test("with no model, the one wrong file of twelve is found in a few runs", async () => {
  const repo = kept(wideBranch(12, 7));
  const before = repo.state();
  const result = await lateral.json(repo, ["run", ...TEST]);

  expect(result).toMatchObject({ code: 0, directive: "UNSTUCK", discarded: [], usage: { requests: 0 } });
  expect(result.suggestions).toMatchObject([
    { personas: ["simplifier"], caveats: [expect.stringContaining("drops part")] },
  ]);
  expect(filesOf(result.suggestions[0].patch)).toEqual(["src/step7.mjs"]);
  // The first run, the base, two controls, a trial and its confirmation, and the search.
  expect(result.usage.runs).toBeLessThanOrEqual(6 + Math.ceil(Math.log2(12)) + 1);
  expect(result.comment).toContain("```diff");
  expect(result.comment).not.toContain("/lateral apply");
  expect(repo.state()).toEqual(before);

  execFileSync("git", ["apply"], { cwd: repo.root, input: result.suggestions[0].patch });
  expect(await lateral.json(repo, ["run", ...TEST])).toMatchObject({
    code: 0,
    directive: "CONVERGE",
    suggestions: [],
  });
});

test("the faulty lines are found beside a feature that the branch's new tests need", async () => {
  const repo = kept(new GitRepo({ "sum.mjs": `${SUM}\n`, "sum.test.mjs": SUM_TEST })).branch("change");
  repo.write({
    "sum.mjs": `${SUM.replace("+", "-")}\nexport const twice = (a) => 2 * a;\n`,
    "twice.test.mjs": SUM_TEST.replaceAll("sum(", "twice(")
      .replace("{ sum }", "{ twice }")
      .replace(", 5)", ", 4)")
      .replaceAll("adds", "doubles"),
  });
  const { suggestions } = await lateral.json(repo, ["run", ...TEST]);
  expect(suggestions[0].patch.match(/^[+-]\w.*/gm)).toEqual([
    `-${SUM.replace("+", "-").trim()}`,
    `+${SUM.trim()}`,
  ]);
});

test("a branch whose only fault is its new test keeps that test", async () => {
  const repo = kept(new GitRepo({ "sum.mjs": SUM })).branch("change");
  repo.commit("Test it", { "sum.test.mjs": SUM_TEST.replace(", 5)", ", 6)"), "notes.txt": "x\n" });
  expect(await lateral.json(repo, ["run", ...TEST])).toMatchObject({ code: 1, suggestions: [] });
});

test("when the base fails the same way no part is blamed, and a base that has since been fixed is found", async () => {
  const repo = kept(new GitRepo({ "sum.mjs": SUM.replace("+", "-"), "sum.test.mjs": SUM_TEST }));
  repo.branch("change").commit("Add notes", { "notes.mjs": "export default 1;\n" });
  const inherited = await lateral.json(repo, ["run", ...TEST]);
  expect(inherited).toMatchObject({ code: 1, suggestions: [], discarded: [] });
  expect(findingOf(inherited, "contrarian")).toContain("fails the same way");
  expect(findingOf(inherited, "simplifier")).toBeUndefined();

  repo.git("checkout", "-q", "main");
  repo.commit("Fix sum", { "sum.mjs": SUM }).git("checkout", "-q", "change");
  const moved = await lateral.json(repo, ["run", ...TEST]);
  expect(findingOf(moved, "architect")).toContain("merging it turns the check green");
  expect(moved.suggestions).toMatchObject([{ personas: ["architect"], title: "Merge `main`" }]);
});

test("a formatter's own fix is verified", async () => {
  const repo = kept(new GitRepo({ "a.js": "const a = 1;\n" })).branch("change");
  repo.commit("Add b", { "b.js": "const   b=[1,2 ]\n" });
  const PATH = `${resolve("node_modules/.bin")}:${process.env.PATH}`;
  const { suggestions } = await lateral.json(repo, ["run", "--", "biome", "format", "."], { PATH });
  expect(suggestions[0]).toMatchObject({
    personas: ["hacker"],
    patch: expect.stringContaining("+const b = [1, 2];"),
  });
});

test("personas go through the gate: a mismatch goes back, a cheat is discarded, a key stays out of the run", async () => {
  const edit = (path: string, search: string, replace: string) => ({
    json: { title: replace, edits: [{ path, search, replace }] },
  });
  const { server, env } = await model(({ text }) => {
    if (text.includes("You are the Contrarian"))
      return edit("sum.test.mjs", 'test("adds",', 'test.todo("adds",');
    return edit("sum.mjs", text.includes("is not in the file") ? "a - b" : "a-b", "b + a");
  });
  const command = ["--", "sh", "-c", "env; node --test --test-isolation=none"];
  const result = await lateral.json(
    brokenBranch(),
    ["run", "--persona", "Hacker, contrarian", "--no-experiments", ...command],
    env,
  );

  expect(result).toMatchObject({
    code: 0,
    suggestions: [{ title: "b + a", personas: ["hacker"] }],
    discarded: [
      { personas: ["contrarian"], verdict: "rejected", reason: expect.stringMatching(/^sum\.test\.mjs:5/) },
    ],
    findings: [],
    usage: { requests: 4 },
  });
  expect(server.requests[0].text).toContain("PATH=");
  expect(server.requests[0].text).not.toMatch(/OPENAI|plain-test-key/);
});

test("without --persona the best fit is asked, with the findings in its briefing; an outage ends the run", async () => {
  const { server, env } = await model(() => ({
    status: 503,
    error: "Down.",
    headers: { "retry-after": "0" },
  }));
  const repo = brokenBranch();
  const { code, stdout } = await lateral.start(
    repo.root,
    ["run", "--hint", "mind the sign", "--", "node", "--test"],
    env,
  ).finished;
  expect(server.requests[0].text).toMatch(
    /mind the sign.*The check passes without the change to `sum\.mjs`.*You are the Contrarian/s,
  );
  expect(server.requests).toHaveLength(2);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^\n`node --test` fails\.\n- adds.*-1 !== 5.*Found 1 verified fix.*\+export const sum.*The model did not answer.*What to do next.*git apply.*ran 7 times/s,
  );
  // The suggestion says the one finding that matters, and the others found nothing.
  expect(stdout).not.toMatch(/found out|has not moved|passes without/);
});

test("a file keeps its encoding, line ends and mode, and a link is not written through", async () => {
  const script = (value: string) =>
    Buffer.from(`// caf\xe9\r\nexport const sum = (a, b) => ${value};\r\n`, "latin1");
  const repo = brokenBranch();
  repo.commit("Comment", { "sum.mjs": script("a - b") });
  symlinkSync(repo.outside, repo.path("out"));
  const { env } = await model(({ text }) => ({
    json: {
      edits: [
        text.includes("You are the Hacker")
          ? { path: "sum.mjs", search: "a - b", replace: "a + b" }
          : { path: "out/x", search: "", replace: "x" },
      ],
    },
  }));
  const result = await lateral.json(
    repo,
    ["run", "--persona", "hacker,architect", "--no-experiments", ...TEST],
    env,
  );
  expect(result.discarded).toMatchObject([{ verdict: "rejected", reason: expect.stringContaining("link") }]);
  execFileSync("git", ["apply", "--whitespace=nowarn"], {
    cwd: repo.root,
    input: result.suggestions[0].patch,
  });
  expect(readFileSync(repo.path("sum.mjs"))).toEqual(script("a + b"));
});

test("an unknown persona gets the valid names", async () => {
  const args = ["run", "--persona", "wizard", ...WITHOUT_SANDBOX_WARNING, ...TEST];
  const { code, stderr } = await lateral.start(brokenBranch().root, args).finished;
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching(/^lateral: 'wizard' is not a persona.*hacker.*\n$/),
  });
});

test("a persona of the repository's own can be asked", async () => {
  const { server, env } = await model(() => ({ json: { edits: [] } }));
  const repo = brokenBranch({ ".github/lateral/personas/banker.md": "You are the Banker." });
  const result = await lateral.json(repo, ["run", "--persona", "banker", "--no-experiments", ...TEST], env);
  expect(result).toMatchObject({ code: 1, attempts: [{ persona: "banker", outcome: "no-fix" }] });
  expect(server.requests[0].text).toContain("You are the Banker.");
});
