import { z } from "zod";
import type { FileChange } from "../core/change.ts";
import type { History } from "../core/history.ts";
import { blankHistory, historyOf } from "../core/history.ts";
import type { Model } from "../core/model.ts";
import type { GateResult } from "../core/results.ts";
import { SetupError } from "../core/setup-error.ts";
import type { Objection } from "../gate/objections.ts";
import { analysePatch } from "../gate/policy/analyse.ts";
import type { Analysis } from "../gate/policy/analysis.ts";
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
import { type Project, projectSchema, withProject } from "./project.ts";

const optionsSchema = projectSchema.extend({ patch: z.union([z.string(), z.instanceof(Uint8Array)]) });

export function gatePatch(options: GateOptions): Promise<GateResult> {
  const { patch, ...settings } = parseOptions(optionsSchema, options);
  const bytes = Buffer.from(patch);
  if (bytes.length > MAX_SUPPLIED_PATCH_BYTES)
    throw new SetupError(`the patch is over the limit of ${MAX_SUPPLIED_PATCH_BYTES / 1e6} MB. Split it.`);

  const model = settings.review ? modelFromEnvironment(process.env) : null;

  return withProject(settings, async (project) => {
    const applied = await project.checkout.changesFromPatch(bytes);
    if (applied.kind === "invalid") throw new SetupError(applied.reason);
    if (applied.kind === "forbidden") return refusal({ kind: "rejected", reason: applied.reason }, project);
    return gateChanges(applied.changes, project, model);
  });
}

/** A round whose only proposer is the caller. */
export async function gateChanges(
  changes: FileChange[],
  project: Project,
  model: Model | null,
): Promise<GateResult> {
  const { checkout, config, ports, warnings, firstRun, taskOf } = project;
  // A plain cheat needs no run. The round looks again once it knows what fails.
  const early = whyUnrunnable(await analyse(changes, project, blankHistory(checkout.head, "silent")));
  if (early?.kind === "rejected") return refusal(early, project);
  const failed = await firstRun(changes);
  if (!failed) {
    const reason = "The command passes without the patch, so a pass with it would prove nothing.";
    return refusal({ kind: "inconclusive", reason }, project);
  }

  const red = taskOf(historyOf({ sha: checkout.head, title: checkout.title }, failed));
  const context = localRound(red, config, ports, { ...NO_PROPOSERS, model, supplied: changes });
  const { reason } = await completeRound(context);
  const [candidate] = context.round.candidates;
  return candidate?.verdict?.kind === "verified"
    ? { verdict: "verified", reason: candidate.verdict.reason, ...groundsOf(candidate), warnings }
    : refusal(candidate?.verdict ?? { kind: "inconclusive", reason }, project);
}

/** What the policy makes of a patch to the history's head, with no run. */
export async function analyse(
  changes: FileChange[],
  { ports, config, taskOf }: Project,
  history: History,
): Promise<Analysis> {
  const task = taskOf(history);
  const tree = { ...task.tree, commit: history.head.sha };
  return analysePatch(changes, await sceneOf({ ...ports, task: { ...task, tree }, rules: rulesFor(config) }));
}

export function refusal({ kind, reason }: Objection, { warnings }: Project): GateResult {
  return { verdict: kind, reason, basis: null, expectations: [], review: null, caveats: [], warnings };
}
