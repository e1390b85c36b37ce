import { failedChecks, failuresIn } from "../core/history.ts";
import type { RunResult } from "../core/results.ts";
import { isSuggestion } from "../core/round.ts";
import { ranked } from "../gate/ranking.ts";
import { groundsOf } from "./grounds.ts";
import { countOfWays } from "./round.ts";
import type { RoundView } from "./round-view.ts";

/** What the latest round came to, for scripts. */
export function resultOf(
  { history, rounds, candidates, total, model }: RoundView,
  comment: string,
  warnings: string[],
): Omit<RunResult, "directive"> {
  const round = rounds.at(-1);
  const suggestions = ranked(candidates.filter(isSuggestion));
  const attempts = (round?.attempts ?? []).map(({ persona, outcome, detail, questions }) => ({
    persona,
    outcome,
    detail,
    questions,
  }));
  const turnedDown = candidates.flatMap(({ title, personas, verdict }) =>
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
  const ending = suggestions.length > 0 ? `${countOfWays(suggestions)}.` : round?.end?.reason;
  return {
    reason: ending ?? "The command passes already.",
    failures: failuresIn(failedChecks(history.head)),
    suggestions: suggestions.map((suggestion) => {
      const { title, personas, diagnosis, assumption, patch } = suggestion;
      return { title, personas, diagnosis, assumption, patch: patch ?? "", ...groundsOf(suggestion) };
    }),
    discarded: [...turnedDown, ...unusable],
    findings: (round?.findings ?? []).map(({ persona, text, notable }) => ({ persona, text, notable })),
    attempts,
    usage: total.usage,
    model,
    warnings: [...warnings, ...outage],
    comment,
  };
}
