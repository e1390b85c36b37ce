import type { Config } from "../../core/config.ts";
import type { Sha } from "../../core/history.ts";
import type { Pattern } from "../../core/persona.ts";
import { renderComment } from "../../report/comment.ts";
import type { RoundView } from "../../report/round-view.ts";
import { viewOfLedger } from "../../report/round-view.ts";
import type { Decision, Directive, Facts } from "../../triage/plan.ts";
import { assess } from "../../triage/situation.ts";

/** What the Action came to. `publish` turns it into outputs, annotations, the job summary and the JSON report. */
export interface ActionResult {
  pullRequest: number | null;
  head: Sha;
  directive: Directive;
  reason: string;
  pattern: Pattern | null;
  /** What fails on the head, and the rounds there. */
  view: RoundView;
  /** The comment's Markdown, posted or not. Empty when there is nothing to say. */
  report: string;
  commentUrl: string | null;
}

export function resultOfFacts(
  facts: Facts,
  config: Config,
  { directive, reason }: Pick<Decision, "directive" | "reason">,
): ActionResult {
  const situation = assess(facts, config);
  return {
    pullRequest: facts.pullRequest.number,
    head: facts.pullRequest.head,
    directive,
    reason,
    pattern: situation.kind === "red" ? (situation.stagnation?.pattern ?? null) : null,
    view: viewOfLedger(facts),
    report: renderComment(facts, config),
    commentUrl: null,
  };
}
