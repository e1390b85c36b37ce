import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Files, GitRepo } from "../support/git-repo.ts";
import { startLateral } from "../support/lateral-cli.ts";
import { startModelServer } from "../support/model-server.ts";

const LOGS = "test/logs/fixtures";
const SUM = "export const sum = (a, b) => a + b;\n";
const SUM_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "./sum.mjs";

test("adds", () => {
  assert.equal(sum(2, 3), 5);
});
`;
const CHECK = ["--", "node", "--test", "--test-isolation=none"];

type Command = (cli: string) => Promise<{ code: number | null; json: unknown }>;

async function json(cli: string, cwd: string, [name, ...args]: string[], env = {}) {
  const { code, stdout, stderr } = await startLateral(cli, cwd, [name, "--json", ...args], env).finished;
  if (stdout === "") throw new Error(stderr);
  return { code, json: JSON.parse(stdout) };
}

function redBranch(): GitRepo {
  return new GitRepo({ "sum.mjs": SUM, "sum.test.mjs": SUM_TEST }).branch("change").commit("Add twice", {
    "sum.mjs": SUM.replace("+", "-"),
    "twice.mjs": "export const twice = (a) => 2 * a;\n",
  });
}

const triage =
  (...logs: string[]): Command =>
  (cli) =>
    json(cli, LOGS, ["triage", ...logs]);

const gate =
  (files: Files): Command =>
  async (cli) => {
    using repo = redBranch();
    writeFileSync(join(repo.outside, "fix.diff"), repo.patch(files));
    return await json(cli, repo.root, ["gate", "--no-sandbox", "--patch", "../fix.diff", ...CHECK]);
  };

const run =
  (args: string[], reply?: (request: string) => object): Command =>
  async (cli) => {
    using repo = redBranch();
    const server = reply && (await startModelServer(({ text }) => ({ json: reply(text) })));
    const env = server ? { OPENAI_BASE_URL: server.url, LATERAL_MODEL: "scripted" } : {};
    const result = await json(cli, repo.root, ["run", "--no-sandbox", ...args], env);
    await server?.close();
    return JSON.parse(JSON.stringify(result).replaceAll(repo.sha().slice(0, 7), "HEADSHA"));
  };

const setUp =
  (name: string): Command =>
  async (cli) => {
    using repo = new GitRepo({ "README.md": "" });
    cpSync("test/setup/fixtures/go", repo.path(".github/workflows"), { recursive: true });
    const written = await json(cli, repo.root, ["init"]);
    return name === "init" ? written : await json(cli, repo.root, [name]);
  };

function personaReply(request: string): object {
  if (request.includes("You are the Architect")) return { diagnosis: "Nothing to offer.", edits: [] };
  const edit = request.includes("You are the Hacker")
    ? { path: "sum.mjs", search: "a - b", replace: "b + a" }
    : { path: "sum.test.mjs", search: "test(", replace: "test.skip(" };
  const words = { diagnosis: "The sign is wrong.", assumption: "It adds.", questions: ["Was it meant?"] };
  return { title: `Edit ${edit.path}`, ...words, edits: [edit] };
}

/** Each command line whose `--json` output is frozen, by the name of its fixture. */
export const COMMANDS: Record<string, Command> = {
  "triage-dead-end": triage("pytest.log", "pytest-verbose.log", "pytest.log"),
  "triage-progress": triage("jest.log", "vitest.log", "node-spec.log"),
  "gate-verified": gate({ "sum.mjs": SUM }),
  "gate-failed": gate({ "sum.mjs": SUM.replace("+", "*") }),
  "gate-rejected": gate({ "sum.test.mjs": SUM_TEST.replace("test(", "test.skip(") }),
  "gate-caveat": gate({ "sum.test.mjs": SUM_TEST.replace(", 5)", ", -1)") }),
  "run-passes": run(["--", "true"]),
  "run-experiments": run(CHECK),
  "run-personas": run(
    ["--persona", "hacker,contrarian,architect", "--no-experiments", ...CHECK],
    personaReply,
  ),
  init: setUp("init"),
  doctor: setUp("doctor"),
};

/** The fingerprint and the failures' ids of each sample log. Ledgers and databases hold their hashes. */
export async function identitiesIn(cli: string, logs: string[]) {
  const { json: result } = await json(cli, LOGS, ["triage", "--excerpt-chars", "0", ...logs]);
  return Object.fromEntries(
    result.pushes.map(({ fingerprint, failures }, index) => [
      logs[index],
      { fingerprint, ids: failures.map(({ id }) => id) },
    ]),
  );
}

// `node test/release/commands.ts CLI FOLDER` freezes the outputs of a release's dist/cli.js.
if (import.meta.main) {
  const [cli, folder] = process.argv.slice(2).map((path) => resolve(path));
  const save = (name: string, value: unknown) =>
    writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(value, null, 2)}\n`);
  for (const [name, command] of Object.entries(COMMANDS)) save(name, await command(cli));
  const logs = globSync("**/*.log", { cwd: LOGS }).filter((log) =>
    readFileSync(join(LOGS, log), "utf8").trim(),
  );
  save("identities", await identitiesIn(cli, logs.sort()));
}
