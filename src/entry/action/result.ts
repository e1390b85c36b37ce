import type { Failure } from "../../core/failure.ts";
import type { Sha } from "../../core/history.ts";
import type { Ledger } from "../../core/ledger.ts";
import type { Pattern } from "../../core/persona.ts";
import type { Directive } from "../../triage/plan.ts";
import type { Situation } from "../../triage/situation.ts";

/** What a mode came to. `publish` turns it into outputs, annotations, the job summary and the JSON report. */
export interface ActionResult {
  pullRequest: number | null;
  /** Only ideas that were verified on this commit count. */
  head: Sha;
  directive: Directive;
  reason: string;
  pattern: Pattern | null;
  ledger: Ledger;
  /** The comment's Markdown, posted or not. Empty when there is nothing to say. */
  report: string;
  commentUrl: string | null;
  /** What fails on the head, for annotations. */
  failures: Failure[];
}

export function patternOf(situation: Situation): Pattern | null {
  return situation.kind === "red" ? (situation.stagnation?.pattern ?? null) : null;
}
