import { z } from "zod";
import { MAX_HINT_CHARS } from "../core/command.ts";
import { historyOf } from "../core/history.ts";
import type { RunResult } from "../core/results.ts";
import { totalUsage } from "../core/round.ts";
import { SetupError } from "../core/setup-error.ts";
import { modelFromEnvironment } from "../model/model.ts";
import { personasNamed, withOwnPersonas } from "../personas/personas.ts";
import { renderGreen, renderRound } from "../report/comment.ts";
import { resultOf } from "../report/result.ts";
import { viewOfNothing, viewOfRound } from "../report/round-view.ts";
import { completeRound } from "../round/advance.ts";
import { readLocalPersonas } from "../workspace/settings.ts";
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

/** One round on the working tree, from the first run of the command to the last verdict. */
export function findFixes(options: RunOptions): Promise<RunResult> {
  const { personas: names, hint, experiments, ...project } = parseOptions(optionsSchema, options);
  if (hint && hint.length > MAX_HINT_CHARS)
    throw new SetupError(`the hint is over ${MAX_HINT_CHARS} characters. Shorten it.`);
  const model = modelFromEnvironment(process.env);
  const modelName = model?.name ?? null;

  return withProject(project, async ({ checkout, config, ports, warnings, firstRun, baseCheck, taskOf }) => {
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
    const task = taskOf(
      historyOf({ sha: checkout.head, title: checkout.title }, failed, isTelling ? base : null),
    );
    const context = localRound(task, config, ports, {
      experiments,
      model,
      personas,
      asked,
      hint: hint || null,
    });
    await completeRound(context);
    const view = viewOfRound(context.round, task, modelName);
    return { directive: "UNSTUCK", ...resultOf(view, renderRound(view, task.baseName, config), warnings) };
  });
}
