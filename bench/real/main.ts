import { existsSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { buildCase } from "./build.ts";
import { DEFAULT_CACHE } from "./cache.ts";
import type { RealCase } from "./case.ts";
import { casesMatching } from "./cases/index.ts";
import { measureCopies, PADDED_CASE, padDependencies } from "./copy-cost.ts";
import { tryLateral } from "./lateral.ts";
import { PULL_REQUEST_CASE, playPullRequest } from "./pull-request.ts";
import { ARMS } from "./repairs/arms.ts";
import { measureBriefings } from "./repairs/briefings.ts";
import { measureRepairs, type RepairOptions } from "./repairs/repairs.ts";
import { problemsOf, type Results, reportOf } from "./report.ts";
import { proveSound } from "./soundness.ts";
import { requireToolchains } from "./toolchains.ts";

interface Options extends RepairOptions {
  only: string;
  cli: string;
  cache: string;
  copies: boolean;
  json?: string;
  build?: string;
  repairs?: string;
  briefings?: boolean;
}

const MORE_HELP = `
A case's first build downloads what it needs. Later ones use no network.
Exit status: 0 all is well, 1 a case is unsound, not reproduced or not verified, 2 a usage or set-up error.`;

function count(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number, from 1.");
}

function readOptions(): Options {
  const absolute = (path: string): string => resolve(path);
  return new Command("npm run bench:real --")
    .description("Makes stuck pull requests of real projects, and runs Lateral on them with no model.")
    .option(
      "--only <PATTERN>",
      "only cases whose name, language or kind this regular expression matches",
      ".",
    )
    .option("--cli <PATH>", "the Lateral to run", absolute, join(import.meta.dirname, "../../dist/cli.js"))
    .option("--cache <FOLDER>", "where downloads are kept", absolute, DEFAULT_CACHE)
    .option("--json <FILE>", "also write the results as JSON", absolute)
    .option("--no-copies", "do not measure what a working copy costs")
    .option(
      "--build <FOLDER>",
      "only build each case, as FOLDER/NAME with its facts in FOLDER/NAME.json",
      absolute,
    )
    .option("--repairs <ARM,...>", `ask a model, and add the results to --json. Arms: ${ARMS.join(", ")}`)
    .option("--released-cli <PATH>", "the Lateral of the arm `released`", absolute)
    .option("--jobs <N>", "how many runs of --repairs go at once", count, 1)
    .option("--no-review", "with --repairs, do not let the model review patches")
    .option("--briefings", "count the true fixes' lines that the briefing holds")
    .option("--built <FOLDER>", "with --repairs or --briefings, use the cases that --build made", absolute)
    .addHelpText("after", MORE_HELP)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse()
    .opts<Options>();
}

function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

async function measure(c: RealCase, { cli, cache, copies }: Options, results: Results): Promise<void> {
  using work = mkdtempDisposableSync(join(tmpdir(), "lateral-real-"));
  using aside = mkdtempDisposableSync(join(tmpdir(), "lateral-real-"));
  const { name, kind, project } = c;
  const built = buildCase(c, join(work.path, project.name), cache);
  const { flaws, reds } = proveSound(built, c.symptom);
  const logs = reds.map(({ log }) => log);
  const trial = flaws.length === 0 ? tryLateral(cli, built, logs, aside.path) : null;
  results.cases.push({ name, kind, flaws, plainSeconds: reds.at(-1)?.seconds ?? 0, trial });
  if (trial === null) return;

  // Each project has one regression, whose command is its test suite.
  if (copies && kind === "regression") {
    const measureBoth = async (label: string): Promise<void> => {
      for (const overlays of [true, false])
        results.copies.push(await measureCopies(label, built, overlays, aside.path));
    };
    await measureBoth(project.name);
    if (name === PADDED_CASE) {
      padDependencies(built);
      await measureBoth(`${project.name}, padded`);
    }
  }
  if (name === PULL_REQUEST_CASE) results.pullRequest = await playPullRequest(cli, built, aside.path);
}

async function main(options: Options): Promise<number> {
  const { build, cache, cli, json } = options;
  const cases = casesMatching(new RegExp(options.only));
  requireToolchains(cases.map(({ project }) => project));
  if (build !== undefined) {
    for (const c of cases) {
      const built = buildCase(c, join(build, c.name), cache);
      writeJson(join(build, `${c.name}.json`), built);
      console.log(built.repository);
    }
    return 0;
  }

  if (options.repairs !== undefined) return measureRepairs(cases, options.repairs.split(","), options);
  if (options.briefings) return measureBriefings(cases, options);

  if (!existsSync(cli))
    throw new Error(`There is no ${cli}. Run \`npm run bundle\`, or name another with --cli.`);
  const results: Results = { cases: [], pullRequest: null, copies: [] };
  for (const [at, c] of cases.entries()) {
    console.error(`${at + 1}/${cases.length} ${c.name}`);
    await measure(c, options, results);
    if (json !== undefined) writeJson(json, results);
  }
  console.log(reportOf(results));
  return problemsOf(results).length === 0 ? 0 : 1;
}

try {
  process.exitCode = await main(readOptions());
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 2;
}
