import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AgentRun } from "../../core/agent.ts";
import { requireValid } from "../../core/config.ts";
import { SetupError } from "../../core/setup-error.ts";
import { listSome, oneLine, splitList } from "../../core/text.ts";
import { gateOwnWork, isObjection, objectionTo } from "../../library/agent/own-work.ts";
import { gatePatch } from "../../library/gate.ts";
import type { ProjectOptions } from "../../library/options.ts";
import { findFixes } from "../../library/run.ts";
import { triageTexts } from "../../library/triage.ts";
import type { Answer } from "../../report/agent/answers.ts";
import {
  appliedAnswer,
  gateAnswer,
  ownWorkAnswer,
  roundAnswer,
  runsAnswer,
  triageAnswer,
} from "../../report/agent/answers.ts";
import { argvOf } from "../../triage/agent/checks.ts";
import { episodesIn } from "../../triage/agent/episodes.ts";
import { assessRuns, untilLastRed } from "../../triage/agent/runs.ts";
import { triageLogs } from "../../triage/triage-logs.ts";
import { Conversation } from "../../workspace/agent/conversation.ts";
import { applyToWorkTree, changedBetween, rootOf, seeTree } from "../../workspace/agent/work-tree.ts";
import { readLocalConfig } from "../../workspace/settings.ts";
import { readLogFile } from "../cli/log-file.ts";
import type { Job } from "./jobs.ts";
import type { Input } from "./tools.ts";

/** What commands may reach. The user sets it when the server starts, so no model can widen it. */
export type Machine = Omit<ProjectOptions, "cwd" | "command" | "signal" | "onEvent">;

interface Place {
  root: string;
  conversation: Conversation;
  lastRed: AgentRun | undefined;
}

function placeOf(cwd = "."): Place {
  const root = rootOf(resolve(cwd));
  if (root === null)
    throw new SetupError(
      `'${oneLine(resolve(cwd), 200)}' is not in a git checkout. Give the project's folder as cwd.`,
    );
  const conversation = Conversation.latestIn(root);
  return { root, conversation, lastRed: untilLastRed(conversation.runs()).at(-1) };
}

function optionsOf(
  { cwd = ".", command, base }: Pick<Input<"round">, "cwd" | "command" | "base">,
  { root, lastRed }: Place,
  machine: Machine,
  { signal, onEvent }: Job,
): ProjectOptions {
  const shared = { ...machine, base: base ?? machine.base, anyBase: true, signal, onEvent };
  if (command)
    return { ...shared, cwd: resolve(cwd), command: typeof command === "string" ? argvOf(command) : command };
  if (lastRed) return { ...shared, cwd: join(root, lastRed.folder), command: argvOf(lastRed.command) };
  throw new SetupError("Lateral's hook has seen no check fail here. Give the check as command.");
}

export async function triageWork({ cwd = ".", logs = [], files = [] }: Input<"triage">): Promise<Answer> {
  if (logs.length > 0 && files.length > 0) throw new SetupError("give either logs or files, not both.");
  if (logs.length > 0) return triageAnswer(await triageTexts({ logs }));
  if (files.length > 0) {
    // Standard input carries the protocol, and a pipe would never end.
    const odd = files.find((file) => !statSync(resolve(cwd, file), { throwIfNoEntry: false })?.isFile());
    if (odd !== undefined) throw new SetupError(`'${oneLine(odd, 200)}' is not a file. Check its path.`);
    return triageAnswer(triageLogs(await Promise.all(files.map((file) => readLogFile(resolve(cwd, file))))));
  }
  const { root, conversation } = placeOf(cwd);
  const runs = conversation.runs();
  if (runs.length === 0)
    throw new SetupError(
      "Lateral's hook has seen no check run here. Give each failed attempt's output as logs.",
    );
  const { stuckAfter } = requireValid(await readLocalConfig(root));
  return runsAnswer(assessRuns(runs, stuckAfter), runs, root);
}

export async function roundWork(
  { personas = [], hint, ...input }: Omit<Input<"round">, "wait">,
  machine: Machine,
  job: Job,
): Promise<{ answer: Answer; apply(suggestion: number): Promise<Answer> }> {
  const place = placeOf(input.cwd);
  const { root, conversation } = place;
  const names = typeof personas === "string" ? splitList(personas) : personas;
  const options = { ...optionsOf(input, place, machine, job), personas: names, hint };
  const { tree } = await seeTree(root);
  const result = await findFixes(options, { conversation, host: job });
  return {
    answer: roundAnswer(job.id, result),
    async apply(number) {
      const suggestion = result.suggestions[number - 1];
      if (!suggestion)
        throw new SetupError(`${job.id} has no suggestion ${number}. It has ${result.suggestions.length}.`);
      const changed = await changedBetween(root, tree, (await seeTree(root)).tree);
      if (changed.length > 0) {
        throw new SetupError(
          `nothing was applied, since the patch was verified before ${oneLine(listSome(changed, 3), 300)} changed. Undo that, or give the patch to \`gate\` and apply it yourself.`,
        );
      }
      await applyToWorkTree(root, suggestion.patch);
      return appliedAnswer(suggestion, await changedBetween(root, tree, (await seeTree(root)).tree));
    },
  };
}

export async function gateWork(
  { patch, since, ...input }: Omit<Input<"gate">, "wait">,
  machine: Machine,
  job: Job,
): Promise<{ answer: Answer }> {
  const place = placeOf(input.cwd);
  const { conversation } = place;
  const options = optionsOf(input, place, machine, job);
  if (patch && since) throw new SetupError("give either patch or since, not both.");
  if (patch) return { answer: gateAnswer(await gatePatch({ ...options, patch })) };
  const [latest, ...others] = episodesIn(conversation.runs()).map((episode) => ({
    ...episode,
    conversation,
  }));
  if (since || !latest)
    return { answer: ownWorkAnswer(await gateOwnWork(options, since || "HEAD"), since || "HEAD") };
  const result = await gateOwnWork(options, latest);
  // The linter may have failed last, and the tests have been bent before that.
  for (const seen of isObjection(result) ? [] : others) {
    const [lastRed] = seen.reds;
    const objection = await objectionTo(
      optionsOf({ base: input.base }, { ...place, lastRed }, machine, job),
      seen,
    );
    if (objection) return { answer: ownWorkAnswer(objection, lastRed) };
  }
  return { answer: ownWorkAnswer(result, latest.reds[0]) };
}
