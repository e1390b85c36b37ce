import { MAX_HINT_CHARS } from "../../core/command.ts";
import type { Persona } from "../../core/persona.ts";
import { SetupError } from "../../core/setup-error.ts";
import { splitList } from "../../core/text.ts";
import { builtInPersonas } from "../../library/built-in-personas.ts";
import { modelFromEnvironment } from "../../model/model.ts";
import { personasNamed, withOwnPersonas } from "../../personas/personas.ts";
import { type RunSummary, summariseRun } from "../../report/summary.ts";
import type { Ports } from "../../triage/context.ts";
import type { Directive } from "../../triage/plan.ts";
import { localRunner } from "../../workspace/check-runner.ts";
import { forLocalRuns, tickUntilDone } from "../../workspace/ports/round.ts";
import { localSubject } from "../../workspace/ports/subject.ts";
import { readLocalPersonas } from "../../workspace/settings.ts";
import { MemoryBoard } from "../action/step/memory-board.ts";
import { withLocalSession } from "./local-session.ts";
import type { RunOptions } from "./run.ts";

/** One `/lateral` on the working tree, from the first run of the command to the last verdict. */
export async function runRound(command: string[], options: RunOptions): Promise<RunSummary> {
  const hint = options.hint?.trim() || null;
  if (hint && hint.length > MAX_HINT_CHARS)
    throw new SetupError(`the hint is over ${MAX_HINT_CHARS} characters. Shorten it.`);
  const model = modelFromEnvironment(process.env);

  return withLocalSession(command, options, async ({ checkout, lab, config, progress, warnings }) => {
    const { personas, problems } = withOwnPersonas(builtInPersonas(), await readLocalPersonas(checkout.root));
    if (problems.length > 0) throw new SetupError(problems.join(" "));
    const asked = chosenPersonas(options.persona, personas);
    const board = MemoryBoard.asking({ kind: "think", personas: asked, hint });
    const runner = localRunner(lab);
    let directive: Directive | undefined;
    const ports: Ports = {
      // The user has asked, whatever the mode.
      ...localSubject(checkout, lab, { ...forLocalRuns(config), mode: "on-command" }, options.experiments),
      reader: checkout.reader,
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
    await tickUntilDone(ports, runner);
    return summariseRun(directive ?? "WAIT", board.ledger, board.report, {
      model: model?.name ?? null,
      warnings,
    });
  });
}

function chosenPersonas(option: string | undefined, personas: Persona[]): string[] {
  if (option === undefined) return [];
  const words = splitList(option.toLowerCase());
  const chosen = personasNamed(words.length === 0 ? [""] : words, personas);
  if (typeof chosen === "string") throw new SetupError(chosen);
  return chosen;
}
