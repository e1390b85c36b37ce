import type { Config } from "../core/config.ts";
import { plural, shortSha } from "../core/text.ts";
import { baseFinding } from "../experiments/base-result.ts";
import type { Facts } from "../triage/plan.ts";
import { failedChecks } from "../triage/pushes.ts";
import { isCurrent, isVerified } from "../triage/rounds.ts";
import { assess, type Situation } from "../triage/situation.ts";
import { describeHandoff } from "./handoff.ts";
import { describeBest, describeIdeas } from "./ideas.ts";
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
import { describeHold, describeSituation, situationHeadline } from "./wall.ts";

/** How much is shown. When room is short, everything else goes before a verified diff does. */
interface Detail {
  extras: boolean;
  diffs: number;
}

/** The visible part of the comment. The same facts give the same text, so a repeated event edits nothing. */
export function renderComment(facts: Facts, config: Config, maxChars: number): string {
  const situation = assess(facts, config);
  const notice = describeNotice(facts, config);
  if (situation.kind === "green") {
    return [`✅ **Lateral:** the checks pass on ${code(shortSha(facts.pullRequest.head))}.`, ...notice].join(
      "\n\n",
    );
  }
  const render = (detail: Detail): string => {
    const [headline, ...rest] = blocks(situation, facts, config, detail);
    return [`### Lateral: ${headline}`, ...notice, ...rest]
      .filter((block) => block.trim() !== "")
      .join("\n\n");
  };
  const ideas = facts.ledger.candidates.filter(isVerified).length;
  let comment = render({ extras: true, diffs: ideas });
  for (let diffs = ideas; diffs >= 0 && comment.length > maxChars; diffs--)
    comment = render({ extras: false, diffs });
  return comment.length <= maxChars ? comment : "### Lateral: the report does not fit in a comment";
}

/** The headline, then the body. */
function blocks(situation: Situation, facts: Facts, config: Config, detail: Detail): string[] {
  const { ledger, pullRequest, history } = facts;
  const rounds = ledger.rounds.filter((round) => isCurrent(round, pullRequest));
  const round = rounds.at(-1);
  const why = describeSituation(situation, facts, config);
  const found =
    round?.findings ??
    (situation.kind === "red" && situation.stagnation
      ? [baseFinding(history.base, failedChecks(history.head))]
      : []);
  const findings = detail.extras ? describeFindings(found) : [];

  if (!round) {
    const hold = situation.kind === "red" && situation.hold ? [describeHold(situation.hold)] : [];
    return [situationHeadline(situation), ...why, ...hold, ...findings, ...staleIdeas(facts, detail)];
  }
  const candidates = ledger.candidates.filter((candidate) => isCurrent(candidate, pullRequest));
  const ideas = candidates.filter(isVerified);
  if (round.automatic && !round.gated) {
    return [
      situationHeadline(situation),
      ...why,
      describeHold("no-gate"),
      ...findings,
      ...staleIdeas(facts, detail),
    ];
  }
  const stopped = ["closed", "off", "bad-config"].includes(situation.kind);
  const extras = [
    ...describeQuestions(rounds),
    ...describeDiscarded(rounds, candidates),
    ...(round.end ? describeHandoff(facts, candidates) : []),
    ...describeCost(facts, round),
  ];
  return [
    stopped ? situationHeadline(situation) : roundHeadline(round, ideas.length),
    ...(stopped ? [] : describeBest(ideas, facts.canApply)),
    ...why,
    ...(stopped ? [] : describeRound(round, facts, ideas.length)),
    ...describeIdeas(ideas, detail.diffs, { stale: false, canApply: facts.canApply }),
    ...findings,
    ...(detail.extras ? extras : []),
  ];
}

/** The latest verified ideas, once the pull request has moved past the commit that they were verified on. */
function staleIdeas({ ledger, pullRequest }: Facts, detail: Detail): string[] {
  const verified = ledger.candidates.filter(isVerified);
  const latest = verified.at(-1);
  if (!latest) return [];
  const ideas = verified.filter(({ head }) => head === latest.head);
  const moved =
    latest.head === pullRequest.head
      ? `the base branch is now ${code(pullRequest.baseBranch, 60)}`
      : `the head is now ${code(shortSha(pullRequest.head))}`;
  return [
    `⚠️ **Stale:** the ideas below were verified on ${code(shortSha(latest.head))}, and ${moved}. They may no longer work.`,
    folded(
      plural(ideas.length, "stale idea"),
      describeIdeas(ideas, detail.diffs, { stale: true, canApply: false }),
    ),
  ];
}
