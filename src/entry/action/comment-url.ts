import { z } from "zod";
import { hasLedger } from "../../triage/ledger-block.ts";
import type { ActionEnvironment } from "./environment.ts";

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
