import type { FinishedRun } from "../core/evidence.ts";
import { failedChecks } from "../core/history.ts";
import { once } from "../core/memo.ts";
import { isLocal } from "../core/ports.ts";
import type { Finding } from "../core/round.ts";
import type { Dossier } from "../core/task.ts";
import type { Kit } from "../experiments/experiment.ts";
import { NOTHING } from "../experiments/experiment.ts";
import { creditFor, EXPERIMENTS } from "../experiments/index.ts";
import { passedOnNewerBase } from "../experiments/merge-base.ts";
import { analysePatch } from "../gate/policy/analyse.ts";
import { sceneOf } from "../gate/scene.ts";
import { whyUnrunnable } from "../gate/split.ts";
import { lastingTrouble } from "../gate/trouble.ts";
import { redactedLine } from "../redact/redact.ts";
import { admit } from "./admit.ts";
import type { RoundContext } from "./context.ts";

/** Runs every experiment. Their findings go to the briefing and the report, and their candidates to the gate. */
export async function runExperiments(dossier: Dossier, context: RoundContext): Promise<void> {
  const { round, reader, logs, checks, workspace, mergeBase, onEvent } = context;
  const scene = once(() => sceneOf(context));
  const findings: Finding[] = [];
  let isSolved = false;
  for (const { name, run } of EXPERIMENTS) {
    const persona = creditFor(name);
    const kit: Kit = {
      dossier,
      reader,
      logs,
      checks: isLocal(checks) ? checks : null,
      workspace,
      mergeBase,
      isSolved,
      isAllowed: async (changes) => whyUnrunnable(await analysePatch(changes, await scene())) === null,
      announce: () => onEvent({ type: "experiment", name }),
    };
    const result = await run(kit).catch((error: unknown) => {
      const message = `The ${name} experiment broke off: ${lastingTrouble(error, context)}`;
      onEvent({ type: "warning", message });
      return NOTHING;
    });
    isSolved ||= result.isSolved === true;
    for (const finding of result.findings) {
      const text = redactedLine(finding.text, 600);
      findings.push({ ...finding, persona, text });
      if (finding.notable) onEvent({ type: "finding", name, text });
    }
    for (const candidate of round.gated ? result.candidates : [])
      admit(persona, candidate, "experiment", context);
  }
  round.findings = findings;
}

/** A control that passes ends the round, but may itself be the answer: the base has moved and brought a fix. */
export async function explainControl(
  control: FinishedRun,
  { round, task, logs }: RoundContext,
): Promise<void> {
  const finding = await passedOnNewerBase(
    control,
    { ...task, failed: failedChecks(task.history.head) },
    logs,
  );
  if (finding) round.findings = [{ ...finding, persona: creditFor("merge-base") }];
}
