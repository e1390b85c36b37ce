// What the built hook costs, as a ratio to the start of a bare Node process. The argument may name another Node.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { GitRepo } from "../test/support/git-repo.ts";

const ROUNDS = 40;
const node = process.argv[2] ?? process.execPath;
const root = join(import.meta.dirname, "..");
const sent = JSON.parse(readFileSync(join(root, "test/agents/fixtures/claude.json"), "utf8"));
using repo = new GitRepo(
  Object.fromEntries(Array.from({ length: 1_000 }, (_, at) => [`src/${at}.js`, `${at}`])),
);
// Until a second has passed, git trusts no file's date and reads them all.
await sleep(1_100);
repo.git("status");
const env = { PATH: process.env.PATH, XDG_STATE_HOME: join(repo.outside, "state") };
const hook = [join(root, "dist/cli.js"), "hook", "claude"];
const cases: Record<string, [string[], object]> = {
  "bare Node": [["-e", "0"], {}],
  "another command": [hook, { ...sent.green, tool_input: { command: "git status" } }],
  "a check that passes": [hook, { ...sent.green, session_id: "green" }],
  "a check that fails": [hook, sent.red],
};

const times = new Map(Object.keys(cases).map((name) => [name, [] as number[]]));
let notes = 0;
for (let round = 0; round < ROUNDS; round++) {
  repo.write({ "src/0.js": `attempt ${round}` });
  for (const [name, [args, event]] of Object.entries(cases)) {
    const [input, start] = [JSON.stringify({ ...event, cwd: repo.root }), performance.now()];
    const { stdout } = spawnSync(node, args, { input, env });
    times.get(name)?.push(performance.now() - start);
    if (stdout.includes("dead end")) notes++;
  }
}
if (notes !== 1)
  throw new Error(`The hook told of the dead end ${notes} times, so it was not doing its work.`);

const median = (name: string): number => times.get(name)?.toSorted((a, b) => a - b)[ROUNDS / 2] ?? Number.NaN;
for (const name of times.keys())
  console.log(
    `${name.padEnd(20)} ${median(name).toFixed(0).padStart(4)} ms  ${(median(name) / median("bare Node")).toFixed(1)}x`,
  );
