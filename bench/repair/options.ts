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

const ENVIRONMENT = `
The model is set by OPENAI_BASE_URL, OPENAI_API_KEY and LATERAL_MODEL. With none, only the experiments run.
Run the same command again to resume. Exit status: 0 done, 1 broken off, 2 wrong usage.`;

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
    .addHelpText("after", ENVIRONMENT)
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
