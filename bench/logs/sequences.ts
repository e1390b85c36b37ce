import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { triageLogs } from "../../src/triage/triage-logs.ts";
import { failedJob, read, seeded } from "../../test/logs/helpers.ts";
import { type Mishap, recordMishaps } from "./sequences/mishaps.ts";
import { Pool, type Random, RUNS_PER_SET, shuffled } from "./sequences/pool.ts";
import { type Answer, SCENARIOS, type Scenario } from "./sequences/scenarios.ts";
import { succeeds } from "./sequences/shell.ts";
import { TOOLS } from "./sequences/tools.ts";

const SEED = 20_261_225;

interface Outcome {
  tool: string;
  scenario: Scenario;
  history: string;
  answer: Answer;
}

/** Measures triage on histories of real tools' logs. `saveTo` keeps each history's logs in a folder. */
export async function runSequences(saveTo?: string): Promise<void> {
  const mishaps = await recordMishaps();
  const outcomes: Outcome[] = [];
  let realLogs = Object.values(mishaps).flat().length;

  for (const [index, tool] of TOOLS.entries()) {
    if (!(await succeeds(tool.probe))) {
      console.log(`Skipped ${tool.name}, which is not installed.`);
      continue;
    }
    const pool = new Pool(tool, SEED + index);
    const random = seeded(SEED - index);
    for (const scenario of SCENARIOS) {
      for (const history of scenario.histories) {
        const logs = await compose(history.split(" "), pool, mishaps, random);
        if (saveTo) await save(logs, join(saveTo, `${tool.name} ${history}`.replace(/\W/g, "-")));
        const answer = triageLogs(await Promise.all(logs.map((log) => read(log))));
        outcomes.push({ tool: tool.name, scenario, history, answer });
      }
    }
    realLogs += pool.size;
  }
  console.log(`Push sequences: ${outcomes.length}, composed from ${realLogs} logs of real runs`);
  report(outcomes);
}

/** Half of the histories are plain output, and half are framed as GitHub Actions jobs. */
async function compose(
  pushes: string[],
  pool: Pool,
  mishaps: Record<Mishap, string[]>,
  random: Random,
): Promise<string[]> {
  // Only the runner's frame shows a bare exit code.
  const isFramed = random(2) === 0 || pushes.includes("bare");
  const runs = shuffled([...Array(RUNS_PER_SET).keys()], random);
  const logs: string[] = [];
  for (const [index, push] of pushes.entries()) {
    const timesBefore = pushes.slice(0, index).filter((earlier) => earlier === push).length;
    const log = Object.hasOwn(mishaps, push)
      ? (shuffled(mishaps[push as Mishap], random)[0] ?? "")
      : await pool.log(push, runs[timesBefore] ?? 0);
    logs.push(isFramed ? failedJob(log) : log);
  }
  return logs;
}

async function save(logs: string[], folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const [index, log] of logs.entries()) await writeFile(join(folder, `${index + 1}.log`), log);
}

/** The usual rule. It knows one pattern, and is given the commonest. */
function threeReds({ history }: Outcome): Answer {
  return history.split(" ").length >= 3
    ? { directive: "UNSTUCK", pattern: "spinning" }
    : { directive: "CONTINUE", pattern: null };
}

function isRight(answer: Answer, { expected }: Scenario): boolean {
  return answer.directive === expected.directive && answer.pattern === expected.pattern;
}

function score(outcomes: Outcome[], answerOf = ({ answer }: Outcome): Answer => answer): object {
  const count = (holds: (answer: Answer, scenario: Scenario) => boolean): number =>
    outcomes.filter((outcome) => holds(answerOf(outcome), outcome.scenario)).length;
  const percent = (part: number): number => Number(((100 * part) / outcomes.length).toFixed(1));
  return {
    sequences: outcomes.length,
    "directive %": percent(count(({ directive }, { expected }) => directive === expected.directive)),
    "directive and pattern %": percent(count(isRight)),
    "false UNSTUCK": count(
      ({ directive }, { expected }) => directive === "UNSTUCK" && expected.directive !== directive,
    ),
  };
}

function report(outcomes: Outcome[]): void {
  const by = (key: (outcome: Outcome) => string): object =>
    Object.fromEntries([...Map.groupBy(outcomes, key)].map(([name, group]) => [name, score(group)]));
  console.table({ Lateral: score(outcomes), "three reds in a row": score(outcomes, threeReds) });
  console.table(by(({ scenario }) => scenario.name));
  console.table(by(({ tool }) => tool));
  for (const { tool, history, scenario, answer } of outcomes) {
    if (isRight(answer, scenario)) continue;
    const [given, expected] = [answer, scenario.expected].map(
      ({ directive, pattern }) => pattern ?? directive,
    );
    console.log(`Missed: ${tool}, ${history}: ${given} instead of ${expected}`);
  }
}

if (import.meta.main) await runSequences(parseArgs({ options: { save: { type: "string" } } }).values.save);
