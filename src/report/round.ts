import type { Attempt, Candidate, Finding, Round, RoundEnd, Usage } from "../core/round.ts";
import { isPlainFix, isSuggestion } from "../core/round.ts";
import { plural, unique } from "../core/text.ts";
import { bullets, folded, link, personaNames, text } from "./markdown.ts";
import type { RoundView } from "./round-view.ts";

const MOST_LISTED = 20;
const MOST_QUESTIONS = 4;

export const VERDICT_WORDS = {
  verified: "passed",
  failed: "stayed red",
  rejected: "rejected",
  inconclusive: "not verified",
};
export const OUTCOME_WORDS: Record<Attempt["outcome"], string> = {
  proposed: "proposed a patch",
  "no-fix": "found no honest fix",
  unusable: "gave no usable patch",
  refused: "declined",
  unanswered: "did not answer",
  "over-budget": "was not heard out",
};

/** A changed expectation is never counted as a verified way forward. */
export function countOfWays(suggestions: Candidate[]): string {
  const fixes = suggestions.filter(isPlainFix).length;
  const decisions = plural(suggestions.length - fixes, "change to the tests", "changes to the tests");
  return [
    ...(fixes > 0 ? [plural(fixes, "verified way forward", "verified ways forward")] : []),
    ...(fixes < suggestions.length ? [`${decisions} for you to decide on`] : []),
  ].join(", and ");
}

export function roundHeadline(end: RoundEnd | null, suggestions: Candidate[]): string {
  if (suggestions.length > 0) return countOfWays(suggestions);
  if (end === null) return "looking for another way";
  return end.kind === "inconclusive" ? "nothing could be verified" : "no idea passed CI";
}

/** What the round is doing, or why it ended as it did. */
export function describeRound(round: Round): string[] {
  const lines: string[] = [];
  if (round.end === null) lines.push(`⏳ ${progress(round)} This comment will update.`);
  else if (round.end.kind !== "finished") {
    lines.push(`${text(round.end.reason)}${round.end.url ? ` ${link("See the run.", round.end.url)}` : ""}`);
  }
  if (round.outage) {
    const next =
      round.outage.retryAt !== null && round.end === null
        ? "Lateral will ask again."
        : "Comment `/lateral all` to ask again.";
    lines.push(`The model did not answer: ${text(round.outage.detail)} ${next}`);
  }
  if (!round.gated) {
    lines.push(
      "No gate may run this code, so no patch is suggested. `/lateral status` says how to set one up.",
    );
  }
  if (
    round.end?.kind === "finished" &&
    !round.candidates.some(isSuggestion) &&
    round.gated &&
    !round.outage
  ) {
    lines.push(
      round.personas.length > 0
        ? "Lateral suggests only what it has seen pass. Comment `/lateral all` with a hint to try again."
        : "No model is set, so only the experiments ran. `/lateral status` says how to set one.",
    );
  }
  return lines;
}

function progress(round: Round): string {
  if (round.gated && round.baseline === null) return "Checking that the failure shows in the gate too.";
  const pending = round.candidates.filter(({ verdict }) => verdict === null).length;
  if (round.unrecordedFanOuts > 0 || pending === 0) return "Looking for ideas.";
  return `Running CI on ${plural(pending, "idea")}.`;
}

export function describeFindings(findings: Finding[]): string[] {
  const list = (notable: boolean): string =>
    bullets(
      findings
        .filter((finding) => finding.notable === notable)
        .map(
          ({ persona, text: words, url }) =>
            `${personaNames([persona])}: ${text(words)}${url ? ` ${link("See the run.", url)}` : ""}`,
        ),
    );
  return [
    ...(list(true) ? ["**Findings**", list(true)] : []),
    ...(list(false) ? [folded("Ruled out, or unknown", [list(false)])] : []),
  ];
}

export function describeQuestions({ rounds }: RoundView): string[] {
  const asked = rounds
    .toReversed()
    .flatMap(({ attempts }) =>
      attempts.flatMap(({ persona, questions }) => questions.map((question) => ({ persona, question }))),
    );
  const items = [...Map.groupBy(asked, ({ question }) => question)]
    .slice(0, MOST_QUESTIONS)
    .map(
      ([question, askers]) =>
        `${personaNames(unique(askers.map(({ persona }) => persona)))}: ${text(question)}`,
    );
  return items.length > 0 ? ["**Open questions** (from the model, not verified)", bullets(items)] : [];
}

/** Names and reasons only. A patch that did not pass is never shown, since someone would try it. */
export function describeDiscarded({ rounds, candidates }: RoundView): string[] {
  const patches = candidates.flatMap((candidate) => {
    const { verdict, title, personas } = candidate;
    if (!verdict || isSuggestion(candidate)) return [];
    return [
      `**${text(title)}** · ${personaNames(personas)} · ${link(VERDICT_WORDS[verdict.kind], verdict.url)}: ${text(verdict.reason)}`,
    ];
  });
  const others = rounds
    .flatMap(({ attempts }) => attempts)
    .filter(({ outcome }) => outcome !== "proposed")
    .map(
      ({ persona, outcome, detail }) =>
        `${personaNames([persona])} ${OUTCOME_WORDS[outcome]}${detail ? `: ${text(detail)}` : "."}`,
    );
  const items = unique([...patches, ...others]);
  return items.length > 0
    ? [folded(`Tried and turned down (${items.length})`, [bullets(items.slice(-MOST_LISTED))])]
    : [];
}

export function describeCost({ total, model }: RoundView, usage: Usage): string[] {
  const items = [
    `This round: ${costOf(usage)}.`,
    ...(total.rounds > 1 ? [`All ${total.rounds} rounds: ${costOf(total.usage)}.`] : []),
    model === null ? "No model is set, so only the experiments ran." : `Model: ${text(model, 100)}.`,
  ];
  return [folded("What it cost", [bullets(items)])];
}

export function costOf({ requests, inputTokens, outputTokens, runs, runnerSeconds }: Usage): string {
  const minutes =
    runnerSeconds < 60 && runs > 0
      ? "under 1 runner minute"
      : plural(Math.ceil(runnerSeconds / 60), "runner minute");
  return `${plural(requests, "model request")}, ${plural(inputTokens + outputTokens, "token")}, ${plural(runs, "run")}, ${minutes}`;
}
