import { z } from "zod";
import { MAX_HINT_CHARS } from "../core/command.ts";
import { failuresIn, historyOf, type Push, type Sha } from "../core/history.ts";
import type { RunResult } from "../core/results.ts";
import { totalUsage } from "../core/round.ts";
import { SetupError } from "../core/setup-error.ts";
import { modelFromEnvironment } from "../model/model.ts";
import { personasNamed, withOwnPersonas } from "../personas/personas.ts";
import { renderGreen, renderRound } from "../report/comment.ts";
import { resultOf } from "../report/result.ts";
import { viewOfNothing, viewOfRound } from "../report/round-view.ts";
import { completeRound } from "../round/advance.ts";
import { byFit } from "../triage/casting.ts";
import type { Conversation } from "../workspace/agent/conversation.ts";
import type { Checkout } from "../workspace/checkout.ts";
import { readLocalPersonas } from "../workspace/settings.ts";
import { replayAttempts } from "./agent/attempts.ts";
import { type Host, handOff } from "./agent/hand-off.ts";
import { builtInPersonas } from "./built-in-personas.ts";
import { localRound } from "./local-round.ts";
import type { RunOptions } from "./options.ts";
import { parseOptions } from "./parse-options.ts";
import { projectSchema, withProject } from "./project.ts";

const optionsSchema = projectSchema.extend({
  personas: z.union([z.array(z.string()), z.literal("all").transform((all) => [all])]).default([]),
  hint: z.string().trim().optional(),
  experiments: z.boolean().default(true),
  resolve: z.boolean().default(true),
});

/** A coding agent that asks for a round. Its subagents are the personas if no model is set. */
export interface Caller {
  conversation: Conversation;
  host: Host;
}

/** One round on the working tree, from the first run of the command to the last verdict. */
export function findFixes(options: RunOptions, caller?: Caller): Promise<RunResult> {
  const { personas: names, hint, experiments, ...settings } = parseOptions(optionsSchema, options);
  if (hint && hint.length > MAX_HINT_CHARS)
    throw new SetupError(`the hint is over ${MAX_HINT_CHARS} characters. Shorten it.`);
  const model = modelFromEnvironment(process.env);
  const modelName = model?.name ?? null;

  let earlier: Push[] = [];
  async function headOf(checkout: Checkout): Promise<Sha> {
    const attempts = caller && (await replayAttempts(caller.conversation, checkout));
    earlier = attempts?.earlier ?? [];
    return attempts?.head ?? checkout.head;
  }

  return withProject({ ...settings, headOf }, async (project) => {
    const { checkout, config, ports, warnings, firstRun, baseCheck, taskOf } = project;
    const { personas, problems } = withOwnPersonas(builtInPersonas(), await readLocalPersonas(checkout.root));
    if (problems.length > 0) throw new SetupError(problems.join(" "));
    const asked = personasNamed(
      names.map((name) => name.toLowerCase()),
      personas,
    );
    if (typeof asked === "string") throw new SetupError(asked);

    const failed = await firstRun();
    if (!failed) {
      const usage = totalUsage([ports.checks.takeUsage()]);
      const comment = renderGreen(checkout.head, ["> Nothing is red, so there is nothing to rethink."]);
      return { directive: "CONVERGE", ...resultOf(viewOfNothing(usage, modelName), comment, warnings) };
    }
    const base = experiments ? await baseCheck() : null;
    // A commit that only stands in for the base may hold the change's own fault.
    const isTelling = checkout.baseWarning === undefined || base?.result === "passed";
    const head = { sha: checkout.head, title: checkout.title };
    const history = historyOf(head, failed, isTelling ? base : null);
    // Attempts at some other failure would only mislead.
    const ids = new Set(failuresIn([failed]).map(({ id }) => id));
    const isRelated = earlier.some(({ checks }) => failuresIn(checks).some(({ id }) => ids.has(id)));
    const task = taskOf({ ...history, earlier: isRelated ? earlier : [] });
    const context = localRound(task, config, ports, {
      experiments,
      model,
      personas,
      asked,
      hint: hint || null,
    });
    if (caller && !model) {
      const names = asked.length > 0 ? asked : byFit(personas, task.history, config).slice(0, 1);
      await handOff(names, context, project, { host: caller.host, insists: asked.length > 0 });
    }
    await completeRound(context);
    const { round } = context;
    const wasHosted = !model && round.attempts.length > 0;
    if (wasHosted) round.personas = round.attempts.map(({ persona }) => persona);
    const view = viewOfRound(round, task, wasHosted ? "the calling agent's subagents" : modelName);
    return { directive: "UNSTUCK", ...resultOf(view, renderRound(view, task.baseName, config), warnings) };
  });
}
