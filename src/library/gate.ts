import { z } from "zod";
import { blankHistory, historyOf } from "../core/history.ts";
import type { GateResult } from "../core/results.ts";
import { SetupError } from "../core/setup-error.ts";
import type { Objection } from "../gate/objections.ts";
import { analysePatch } from "../gate/policy/analyse.ts";
import { sceneOf } from "../gate/scene.ts";
import { whyUnrunnable } from "../gate/split.ts";
import { modelFromEnvironment } from "../model/model.ts";
import { groundsOf } from "../report/grounds.ts";
import { completeRound } from "../round/advance.ts";
import { rulesFor } from "../triage/rounds.ts";
import { localRound, NO_PROPOSERS } from "./local-round.ts";
import type { GateOptions } from "./options.ts";
import { MAX_SUPPLIED_PATCH_BYTES } from "./options.ts";
import { parseOptions } from "./parse-options.ts";
import { projectSchema, withProject } from "./project.ts";

const optionsSchema = projectSchema.extend({ patch: z.union([z.string(), z.instanceof(Uint8Array)]) });

/** A round whose only proposer is the caller. */
export function gatePatch(options: GateOptions): Promise<GateResult> {
  const { patch, ...project } = parseOptions(optionsSchema, options);
  const bytes = Buffer.from(patch);
  if (bytes.length > MAX_SUPPLIED_PATCH_BYTES)
    throw new SetupError(`the patch is over the limit of ${MAX_SUPPLIED_PATCH_BYTES / 1e6} MB. Split it.`);

  const model = project.review ? modelFromEnvironment(process.env) : null;

  return withProject(project, async ({ checkout, config, ports, warnings, firstRun, taskOf }) => {
    const refuse = ({ kind, reason }: Objection): GateResult => ({
      verdict: kind,
      reason,
      basis: null,
      expectations: [],
      review: null,
      caveats: [],
      warnings,
    });
    const applied = await checkout.changesFromPatch(bytes);
    if (applied.kind === "invalid") throw new SetupError(applied.reason);
    if (applied.kind === "forbidden") return refuse({ kind: "rejected", reason: applied.reason });

    // A plain cheat needs no run. The round looks again once it knows what fails.
    const { changes } = applied;
    const task = taskOf(blankHistory(checkout.head, "silent"));
    const early = whyUnrunnable(
      await analysePatch(changes, await sceneOf({ ...ports, task, rules: rulesFor(config) })),
    );
    if (early?.kind === "rejected") return refuse(early);
    const failed = await firstRun(changes);
    if (!failed) {
      const reason = "The command passes without the patch, so a pass with it would prove nothing.";
      return refuse({ kind: "inconclusive", reason });
    }

    const red = taskOf(historyOf({ sha: checkout.head, title: checkout.title }, failed));
    const context = localRound(red, config, ports, { ...NO_PROPOSERS, model, supplied: changes });
    const { reason } = await completeRound(context);
    const [candidate] = context.round.candidates;
    return candidate?.verdict?.kind === "verified"
      ? { verdict: "verified", reason: candidate.verdict.reason, ...groundsOf(candidate), warnings }
      : refuse(candidate?.verdict ?? { kind: "inconclusive", reason });
  });
}
