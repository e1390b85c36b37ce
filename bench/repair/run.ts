import type { Config } from "../../src/core/config.ts";
import type { Model } from "../../src/core/model.ts";
import { plural, shortHash } from "../../src/core/text.ts";
import { openingMessages } from "../../src/personas/prompt.ts";
import { REPLY_JSON_SCHEMA } from "../../src/personas/reply.ts";
import { ARMS, type ArmName, needsModel } from "./arms.ts";
import type { RepairCase } from "./case.ts";
import { requireToolchains } from "./case-toolchains.ts";
import { appendResult, type Measurement, type Result, readResults, requireSameSetup } from "./results.ts";
import { runArm } from "./run-arm.ts";
import { Samples } from "./samples.ts";
import { withStage } from "./stage.ts";

export interface Plan {
  cases: RepairCase[];
  arms: ArmName[];
  config: Config;
  model: Model | null;
  resultsPath: string;
  /** No arm starts after this time. */
  deadline: number;
  say(line: string): void;
}

/** The arms that a case still lacks. */
export interface Task {
  repairCase: RepairCase;
  arms: ArmName[];
}

/** Throws if the plan does not suit the results so far, or this machine. */
export function tasksLeft({ cases, arms, config, model, resultsPath }: Plan): Task[] {
  const done = readResults(resultsPath);
  requireSameSetup(done, { model: model?.name ?? null, settings: settingsOf(config) }, resultsPath);
  const tasks = cases
    .map((repairCase) => {
      const edition = editionOf(repairCase);
      const own = done.filter((result) => result.case === repairCase.name && result.edition === edition);
      return { repairCase, arms: arms.filter((arm) => !own.some((result) => result.arm === arm)) };
    })
    .filter((task) => task.arms.length > 0);
  requireToolchains(tasks.map(({ repairCase }) => repairCase));
  return tasks;
}

/** Finishes one case before the next, so that a run that is cut short can still be compared. */
export async function runTasks(tasks: Task[], plan: Plan): Promise<void> {
  const { config, model, resultsPath, deadline, say } = plan;
  for (const [index, { repairCase, arms }] of tasks.entries()) {
    if (Date.now() >= deadline) return;
    const { name, language, kind } = repairCase;
    say(`[${index + 1}/${tasks.length}] ${name} (${kind})`);
    const samples = model && new Samples(model);
    await withStage(repairCase, async (stage) => {
      for (const arm of arms) {
        if (Date.now() >= deadline) return;
        const draw = needsModel(arm) ? (samples?.forNewArm() ?? null) : null;
        const measured = await runArm(ARMS[arm], stage, config, draw);
        const about = { case: name, edition: editionOf(repairCase), language, kind, arm };
        appendResult(resultsPath, {
          ...about,
          model: draw?.model.name ?? null,
          settings: settingsOf(config),
          ...measured,
        });
        say(`  ${arm.padEnd(11)}  ${inBrief(measured)}`);
      }
    });
  }
}

function editionOf(repairCase: RepairCase): string {
  return shortHash(JSON.stringify(repairCase));
}

/** What can change a result. Time limits cannot: a turn that runs out of time is not recorded. */
function settingsOf({ generations, limits }: Config): Result["settings"] {
  const { requestsPerRound, tokensPerRound, trialsPerRound, replyTokens, briefingChars } = limits;
  const prompts = Object.values(ARMS).flatMap(({ personas }) =>
    personas.map((one) => openingMessages("", one, [])),
  );
  return {
    prompts: shortHash(JSON.stringify([prompts, REPLY_JSON_SCHEMA])),
    generations,
    requestsPerRound,
    tokensPerRound: Math.min(tokensPerRound, limits.tokensPerPullRequest),
    trialsPerRound,
    replyTokens,
    briefingChars,
  };
}

function inBrief({ ideas, usage, seconds }: Measurement): string {
  const outcomes = [...Map.groupBy(ideas, ({ outcome }) => outcome)].map(
    ([name, all]) => `${all.length} ${name}`,
  );
  return `${outcomes.join(", ") || "no patch"}; ${plural(usage.requests, "request")}, ${Math.round(seconds)} s`;
}
