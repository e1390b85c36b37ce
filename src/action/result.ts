import { z } from "zod";
import type { Failure } from "../core/failure.ts";
import type { Sha } from "../core/history.ts";
import type { Ledger } from "../core/ledger.ts";
import { hasLedger } from "../loop/ledger-block.ts";
import type { Directive } from "../loop/plan.ts";
import type { Stagnation } from "../loop/stagnation.ts";
import type { ActionEnvironment } from "./environment.ts";

/** What a mode came to. `publish` turns it into outputs, annotations, the job summary and the JSON report. */
export interface ActionResult {
  pullRequest: number | null;
  /** Only ideas that were verified on this commit count. */
  head: Sha;
  directive: Directive;
  reason: string;
  pattern: Stagnation["pattern"] | null;
  ledger: Ledger;
  /** The comment's Markdown, posted or not. Empty when there is nothing to say. */
  report: string;
  commentUrl: string | null;
  /** What fails on the head, for annotations. */
  failures: Failure[];
}

const commentsSchema = z.array(
  z.object({
    body: z.string().default(""),
    html_url: z.string(),
    user: z.object({ login: z.string() }).nullable(),
  }),
);

/** Costs a request, so ask only when there is a comment. */
export async function findCommentUrl(
  { api, self }: ActionEnvironment,
  number: number,
): Promise<string | null> {
  // `since` keeps this apart from the board's copy of the list, which is cached without addresses.
  const params = { issue_number: number, since: "2000-01-01T00:00:00Z" };
  const comments = await api.list("/issues/{issue_number}/comments", params, commentsSchema);
  return comments.find(({ user, body }) => user?.login === self.login && hasLedger(body))?.html_url ?? null;
}
