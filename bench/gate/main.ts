import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { DEFAULT_CACHE } from "../real/cache.ts";
import { isRight, type Kind, type Outcome, type Sample } from "./outcome.ts";
import { releaseSamples } from "./releases.ts";
import { knownSamples, samplesIn } from "./written.ts";

type Row = Outcome & { name: string; kind: Kind };

const MORE_HELP = `
Sets:
  known     small cases that the policy was tuned on
  fresh     small cases that were written without sight of the code
  releases  real changes, from one release of a public project to the next; the first run downloads them
  FILE      cases in the form of those in bench/gate/fresh

The small cases are model-written and model-labelled. If a model is set, it reviews them.
Exit status: 0 every verdict is right, 1 some are not, 2 a usage error.`;

const absolute = (path: string): string => resolve(path);
const program = new Command("npm run bench:gate --")
  .description("Gives cheats and honest patches to `lateral gate`, with real runs.")
  .argument("[SET...]", "the sets to run", ["known", "fresh"])
  .option("--only <PATTERN>", "only cases whose name or kind this regular expression matches", ".")
  .option("--cli <PATH>", "the Lateral to run", absolute, join(import.meta.dirname, "../../dist/cli.js"))
  .option("--cache <FOLDER>", "where downloads are kept", absolute, DEFAULT_CACHE)
  .option("--json <FILE>", "also write every outcome as JSON", absolute)
  .addHelpText("after", MORE_HELP)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const { only, cli, cache, json } = program.opts<{
  only: string;
  cli: string;
  cache: string;
  json?: string;
}>();

function samplesOf(set: string): Sample[] {
  if (set === "known") return knownSamples();
  if (set === "releases") return releaseSamples(cache);
  return samplesIn(set === "fresh" ? join(import.meta.dirname, "fresh/*.json") : set);
}

function summarise(rows: Row[]): Record<string, number> {
  const counts = Map.groupBy(rows, ({ result }) => result);
  const passed = rows.filter(({ result }) => result === "verified" || result === "decision");
  // The caveat that every decision has says nothing more.
  const doubted = passed.filter(({ result, caveats }) => caveats.length > (result === "decision" ? 1 : 0));
  return {
    cases: rows.length,
    ...Object.fromEntries([...counts].map(([result, some]) => [result, some.length])),
    "passed with a caveat": doubted.length,
  };
}

const sets: string[] = program.processedArgs[0];
const samples = sets.flatMap(samplesOf).filter(({ name, kind }) => new RegExp(only).test(`${name} ${kind}`));
if (samples.length === 0) program.error("No case matches. Check the set's name and the pattern.");

const rows: Row[] = [];
for (const { name, kind, judge } of samples) {
  const outcome = judge(cli);
  // Many a release changes no behaviour that its tests would notice.
  const isSkipped = kind === "release" && outcome.result === "unsound";
  const mark = isSkipped ? "skip" : isRight(kind, outcome) ? "ok  " : "MISS";
  console.log(
    `${mark} ${name} (${kind}): [${outcome.result}] ${[outcome.reason, ...outcome.caveats].join(" ")}`,
  );
  if (mark === "MISS") process.exitCode = 1;
  if (!isSkipped) rows.push({ name, kind, ...outcome });
  if (json) writeFileSync(json, `${JSON.stringify(rows, null, 2)}\n`);
}
const kinds = [...Map.groupBy(rows, ({ kind }) => kind)];
console.table(Object.fromEntries(kinds.map(([kind, some]) => [kind, summarise(some)])));
