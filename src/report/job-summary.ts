import type { Checkup } from "../platforms/github/setup/checkup.ts";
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

const SIGNS: Record<Checkup["status"], string> = { ok: "✅", note: "ℹ️", problem: "❌" };

export function renderCheckups(checks: Checkup[]): string {
  const lines = checks.map(({ name, status, summary, details }) =>
    [`${SIGNS[status]} **${name}**: ${text(summary)}`, ...details.map((detail) => text(detail))].join(
      "\n  - ",
    ),
  );
  return `### Lateral's self-test\n\n${bullets(lines)}`;
}

export function renderTrouble(cause: string): string {
  return `### Lateral could not finish\n\n${text(cause)}\n\nThis is Lateral's own trouble, and says nothing about your checks.`;
}
