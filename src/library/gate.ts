import { z } from "zod";
import type { GateResult } from "../core/results.ts";
import { SetupError } from "../core/setup-error.ts";
import type { Objection } from "../gate/objections.ts";
import { screen } from "../gate/screen.ts";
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

  return withProject(project, async ({ checkout, config, ports, warnings, firstRun, taskOf }) => {
    const refuse = ({ kind, reason }: Objection): GateResult => ({
      verdict: kind,
      reason,
      caveats: [],
      warnings,
    });
    const applied = await checkout.changesFromPatch(bytes);
    if (applied.kind === "invalid") throw new SetupError(applied.reason);
    if (applied.kind === "forbidden") return refuse({ kind: "rejected", reason: applied.reason });

    // Most of the screening needs no run. The round repeats it once it knows which tests fail.
    const { changes } = applied;
    const diff = (await checkout.reader.diff(checkout.mergeBase, checkout.head)) ?? [];
    const early = screen(changes, { diff, failingTests: [] }, { ...ports, rules: rulesFor(config) });
    if ("kind" in early) return refuse(early);
    const failed = await firstRun(changes);
    if (!failed) {
      const reason = "The command passes without the patch, so a pass with it would prove nothing.";
      return refuse({ kind: "inconclusive", reason });
    }

    const context = localRound(taskOf(failed, null), config, ports, { ...NO_PROPOSERS, supplied: changes });
    const { reason } = await completeRound(context);
    const [{ verdict = null, caveats = [] } = {}] = context.round.candidates;
    return verdict?.kind === "verified"
      ? { verdict: verdict.kind, reason: verdict.reason, caveats, warnings }
      : refuse(verdict ?? { kind: "inconclusive", reason });
  });
}
