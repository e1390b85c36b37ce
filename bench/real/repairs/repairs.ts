import { existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../../src/core/text.ts";
import { readSettings, type Settings } from "../../../src/model/settings.ts";
import type { BuiltCase } from "../build.ts";
import { keyOf } from "../cache.ts";
import type { RealCase } from "../case.ts";
import type { HiddenTest } from "../hidden/hidden-test.ts";
import { HIDDEN_TESTS } from "../hidden/index.ts";
import { ARMS, personaFlags, writeSettings } from "./arms.ts";
import { askPersonas } from "./ask.ts";
import { type CaseSource, obtain } from "./cases.ts";
import { judge, prove } from "./judge.ts";
import { inputOf, pack } from "./prefix.ts";
import { reportOf } from "./report.ts";
import { append, type Judged, type Run, readResults } from "./results.ts";
import { recordingProxy } from "./servers.ts";

export interface RepairOptions extends CaseSource {
  cli: string;
  releasedCli?: string;
  json?: string;
  jobs: number;
  review: boolean;
}

interface Task {
  arm: string;
  built: BuiltCase;
  hidden: HiddenTest;
}

/** Runs what the results file lacks, prints the report of all that it holds, and gives the exit status. */
export async function measureRepairs(
  cases: RealCase[],
  arms: string[],
  options: RepairOptions,
): Promise<number> {
  const { json } = options;
  if (json === undefined) throw new Error("--repairs keeps its results in a file. Name one with --json.");
  const unknown = arms.find((arm) => !ARMS.includes(arm));
  if (unknown !== undefined) throw new Error(`'${unknown}' is not an arm. Choose from ${ARMS.join(", ")}.`);
  if (!cases.some(({ name }) => name in HIDDEN_TESTS))
    throw new Error(
      "None of these cases has a hidden test. Choose regression or new-tests cases with --only.",
    );

  using scratch = mkdtempDisposableSync(join(tmpdir(), "lateral-real-"));
  const { runs } = readResults(json);
  const tasks = cases.flatMap((c) => {
    const hidden = HIDDEN_TESTS[c.name];
    const missing = arms.filter((arm) => !runs.some((run) => run.case === c.name && run.arm === arm));
    if (hidden === undefined || missing.length === 0) return [];
    const built = obtain(c, options, scratch.path);
    return missing.map((arm) => ({ arm, built, hidden }));
  });
  const unfinished = tasks.length === 0 ? 0 : await runAll(tasks, json, options);
  console.log(reportOf(readResults(json)));
  return unfinished === 0 ? 0 : 1;
}

/** Gives the number of tasks that left no result. The next start tries those again. */
async function runAll(tasks: Task[], json: string, options: RepairOptions): Promise<number> {
  const model = readSettings(process.env);
  if (model === null)
    throw new Error("--repairs needs a model. Set OPENAI_BASE_URL and LATERAL_MODEL, or OPENAI_API_KEY.");
  for (const { arm, built } of tasks) {
    cliOf(arm, options);
    writeSettings(built.repository);
  }

  const proving = new Map<string, Promise<void>>();
  const waiting = tasks.values();
  let unfinished = 0;
  const work = async (): Promise<void> => {
    for (const task of waiting) {
      const { arm, built } = task;
      try {
        if (readResults(json).runs.some((run) => run.case === built.name && run.arm === arm)) continue;
        if (!proving.has(built.name)) proving.set(built.name, proveOnce(task, json));
        await proving.get(built.name);
        append(json, await runArm(task, model, json, options));
        console.error(`${built.name}, ${arm}: done`);
      } catch (error) {
        unfinished++;
        console.error(`${built.name}, ${arm}: no result. ${messageOf(error)}`);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(options.jobs, tasks.length) }, work));
  return unfinished;
}

export async function proveOnce({ built, hidden }: Omit<Task, "arm">, json: string): Promise<void> {
  const key = keyOf(built.name, [built.pushes, built.trueFix, hidden]);
  if (readResults(json).proofs.some((proof) => proof.key === key)) return;
  append(json, { type: "proof", case: built.name, key, byFit: await prove(built, hidden) });
}

function cliOf(arm: string, { cli, releasedCli }: RepairOptions): string {
  const [path, option] = arm === "released" ? [releasedCli, "--released-cli"] : [cli, "--cli"];
  if (path === undefined || !existsSync(path))
    throw new Error(`The arm ${arm} has no CLI. Name a built one with ${option}.`);
  return path;
}

async function runArm(
  { arm, built, hidden }: Task,
  model: Settings,
  json: string,
  options: RepairOptions,
): Promise<Run> {
  const bodies: string[] = [];
  using proxy = await recordingProxy(model, (body) => bodies.push(body));
  const trajectories = join(`${json}.trajectories`, built.name, arm);
  const unreleased = ["--trajectories", trajectories, ...(options.review ? [] : ["--no-review"])];
  const flags = [...personaFlags(arm), ...(arm === "released" ? [] : unreleased)];
  const env = { OPENAI_BASE_URL: proxy.url, LATERAL_MODEL: model.model, LATERAL_API: model.api };
  const answer = await askPersonas(cliOf(arm, options), built, flags, env);
  const { attempts, discarded, warnings, usage, seconds } = answer;
  if (attempts.length === 0) throw new Error(`No persona was asked: ${answer.reason}`);

  const suggestions: Judged[] = [];
  for (const suggestion of answer.suggestions) suggestions.push(await judge(built, hidden, suggestion));
  return {
    type: "run",
    case: built.name,
    arm,
    model: model.model,
    attempts,
    suggestions,
    discarded,
    warnings,
    requests: usage.requests,
    tokens: usage.inputTokens + usage.outputTokens,
    seconds,
    inputs: pack(bodies.map(inputOf)),
  };
}
