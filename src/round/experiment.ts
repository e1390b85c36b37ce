import type { FinishedRun } from "../core/evidence.ts";
import type { Finding } from "../core/ledger.ts";
import type { Lab } from "../core/ports.ts";
import { EXPERIMENTS } from "../experiments/index.ts";
import { passedOnNewerBase } from "../experiments/merge-base.ts";
import { lastingTrouble } from "../gate/trouble.ts";
import { redactedLine } from "../redact/redact.ts";
import { addUsage, type Context, currentRound, updateRound } from "../triage/context.ts";
import { admit, policyFor } from "./admit.ts";
import { compileDossier, type Dossier } from "./dossier.ts";

export function openDossier(context: Context): Promise<Dossier> {
  const { tree } = currentRound(context);
  if (!tree) throw new Error("A round's facts cannot be read before its tree is pinned.");
  return compileDossier(context.ports.reader, context.facts.pullRequest, context.facts.history, tree);
}

/** Runs every experiment. Their findings go to the briefing and the report, and their patches to the gate. */
export async function experiment(dossier: Dossier, context: Context): Promise<void> {
  const { ports } = context;
  const { gated } = currentRound(context);
  const kit = {
    dossier,
    subject: ports.subject,
    reader: ports.reader,
    logs: ports.logs,
    lab: ports.lab && metered(ports.lab, context),
    isAllowed: (changes: Parameters<typeof policyFor>[0]) => policyFor(changes, dossier, context).allowed,
  };
  const findings: Finding[] = [];
  for (const [persona, run] of ports.experiments ? Object.entries(EXPERIMENTS) : []) {
    const result = await run(kit).catch((error: unknown) => {
      ports.onWarning(`The ${persona}'s experiment broke off: ${lastingTrouble(error, context)}`);
      return { findings: [], proposals: [] };
    });
    findings.push(
      ...result.findings.map((finding) => ({ ...finding, persona, text: redactedLine(finding.text, 600) })),
    );
    for (const proposal of gated ? result.proposals : []) admit(persona, proposal, dossier, context);
  }
  updateRound(context, { experimented: true, findings });
}

/** A control that passes ends the round, but may itself be the answer: the base has moved and brought a fix. */
export async function explainControl(control: FinishedRun, context: Context): Promise<void> {
  const finding = await passedOnNewerBase(control, await openDossier(context), context.ports.logs);
  if (finding) updateRound(context, { findings: [{ ...finding, persona: "architect" }] });
}

function metered(lab: Lab, context: Context): Lab {
  return {
    ...lab,
    async run(commit, changes, watch) {
      const run = await lab.run(commit, changes, watch);
      addUsage(context, { runs: 1, runnerSeconds: run.seconds });
      return run;
    },
  };
}
