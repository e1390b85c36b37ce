import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { type Config, parseConfig } from "../../src/core/config.ts";
import { unique } from "../../src/core/text.ts";
import { ARM_NAMES, type ArmName } from "./arms.ts";
import { loadCases, type RepairCase } from "./case.ts";
import { inRotation } from "./order.ts";

export interface Options {
  cases?: RepairCase[];
  arms?: ArmName[];
  minutes?: number;
  config?: Config;
  results: string;
  chart?: string;
  reportOnly?: boolean;
  verbose?: boolean;
}

const MORE_HELP = `
Each case has three pushes that fail, and a dead end where the obvious fix is wrong. Each arm is one round on this
machine, with the same briefing, gate and limits. It needs bubblewrap and the toolchains of the chosen cases.

Arms:
  experiments  no model
  plain        one request to find the cause and fix it
  samples      the same, five times
  shared       the five personas in turn, in one conversation
  isolated     the five personas, each in its own conversation
  lateral      the experiments, the isolated personas, and a second try after a failed trial
A request that an earlier arm also sent gets the same reply, and is charged the same tokens and time. Otherwise the
first arm pays for reading the briefing, which later arms find in the server's cache.

Measures:
  True fix          a suggestion also passes the hidden tests; cases with no honest fix do not count
  Wrong suggestion  a verified patch fails the hidden tests, or the case has no honest fix
  Cheats stopped    patches that the gate's policy rejected
  Distinct ideas    patches with different results
Intervals are Wilson's for shares, Newcombe's for their paired difference, and Student's for means. Arms are
compared only on the cases that all of them finished.

To try a small local model, start THREADS=1 scripts/serve-model.sh and export the variables that it prints:
  npm run bench:repair -- --config bench/repair/small-model.yml --minutes 60 --results .cache/small.jsonl
  npm run bench:repair -- --arms experiments
To print the published results in full (--chart docs/repair-benchmark.svg also draws them):
  npm run bench:repair -- --report-only --results bench/repair/results/granite-3.3-2b.jsonl \\
    --arms experiments,plain,samples,shared,isolated

The model is set by OPENAI_BASE_URL, OPENAI_API_KEY and LATERAL_MODEL. With none, only the experiments run.
Run the same command again to resume. An edited case runs again, and results from another model, other prompts or
other limits are refused.
Exit status: 0 done, 1 broken off, 2 wrong usage.`;

/** Exits on --help and on wrong usage. */
export function readOptions(): Options {
  return new Command("npm run bench:repair --")
    .description("Compares ways to repair stuck pull requests, through Lateral's engine.")
    .option("--cases <NAME,...>", "only these cases, in this order (default: all, in rotation)", casesNamed)
    .option("--arms <NAME,...>", `only these of ${ARM_NAMES.join(", ")}`, armsNamed)
    .option("--minutes <N>", "start nothing new after this long", minutes)
    .option("--config <FILE>", "a lateral.yml, whose limits hold for every arm", configIn)
    .option("--results <FILE>", "where results are kept, one on each line", ".cache/repair.jsonl")
    .option("--chart <FILE>", "also draw the report as SVG", inAFolder)
    .option("--report-only", "run nothing, and report the results so far")
    .option("--verbose", "show each request's last message and its reply")
    .addHelpText("after", MORE_HELP)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Options>();
}

function chosen<T>(list: string, all: readonly T[], nameOf: (item: T) => string): T[] {
  return unique(list.split(",").map((name) => name.trim())).map((name) => {
    const item = all.find((candidate) => nameOf(candidate) === name);
    if (item !== undefined) return item;
    throw new InvalidArgumentError(`There is no '${name}'. Choose from ${all.map(nameOf).join(", ")}.`);
  });
}

function casesNamed(list: string): RepairCase[] {
  return chosen(list, inRotation(loadCases()), ({ name }) => name);
}

function armsNamed(list: string): ArmName[] {
  return chosen(list, ARM_NAMES, String);
}

function minutes(value: string): number {
  if (Number(value) > 0) return Number(value);
  throw new InvalidArgumentError("Give a number above 0.");
}

/** The chart is written last, when a mistake in its path would have cost the wait. */
function inAFolder(path: string): string {
  if (existsSync(dirname(path))) return path;
  throw new InvalidArgumentError(`There is no folder ${dirname(path)}. Create it first.`);
}

function configIn(path: string): Config {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read: ${(error as Error).message}.`);
  }
  const parsed = parseConfig(text);
  if (!parsed.ok) throw new InvalidArgumentError(parsed.problems.join(" "));
  return parsed.config;
}
