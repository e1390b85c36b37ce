import { z } from "zod";
import type { Api } from "./api.ts";
import { pullsNamedBy, runOriginSchema } from "./pulls-of-run.ts";

const MOST_PULLS = 1_000;
/** GitHub's own limit for a filtered list of runs. */
const MOST_RUNS = 1_000;

const time = z.string().transform(Date.parse);
const pullsSchema = z.array(
  z.object({ number: z.number(), state: z.string(), updated_at: time, head: z.object({ sha: z.string() }) }),
);
const runsSchema = z
  .object({
    workflow_runs: z.array(
      runOriginSchema.extend({
        head_sha: z.string(),
        status: z.string().nullable(),
        created_at: time,
        updated_at: time,
      }),
    ),
  })
  .transform((page) => page.workflow_runs);

export interface Activity {
  /** When something last happened to each pull request that a webhook should have told of. */
  latest: Map<number, number>;
  /** When any pull request last changed; null when there has never been one. */
  lastChange: number | null;
}

/** What has happened since a time, from two lists. A repository whose pull requests are all long closed costs one request. */
export async function activitySince(api: Api, since: number): Promise<Activity> {
  const newestFirst = { state: "all", sort: "updated", direction: "desc" };
  const pulls = await api.list(
    "/pulls",
    newestFirst,
    pullsSchema,
    MOST_PULLS,
    (pull) => pull.updated_at < since,
  );
  const latest = new Map<number, number>();
  const note = (number: number, at: number): void => {
    if (at >= since) latest.set(number, Math.max(at, latest.get(number) ?? 0));
  };
  for (const pull of pulls) note(pull.number, pull.updated_at);

  const open = Map.groupBy(
    pulls.filter(({ state }) => state === "open"),
    ({ head }) => head.sha,
  );
  // The first page is read whatever its age, since a re-run keeps the date of the first attempt.
  const runs =
    open.size > 0
      ? await api.list("/actions/runs", {}, runsSchema, MOST_RUNS, (run) => run.created_at < since)
      : [];
  for (const run of runs.filter(({ status }) => status === "completed")) {
    // A fork's run names no pull request, but it has the head's commit.
    const numbers = pullsNamedBy(run) ?? (open.get(run.head_sha) ?? []).map(({ number }) => number);
    for (const number of numbers) note(number, run.updated_at);
  }
  return { latest, lastChange: pulls[0]?.updated_at ?? null };
}
