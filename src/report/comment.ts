import type { Config } from "../core/config.ts";
import type { Sha } from "../core/history.ts";
import { failedChecks } from "../core/history.ts";
import { isSuggestion } from "../core/round.ts";
import { plural, shortSha } from "../core/text.ts";
import { baseFinding } from "../experiments/base-result.ts";
import { creditFor } from "../experiments/index.ts";
import { encodeLedger } from "../triage/ledger-block.ts";
import type { Facts } from "../triage/plan.ts";
import { isCurrent } from "../triage/rounds.ts";
import { assess, assessFailures, type Situation } from "../triage/situation.ts";
import { describeHandoff } from "./handoff.ts";
import { code, folded } from "./markdown.ts";
import { describeNotice } from "./notice.ts";
import {
  describeCost,
  describeDiscarded,
  describeFindings,
  describeQuestions,
  describeRound,
  roundHeadline,
} from "./round.ts";
import type { RoundView } from "./round-view.ts";
import { viewOfLedger } from "./round-view.ts";
import { describeBest, describeSuggestions } from "./suggestions.ts";
import { describeHold, describeSituation, describeUnread, situationHeadline } from "./wall.ts";

/** How much is shown. When room is short, everything else goes before a verified diff does. */
interface Detail {
  extras: boolean;
  diffs: number;
}

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_COMMENT_CHARS = 65_000;

/** The visible part of the comment. The same facts give the same text, so a repeated event edits nothing. */
export function renderComment(
  facts: Facts,
  config: Config,
  maxChars: number = MAX_COMMENT_CHARS - encodeLedger(facts.ledger).length,
): string {
  const situation = assess(facts, config);
  const notice = describeNotice(facts, config);
  if (situation.kind === "green") return renderGreen(facts.pullRequest.head, notice);
  const render = (detail: Detail): string => layOut(blocks(situation, facts, config, detail), notice);
  const suggestions = facts.ledger.candidates.filter(isSuggestion).length;
  let comment = render({ extras: true, diffs: suggestions });
  for (let diffs = suggestions; diffs >= 0 && comment.length > maxChars; diffs--)
    comment = render({ extras: false, diffs });
  return comment.length <= maxChars ? comment : "### Lateral: the report does not fit in a comment";
}

export function renderGreen(head: Sha, notice: string[]): string {
  return [`✅ **Lateral:** the checks pass on ${code(shortSha(head))}.`, ...notice].join("\n\n");
}

/** The same report for a round outside any pull request. */
export function renderRound(view: RoundView, baseName: string, config: Config): string {
  const why = describeSituation(assessFailures(view.history, config), baseName, config);
  return layOut(roundBlocks(view, why, { extras: true, diffs: Infinity }), []);
}

function layOut([headline, ...body]: string[], notice: string[]): string {
  return [`### Lateral: ${headline}`, ...notice, ...body].filter((block) => block.trim() !== "").join("\n\n");
}

/** The headline, then the body. */
function blocks(situation: Situation, facts: Facts, config: Config, detail: Detail): string[] {
  const { ledger, pullRequest, history } = facts;
  const round = ledger.rounds.findLast((entry) => isCurrent(entry, pullRequest));
  const why = [
    ...describeSituation(situation, pullRequest.baseBranch, config),
    ...(situation.kind === "red" ? describeUnread(history.head) : []),
  ];
  if (round && (round.gated || !round.automatic)) {
    const isStopped = ["closed", "off", "bad-config"].includes(situation.kind);
    return roundBlocks(
      viewOfLedger(facts),
      why,
      detail,
      isStopped ? situationHeadline(situation) : undefined,
    );
  }
  const red = situation.kind === "red" ? situation : null;
  const hold = round ? "no-gate" : red?.hold;
  const base = {
    ...baseFinding(history.base, failedChecks(history.head)),
    persona: creditFor("base-result"),
  };
  return [
    situationHeadline(situation),
    ...why,
    ...(hold ? [describeHold(hold)] : []),
    ...(detail.extras ? describeFindings(round?.findings ?? (red?.stagnation ? [base] : [])) : []),
    ...staleSuggestions(facts, detail),
  ];
}

/** `stopped` is the headline where Lateral has stopped working on the change. */
function roundBlocks(view: RoundView, why: string[], detail: Detail, stopped?: string): string[] {
  const { rounds, candidates, canApply } = view;
  const round = rounds.at(-1);
  if (!round) return [];
  const suggestions = candidates.filter(isSuggestion);
  const extras = [
    ...describeFindings(round.findings),
    ...describeQuestions(view),
    ...describeDiscarded(view),
    ...(round.end ? describeHandoff(view) : []),
    ...describeCost(view, round.usage),
  ];
  return [
    stopped ?? roundHeadline(round.end, suggestions),
    ...(stopped ? [] : describeBest(suggestions, canApply)),
    ...why,
    ...(stopped ? [] : describeRound({ ...round, candidates })),
    ...describeSuggestions(suggestions, detail.diffs, { stale: false, canApply }),
    ...(detail.extras ? extras : []),
  ];
}

/** The latest suggestions, once the pull request has moved past the commit that they were verified on. */
function staleSuggestions({ ledger, pullRequest }: Facts, detail: Detail): string[] {
  const verified = ledger.candidates.filter(isSuggestion);
  const latest = verified.at(-1);
  if (!latest) return [];
  const suggestions = verified.filter(({ head }) => head === latest.head);
  const moved =
    latest.head === pullRequest.head
      ? `the base branch is now ${code(pullRequest.baseBranch, 60)}`
      : `the head is now ${code(shortSha(pullRequest.head))}`;
  return [
    `⚠️ **Stale:** the ideas below were verified on ${code(shortSha(latest.head))}, and ${moved}. They may no longer work.`,
    folded(
      plural(suggestions.length, "stale idea"),
      describeSuggestions(suggestions, detail.diffs, { stale: true, canApply: false }),
    ),
  ];
}
