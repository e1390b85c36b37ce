import { z } from "zod";
import { parseCommand } from "../../core/command.ts";
import { unique } from "../../core/text.ts";
import { decodeLedger, hasLedger } from "../../triage/ledger-block.ts";
import { openRound } from "../../triage/rounds.ts";
import type { Api } from "./api.ts";
import { pullsOfRun, runOriginSchema } from "./pulls-of-run.ts";
import { pullNumberOfScratchRef, scratchFolder } from "./trial-names.ts";
import { clearAway, createdSince, refsUnder } from "./trial-runs.ts";

const HOUR_MS = 3_600_000;
/** Long enough that a sweep which GitHub drops or delays loses nothing. */
const RECENT_MS = 5 * HOUR_MS;
const RUNS_MS = 24 * HOUR_MS;
/** An open round older than this is not looked for. */
export const ROUNDS_MS: number = 7 * 24 * HOUR_MS;
const MOST_COMMENTS = 1_000;
const MOST_RUNS = 300;

const commentSchema = z.object({
  body: z.string().default(""),
  html_url: z.string(),
  updated_at: z.string(),
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  reactions: z.object({ eyes: z.number(), confused: z.number() }).optional(),
});
const rerunSchema = runOriginSchema.extend({
  run_attempt: z.number().default(1),
  updated_at: z.string(),
  triggering_actor: z.object({ login: z.string() }).nullish(),
});
const rerunsSchema = z
  .object({ workflow_runs: z.array(rerunSchema) })
  .transform((page) => page.workflow_runs);

/** The pull requests with work that no event will announce. Its cost does not grow with their number. */
export async function pullsWithWorkLeft(api: Api, login: string, now: number): Promise<number[]> {
  return unique([
    ...(await withUnfinishedComments(api, login, now)),
    ...(await withFinishedReruns(api, login, now)),
    ...(await withScratchRefs(api)),
  ]);
}

export async function withUnfinishedComments(api: Api, login: string, now: number): Promise<number[]> {
  // A whole hour keeps the address the same from sweep to sweep, so that an unchanged list is free while its token lasts.
  const since = new Date(Math.floor((now - ROUNDS_MS) / HOUR_MS) * HOUR_MS).toISOString();
  const params = { sort: "updated", direction: "desc", since };
  const comments = await api.list("/issues/comments", params, z.array(commentSchema), MOST_COMMENTS);
  return comments
    .filter(({ body, user, reactions, updated_at }) => {
      if (user?.login === login && hasLedger(body)) {
        const block = decodeLedger(body);
        return block.kind === "ledger" && (openRound(block.ledger) !== null || block.ledger.scratch);
      }
      const unanswered = !reactions?.eyes && !reactions?.confused && now - Date.parse(updated_at) < RECENT_MS;
      return unanswered && user?.type === "User" && parseCommand(body, []) !== null;
    })
    .flatMap(({ html_url }) => numberIn(html_url, /\/pull\/(\d+)#/));
}

/** A re-run that GITHUB_TOKEN asked for ends without an event. */
async function withFinishedReruns(api: Api, login: string, now: number): Promise<number[]> {
  const numbers: number[] = [];
  for (const event of ["pull_request", "push"]) {
    const params = { event, status: "completed", created: createdSince(now - RUNS_MS) };
    for (const run of await api.list("/actions/runs", params, rerunsSchema, MOST_RUNS)) {
      const isOwn = run.run_attempt > 1 && run.triggering_actor?.login === login;
      if (isOwn && now - Date.parse(run.updated_at) < RECENT_MS)
        numbers.push(...(await pullsOfRun(api, run)));
    }
  }
  return numbers;
}

/** These outlast a deleted comment and a closed pull request. */
export async function withScratchRefs(api: Api): Promise<number[]> {
  const refs = [...(await refsUnder(api, "lateral/")), ...(await refsUnder(api, "heads/lateral/"))];
  return refs.flatMap(([ref]) => pullNumberOfScratchRef(ref.replace(/^heads\//, "")) ?? []);
}

/** For refs that no ledger accounts for. Only the pull request's one writer may call it, with no round open. */
export async function removeScratchRefs(api: Api, number: number): Promise<void> {
  for (const root of ["", "heads/"]) await clearAway(api, [], root + scratchFolder(number));
}

function numberIn(text: string, pattern: RegExp): number[] {
  const [, digits] = pattern.exec(text) ?? [];
  return digits ? [Number(digits)] : [];
}
