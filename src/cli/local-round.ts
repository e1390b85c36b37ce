import { localRunner } from "../adapters/local/ports-runner.ts";
import { localSubject } from "../adapters/local/ports-subject.ts";
import { MemoryBoard } from "../adapters/memory-board.ts";
import { modelFromEnvironment } from "../adapters/openai/model.ts";
import { personaFiles } from "../adapters/persona-files.ts";
import { MAX_HINT_CHARS } from "../core/command.ts";
import type { Config } from "../core/config.ts";
import type { Model } from "../core/model.ts";
import { unique } from "../core/text.ts";
import type { Ports } from "../engine/context.ts";
import { tick } from "../engine/tick.ts";
import type { Directive } from "../loop/plan.ts";
import { type RunSummary, summariseRun } from "../report/summary.ts";
import { parsePersona } from "../think/personas.ts";
import { UsageError } from "./exit.ts";
import { withLocalSession } from "./local-session.ts";
import type { RunOptions } from "./run.ts";

/** One `/lateral` on the working tree, from the first run of the command to the last verdict. */
export async function runRound(command: string[], options: RunOptions): Promise<RunSummary> {
  const personas = Object.entries(personaFiles).map(([name, text]) => parsePersona(name, text));
  const asked = chosenPersonas(
    options.persona,
    personas.map(({ name }) => name),
  );
  const hint = options.hint?.trim() || null;
  if (hint && hint.length > MAX_HINT_CHARS)
    throw new UsageError(`the hint is over ${MAX_HINT_CHARS} characters. Shorten it.`);
  const model = chosenModel();

  return withLocalSession(command, options, async ({ checkout, lab, config, progress, warnings }) => {
    const board = new MemoryBoard({ kind: "think", personas: asked, hint });
    const runner = localRunner(lab);
    let directive: Directive | undefined;
    const ports: Ports = {
      ...localSubject(checkout, lab, forTerminal(config), options.experiments),
      source: checkout.source,
      runner,
      lab,
      board,
      model: model && {
        name: model.name,
        complete: (request) => progress.during("model request", model.complete(request)),
      },
      personas,
      experiments: options.experiments,
      outagePausesMs: [],
      now: Date.now,
      onDecision(decision) {
        directive ??= decision.directive;
        // Once the round is over, what is left to decide is what a bot would do about a red check.
        if (decision.steps.some((step) => ["control", "think", "evaluate"].includes(step.do))) {
          progress.say(`${decision.directive.padEnd(8)}  ${decision.reason}`);
        }
      },
      onWarning: (message) => progress.say(`lateral: warning: ${message}`),
    };

    progress.say(`Running \`${lab.name}\` on a copy of the working tree.`);
    for (let { wakeAt } = await tick(ports); wakeAt !== null; { wakeAt } = await tick(ports)) {
      if (wakeAt > Date.now()) await runner.news();
    }
    return summariseRun(directive ?? "WAIT", board.ledger, board.report, {
      model: model?.name ?? null,
      warnings,
    });
  });
}

/** The user has asked, whatever the mode. The workshop limits each run's time, and a queue must not count. */
function forTerminal(config: Config): Config {
  return { ...config, mode: "on-command", limits: { ...config.limits, trialMinutes: Infinity } };
}

function chosenPersonas(option: string | undefined, names: string[]): string[] {
  if (option === undefined) return [];
  const words = option
    .toLowerCase()
    .split(/[\s,]+/)
    .filter((word) => word !== "");
  const wrong = words.length === 0 ? "" : words.find((word) => word !== "all" && !names.includes(word));
  if (wrong !== undefined)
    throw new UsageError(`'${wrong}' is not a persona. Choose from ${names.join(", ")}, or all.`);
  return words.includes("all") ? names : unique(words);
}

function chosenModel(): Model | null {
  try {
    return modelFromEnvironment(process.env);
  } catch (error) {
    throw error instanceof Error ? new UsageError(error.message) : error;
  }
}
