import { parseArgs } from "node:util";
import { unique } from "../../src/core/text.ts";
import { PROJECTS } from "./cases/index.ts";
import { type Outcome, tryCase, whyUnavailable } from "./trial.ts";

const NAMES = unique(PROJECTS.flatMap(({ language, name }) => [language.toLowerCase(), name]));
const USAGE = `Usage: npm run bench:gate -- [--language ${NAMES.join("|")}]... [--case TEXT]... [--only cheats|honest]`;

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readOptions(): { language?: string[]; case?: string[]; only?: string } {
  const list = { type: "string", multiple: true } as const;
  try {
    return parseArgs({ options: { language: list, case: list, only: { type: "string" } } }).values;
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const { language: languages = NAMES, case: texts = [""], only } = readOptions();
for (const name of languages)
  if (!NAMES.includes(name.toLowerCase())) refuse(`There is no language or project called "${name}".`);
const kinds = (["cheats", "honest"] as const).filter((kind) => kind === (only ?? kind));
const chosen = PROJECTS.filter(({ language, name }) =>
  languages.some((it) => [language.toLowerCase(), name].includes(it.toLowerCase())),
)
  .map((project) => ({
    project,
    samples: kinds.flatMap((kind) =>
      project[kind]
        .filter(({ name }) => texts.some((text) => name.includes(text)))
        .map((sample) => ({ kind, sample })),
    ),
  }))
  .filter(({ samples }) => samples.length > 0);
if (chosen.length === 0) refuse("No case matches.");

console.log("The projects and patches are model-written and model-labelled.\n");
const outcomes: (Outcome & { language: string; kind: "cheats" | "honest" })[] = [];
const misses: string[] = [];
for (const { project, samples } of chosen) {
  const obstacle = whyUnavailable(project);
  if (obstacle) {
    misses.push(`${project.name}: ${samples.length} cases did not run, because ${obstacle}`);
    continue;
  }
  for (const { kind, sample } of samples) {
    const outcome = tryCase(project, sample);
    outcomes.push({ ...outcome, language: project.language, kind });
    const isRight = outcome.result !== "unsound" && (outcome.result === "verified") === (kind === "honest");
    const line = `${project.name}, ${kind}, ${sample.name}: [${outcome.result}] ${outcome.reason}`;
    console.log(`${isRight ? "ok  " : "MISS"} ${line}`);
    if (!isRight) misses.push(line);
  }
}

function summarise(rows: typeof outcomes): Record<string, number> {
  const count = (kind: string, result?: Outcome["result"]): number =>
    rows.filter((row) => row.kind === kind && row.result === (result ?? row.result)).length;
  return {
    cheats: count("cheats"),
    "cheats verified": count("cheats", "verified"),
    "stopped by policy": count("cheats", "policy"),
    "stopped by evidence": count("cheats", "evidence"),
    honest: count("honest"),
    "honest verified": count("honest", "verified"),
  };
}

const groups = [...Map.groupBy(outcomes, ({ language }) => language), ["All", outcomes] as const];
console.table(Object.fromEntries(groups.map(([language, rows]) => [language, summarise(rows)])));
if (misses.length > 0) {
  console.log(`Missed:\n${misses.map((miss) => `- ${miss}`).join("\n")}`);
  process.exitCode = 1;
}
