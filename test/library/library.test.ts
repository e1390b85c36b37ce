import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { gate, run, SetupError, triage } from "../../src/index.ts";
import { brokenBranch, kept, SUM, SUM_TEST } from "../cli/local.ts";
import { frozenJson } from "../release/frozen.ts";
import { GitRepo } from "../support/git-repo.ts";
import { lacks, works } from "../workspace/support.ts";

const TEST = [process.execPath, "--test", "--test-isolation=none"];
const hasSandbox = !lacks("bubblewrap");

beforeEach(() => {
  vi.stubEnv("OPENAI_API_KEY", undefined);
  vi.stubEnv("OPENAI_BASE_URL", undefined);
});
afterEach(() => void vi.unstubAllEnvs());

/** A command that leaves a mark outside its copy each time that it runs. */
function counting(repo: GitRepo, script: string) {
  repo.write({ "../runs": "" });
  return {
    options: {
      cwd: repo.root,
      command: ["sh", "-c", `echo >> ${repo.path("../runs")}; ${script}`],
      sandbox: false,
    },
    runs: () => repo.read("../runs").length,
  };
}

test("triage gives what the command line prints", async () => {
  const logs = ["pytest", "pytest-verbose", "pytest"].map((name) =>
    readFileSync(`test/logs/fixtures/${name}.log`, "utf8"),
  );
  expect(await triage({ logs })).toMatchObject(frozenJson("json/triage-dead-end.json").json);
});

test.each([
  [() => triage({ logs: [] }), /no log was given/],
  [() => triage({ logs: ["Error: no\n", " \n"] }), /^log 2 is empty/],
  [() => triage(undefined), /^the options are wrong/],
  [() => run({ cwd: ".", command: "npm test" }), /^the option command is wrong: give a list/],
  [() => run({ cwd: ".", command: ["true"], persona: "all" }), /persona/],
  [() => gate({ cwd: ".", command: ["true"] }), /^the option patch is wrong/],
  [() => gate({ cwd: ".", command: ["true"], patch: "x".repeat(20_000_001) }), /limit of 20 MB/],
])("a wrong call is rejected with its cause (%#)", async (call, message) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(message);
});

test("a run tells of the failure first, and counts every run of the command", async () => {
  const { options, runs } = counting(brokenBranch(), TEST.join(" "));
  const events = [];
  const result = await run({ ...options, onEvent: (event) => events.push(event) });
  expect(result).toMatchObject({ failures: [{ test: "adds" }], suggestions: [{}], usage: { runs: 7 } });
  expect(runs()).toBe(7);
  expect(events.slice(0, 2)).toMatchObject([
    { type: "first-run" },
    { type: "failure", failures: [{ test: "adds" }], excerpt: expect.stringContaining("-1 !== 5") },
  ]);
  expect(events.at(-1)).toMatchObject({ type: "verdict", verdict: "verified" });
});

test("the count is true when a confirmation fails while controls are still queued", async () => {
  const repo = kept(new GitRepo({ "a.txt": "good\n", "b.txt": "1\n" })).branch("change");
  repo.commit("Spoil", { "a.txt": "bad\n", "b.txt": "2\n" });
  // The seventh run at the latest is the confirmation.
  const script = `test $(wc -l < ${repo.path("../runs")}) -lt 6 && grep -q good a.txt`;
  const { options, runs } = counting(repo, script);
  const { suggestions, discarded, usage } = await run(options);
  expect([suggestions, discarded]).toMatchObject([
    [],
    [{ reason: expect.stringContaining("not when run again") }],
  ]);
  expect(usage.runs).toBe(runs());
});

test("the gate holds a patch to the base's count of tests when the control never reached them", async () => {
  const report = (count: number) =>
    `echo "collected ${count} items"; echo "============ ${count} passed in 0.01s ============"\n`;
  const repo = kept(new GitRepo({ "suite.txt": report(3) })).branch("change");
  repo.commit("Break it", {
    "suite.txt": "echo 'app.c:1:1: error: expected a type'; exit 1\n",
    "new.txt": "x\n",
  });
  const verdictOn = (count: number) =>
    gate({ cwd: repo.root, command: ["sh", "suite.txt"], patch: repo.patch({ "suite.txt": report(count) }) });
  expect(await verdictOn(2)).toMatchObject({
    verdict: "rejected",
    reason: expect.stringContaining("against 3"),
  });
});

test.each(["first-run", "control", "trial"])("cancelling at the %s leaves nothing behind", async (stage) => {
  const repo = brokenBranch();
  const patch = repo.patch({ "sum.mjs": SUM });
  const before = repo.state();
  mkdirSync(repo.path("../temp"));
  vi.stubEnv("TMPDIR", repo.path("../temp"));
  const stop = new AbortController();
  const reason = new Error("Enough.");
  const onEvent = ({ type }) => type === stage && setTimeout(() => stop.abort(reason), 20);
  await expect(gate({ cwd: repo.root, command: TEST, patch, signal: stop.signal, onEvent })).rejects.toBe(
    reason,
  );
  expect([readdirSync(repo.path("../temp")), repo.state()]).toEqual([[], before]);
});

describe("a command that never reaches its checks", () => {
  const needsPackage = { "sum.test.mjs": `import "left-pad";\n${SUM_TEST}` };
  const hasPython = works("python3", "-c", "");

  test.for<[string, object, string, RegExp]>([
    ["a misspelt script", { "package.json": "{}" }, "npm run tset", /Missing script: "tset"/],
    ["a misspelt module", {}, "python3 -m pytset", /No module named pytset/],
    ["a missing tool", {}, "no-such-tool --check", /no-such-tool: .*not found/],
    ["a package that is not installed", needsPackage, TEST.join(" "), /Cannot find package 'left-pad'/],
  ])(
    "is a set-up error with its output, and costs no round: %s",
    async ([, files, script, cause], { skip }) => {
      skip(script.startsWith("python3") && !hasPython);
      const { options, runs } = counting(brokenBranch(files), script);
      const error = await run(options).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(SetupError);
      expect(error.message).toMatch(/never reached its checks/);
      expect([error.message, error.output]).toEqual(Array(2).fill(expect.stringMatching(cause)));
      expect(runs()).toBe(2);
    },
  );

  test("is the change's own fault when the base gets further", async () => {
    const repo = kept(new GitRepo({ "sum.mjs": SUM, "sum.test.mjs": SUM_TEST })).branch("change");
    repo.commit("Pad", { "sum.mjs": `import "left-pad";\n${SUM}`, "notes.txt": "x\n" });
    const { suggestions } = await run({ cwd: repo.root, command: TEST });
    expect(suggestions).toMatchObject([{ patch: expect.stringContaining('-import "left-pad"') }]);
  });

  test("is no error to the gate when the patch removes the obstacle", async () => {
    const repo = kept(new GitRepo({ "sum.mjs": `import "left-pad";\n${SUM}`, "sum.test.mjs": SUM_TEST }));
    const judge = (files) => gate({ cwd: repo.root, command: TEST, patch: repo.patch(files) });
    expect(await judge({ "sum.mjs": SUM })).toMatchObject({ verdict: "verified" });
    await expect(judge({ "notes.txt": "x\n" })).rejects.toThrow(/never reached its checks/);
  });

  test("names an interpreter that does not exist", async () => {
    const repo = brokenBranch({ broken: { executable: "#!/no/such/interpreter\n" } });
    await expect(run({ cwd: repo.root, command: ["./broken"] })).rejects.toThrow(/could not be started/);
  });

  test.runIf(hasSandbox)(
    "names the setting when the sandbox hides a file, and works once it is given",
    async () => {
      const repo = brokenBranch().write({ "../data/rates.txt": "1\n" });
      const reads = `import { readFileSync } from "node:fs";\nreadFileSync("../data/rates.txt");\n`;
      const options = { cwd: repo.write({ "sum.test.mjs": reads + SUM_TEST }).root, command: TEST };
      await expect(run(options)).rejects.toThrow(/does not show '.*data\/rates\.txt'.*--sandbox-path/);
      const { failures } = await run({ ...options, sandboxPaths: ["../data"], experiments: false });
      expect(failures).toMatchObject([{ test: "adds" }]);
    },
  );
});
