import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { roundsWithSuggestion } from "../../test/support/flaky-rounds.ts";
import { startLateral, wideBranch } from "../../test/support/lateral-cli.ts";
import { startModelServer } from "../../test/support/model-server.ts";

/** Measures whole rounds: how they stand up to luck, how the search grows, and how parallel the personas are. */

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const COMMAND = ["--", "node", "--test"];
const PERSONA_DELAYS_MS = [1_000, 1_500, 2_000, 2_500, 3_000];

console.log("Five useless patches and a test that fails half the time, in simulated rounds");
for (const rounds of [200, 2_000]) {
  console.log(`  a suggestion in ${await roundsWithSuggestion(rounds, () => 0.5)} of ${rounds}`);
}

console.log("One wrong file among many, with no model");
for (const size of [12, 48, 192]) {
  const wrong = Math.floor(size * 0.6);
  using repo = wideBranch(size, wrong);
  const { suggestions, usage } = JSON.parse(
    (await startLateral(CLI, repo.root, ["run", "--json", ...COMMAND]).finished).stdout,
  );
  const touched = suggestions[0]?.patch.match(/(?<=^\+\+\+ b\/).*/gm)?.join(", ");
  console.log(
    `  ${size} files: ${usage.runs} runs in the round, and a verified patch of ${touched ?? "nothing"}`,
  );
  if (touched !== `src/step${wrong}.mjs`) process.exitCode = 1;
}

// The server only takes its time, and offers no patch.
const times: number[] = [];
const server = await startModelServer(async () => {
  await sleep(PERSONA_DELAYS_MS[times.push(performance.now()) - 1]);
  times.push(performance.now());
  return { json: { edits: [] } };
});
using repo = wideBranch(2, 0);
const args = ["run", "--persona", "all", "--no-experiments", ...COMMAND];
await startLateral(CLI, repo.root, args, { OPENAI_BASE_URL: server.url, LATERAL_MODEL: "slow" }).finished;
await server.close();

const texts = server.requests.map(({ text }) => text);
const [first = ""] = texts;
const shared = first.split("").findIndex((char, at) => texts.some((text) => text[at] !== char));
console.log(`${texts.length} personas at once, on a two-file pull request`);
console.log(
  `  ${((Math.max(...times) - Math.min(...times)) / Math.max(...PERSONA_DELAYS_MS)).toFixed(2)} times the slowest one's time`,
);
console.log(
  `  at least ${Math.floor((100 * shared) / Math.max(...texts.map(({ length }) => length)))}% of each first request is the shared prefix`,
);
