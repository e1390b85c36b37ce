import type { Directive } from "../triage/plan.ts";
import { bullets, link, text } from "./markdown.ts";

export interface JobOutcome {
  pullRequest: number | null;
  directive: Directive;
  reason: string;
  /** The comment's Markdown, which is already safe. */
  report: string;
  commentUrl: string | null;
  warnings: string[];
}

/** The comment where there is one, and otherwise why Lateral kept quiet. */
export function renderJobSummary(outcome: JobOutcome): string {
  const { pullRequest, directive, reason, report, commentUrl, warnings } = outcome;
  const subject = pullRequest === null ? "" : ` for pull request ${pullRequest}`;
  const decided = `**${directive}**${subject}: ${text(reason)}`;
  return [
    report || "### Lateral",
    commentUrl === null ? decided : `${decided} ${link("See the comment", commentUrl)}.`,
    ...(warnings.length > 0 ? [bullets(warnings.map((warning) => `⚠️ ${text(warning)}`))] : []),
  ].join("\n\n");
}

export function renderTrouble(cause: string): string {
  return `### Lateral could not finish\n\n${text(cause)}\n\nThis is Lateral's own trouble, and says nothing about your checks.`;
}
