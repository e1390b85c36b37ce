import type { Attempt, Finding, Ledger, Usage, Verdict } from "../core/ledger.ts";
import { plural } from "../core/text.ts";
import { ranked } from "../gate/ranking.ts";
import type { Directive } from "../triage/plan.ts";
import { isVerified, spent } from "../triage/rounds.ts";

/** What one round came to, for scripts. Fields may be added, and none is renamed. */
export interface RunSummary {
  directive: Directive;
  reason: string;
  suggestions: {
    title: string;
    personas: string[];
    diagnosis: string;
    assumption: string;
    patch: string;
    caveats: string[];
  }[];
  discarded: { title: string; personas: string[]; verdict: Verdict["kind"]; reason: string }[];
  findings: Omit<Finding, "url">[];
  /** How each persona's turns ended, with its open questions. */
  attempts: Omit<Attempt, "candidate">[];
  usage: Usage;
  model: string | null;
  warnings: string[];
  comment: string;
}

export function summariseRun(
  directive: Directive,
  ledger: Ledger,
  comment: string,
  setting: Pick<RunSummary, "model" | "warnings">,
): RunSummary {
  const round = ledger.rounds.at(-1);
  const ideas = ranked(ledger.candidates.filter(isVerified));
  const attempts = (round?.attempts ?? []).map(({ persona, outcome, detail, questions }) => ({
    persona,
    outcome,
    detail,
    questions,
  }));
  const turnedDown = ledger.candidates.flatMap(({ title, personas, verdict }) =>
    verdict && verdict.kind !== "verified"
      ? [{ title, personas, verdict: verdict.kind, reason: verdict.reason }]
      : [],
  );
  const unusable = attempts
    .filter(({ outcome }) => outcome === "unusable")
    .map(({ persona, detail }) => ({
      title: "No usable patch",
      personas: [persona],
      verdict: "rejected" as const,
      reason: detail,
    }));
  const outage = round?.outage ? [`The model did not answer: ${round.outage.detail}`] : [];
  const ending =
    ideas.length > 0
      ? `${plural(ideas.length, "verified way", "verified ways")} forward.`
      : round?.end?.reason;
  return {
    directive,
    reason: ending ?? "The command passes already.",
    suggestions: ideas.map(({ title, personas, diagnosis, assumption, patch, caveats }) => ({
      title,
      personas,
      diagnosis,
      assumption,
      patch: patch ?? "",
      caveats,
    })),
    discarded: [...turnedDown, ...unusable],
    findings: (round?.findings ?? []).map(({ persona, text, notable }) => ({ persona, text, notable })),
    attempts,
    usage: spent(ledger),
    model: setting.model,
    warnings: [...setting.warnings, ...outage],
    comment,
  };
}
