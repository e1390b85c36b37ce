import { writeFileSync } from "node:fs";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import type { Model } from "../../src/core/model.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { ARM_NAMES, needsModel } from "./arms.ts";
import { loadCases } from "./case.ts";
import { renderChart } from "./chart.ts";
import { type Options, readOptions } from "./options.ts";
import { inRotation } from "./order.ts";
import { readResults } from "./results.ts";
import { type Plan, runTasks, tasksLeft } from "./run.ts";
import { renderTables } from "./tables.ts";

const HOW_TO_SET_A_MODEL = "Set OPENAI_BASE_URL or OPENAI_API_KEY, and LATERAL_MODEL.";

const say = (line: string): void => console.error(line);

function planFor({ cases, arms, config, minutes, results, verbose }: Options): Plan {
  const model = modelFromEnvironment(process.env);
  const stranded = model ? undefined : arms?.find(needsModel);
  if (stranded) throw new Error(`The arm '${stranded}' needs a model. ${HOW_TO_SET_A_MODEL}`);
  if (!model && !arms) say(`No model is set, so only the experiments run. ${HOW_TO_SET_A_MODEL}`);
  return {
    cases: cases ?? inRotation(loadCases()),
    arms: arms ?? ARM_NAMES.filter((arm) => model || !needsModel(arm)),
    config: config ?? DEFAULT_CONFIG,
    model: model && verbose ? overheard(model) : model,
    resultsPath: results,
    deadline: Date.now() + (minutes ?? Infinity) * 60_000,
    say,
  };
}

function overheard(model: Model): Model {
  return {
    name: model.name,
    async complete(request) {
      const asked = request.messages.at(-1)?.content;
      const reply = await model.complete(request);
      say(`>>> ${asked}\n<<< ${reply.kind === "text" ? reply.text : reply.detail}\n`);
      return reply;
    },
  };
}

function report({ results: path, chart, reportOnly, arms, cases }: Options): void {
  const results = readResults(path)
    .filter((result) => arms?.includes(result.arm) ?? true)
    .filter((result) => cases?.some(({ name }) => name === result.case) ?? true);
  if (results.length === 0 && reportOnly)
    throw new Error(
      `${path} holds no results for these arms and cases. Run without --report-only, or name a file with --results.`,
    );
  console.log(renderTables(results));
  if (chart !== undefined) writeFileSync(chart, renderChart(results));
}

try {
  const options = readOptions();
  if (!options.reportOnly) {
    const plan = planFor(options);
    await runTasks(tasksLeft(plan), plan).catch((error: Error) => {
      say(`${error.message}\nNothing was recorded for that arm. Run the same command again to resume.`);
      process.exitCode = 1;
    });
  }
  report(options);
} catch (error) {
  say((error as Error).message);
  process.exitCode = 2;
}
