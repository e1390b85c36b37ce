import { DEFAULT_CONFIG } from "../../../core/config.ts";
import type { Check, History } from "../../../core/history.ts";
import { historyOf } from "../../../core/history.ts";
import type { LogArchive } from "../../../core/ports.ts";
import { HistoryReader } from "../../../platforms/github/history.ts";
import { counterparts } from "../../../platforms/github/legs.ts";
import { gitHubLogArchive } from "../../../platforms/github/log-archive.ts";
import { Logs, readingsInMemory } from "../../../platforms/github/logs.ts";
import type { Pull } from "../../../platforms/github/pull.ts";
import { fetchWatchedRuns } from "../../../platforms/github/run-groups.ts";
import { checkId, type Job } from "../../../platforms/github/runs.ts";
import { redactedLine } from "../../../redact/redact.ts";
import { withHeadComparable } from "../../../triage/comparable.ts";
import type { ActionEnvironment } from "../environment.ts";

export interface Past {
  history: History;
  logs: LogArchive;
}

/** What this job showed on earlier pushes and on the base branch. The command's result stands for the run in progress. */
export async function readPast(
  { api, run: { id, attempt, job: key } }: ActionEnvironment,
  pull: Pull,
  own: Job | null,
  result: Check,
): Promise<Past> {
  const { groups: all } = await fetchWatchedRuns(api, pull, DEFAULT_CONFIG);
  const runs = all.flatMap((group) => group.runs);
  const run = runs.find((other) => other.id === id);
  const workflow = (run ?? runs.find(({ name }) => name === process.env.GITHUB_WORKFLOW))?.workflow_id;
  const groups = all
    .map((group) => ({ ...group, runs: group.runs.filter(({ workflow_id }) => workflow_id === workflow) }))
    .filter((group) => group.runs.length > 0);
  const { sha } = pull.head;
  if (groups.at(-1)?.sha !== sha) groups.push({ sha, runs: [] });

  const check = {
    ...result,
    id: run && own ? checkId(run, own) : result.id,
    url: own?.html_url ?? run?.html_url ?? null,
    runId: id,
    retries: attempt - 1,
  };
  const title = redactedLine(run?.head_commit?.message.split("\n")[0] ?? pull.title, 200);
  const { head } = historyOf({ sha, title }, check);
  const reader = new HistoryReader(api, new Logs(api, readingsInMemory()), pull, (jobs) =>
    counterparts(jobs, own?.name ?? key),
  );
  const history = await reader.leadingTo(head, groups, groups.flatMap((group) => group.runs).slice(-1));
  return {
    history: withHeadComparable(history),
    logs: gitHubLogArchive(
      api,
      async () => pull,
      () => groups,
    ),
  };
}
