import type { Config } from "../../../core/config.ts";
import type { Check } from "../../../core/history.ts";
import { historyOf } from "../../../core/history.ts";
import { totalUsage } from "../../../core/round.ts";
import type { Proposers } from "../../../library/local-round.ts";
import { localRound } from "../../../library/local-round.ts";
import { personasNamed } from "../../../personas/personas.ts";
import { renderRound } from "../../../report/comment.ts";
import { viewOfNothing, viewOfRound } from "../../../report/round-view.ts";
import { completeRound } from "../../../round/advance.ts";
import { endRound } from "../../../round/round.ts";
import { triageLogs } from "../../../triage/triage-logs.ts";
import type { ActionEnvironment } from "../environment.ts";
import type { ActionResult } from "../result.ts";
import type { Machine } from "./machine.ts";
import { brokenOff } from "./machine.ts";
import type { TestedChange } from "./trigger.ts";

/** The round of `lateral run`, for a job with no pull request, or with none that can be read. Only the summary tells of it. */
export async function runRoundAlone(
  { inputs, log }: ActionEnvironment,
  change: TestedChange,
  { machine, check, config }: { machine: Machine; check: Check; config: Config },
  { model, personas }: Pick<Proposers, "model" | "personas">,
): Promise<ActionResult> {
  const { head, title, description, baseName } = change;
  const place = { pullRequest: change.pullRequest?.number ?? null, head, pattern: null, commentUrl: null };
  const deadEnd = { directive: "UNSTUCK", reason: "The command fails on a copy too." } as const;
  if (config.mode !== "auto") {
    const { directive, reason } =
      config.mode === "dry-run" ? deadEnd : triageLogs(check.reading ? [check.reading] : []);
    const view = { ...viewOfNothing(totalUsage([]), null), history: historyOf({ sha: head, title }, check) };
    return { ...place, directive, reason, view, report: "" };
  }

  const named = personasNamed(model ? inputs.personas : [], personas);
  if (typeof named === "string") log.warning(`In the input personas, ${named}`);
  const asked = typeof named === "string" ? [] : named;
  const history = historyOf({ sha: head, title }, check, await machine.baseCheck());
  const task = { tree: machine.tree, title, description, baseName, history };
  const context = localRound(task, config, machine.ports, {
    experiments: true,
    model,
    personas,
    asked,
    hint: null,
  });
  await completeRound(context).catch((error: unknown) =>
    endRound(context.round, brokenOff(error, machine, log)),
  );
  const view = viewOfRound(context.round, task, model?.name ?? null);
  return { ...place, ...deadEnd, view, report: renderRound(view, baseName, config) };
}
