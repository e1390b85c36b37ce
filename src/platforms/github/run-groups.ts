import { type Config, namesWorkflow } from "../../core/config.ts";
import type { Sha } from "../../core/history.ts";
import type { Api } from "./api.ts";
import { isFork, type Pull } from "./pull.ts";
import { listRuns, type Run, workflowFile } from "./runs.ts";

const MOST_RUNS = 300;
const OWN_WORKFLOW = /^lateral\.ya?ml$/;

/** The latest run of each workflow for one push. */
export interface RunGroup {
  sha: Sha;
  runs: Run[];
}

export interface WatchedRuns {
  /** Whether the runs tested the merge with the base, not the bare head. */
  merged: boolean;
  groups: RunGroup[];
}

export async function fetchWatchedRuns(api: Api, pull: Pull, config: Config): Promise<WatchedRuns> {
  // A branch filter matches the name alone, in any fork, and from before this pull request.
  const isWatched = (run: Run): boolean =>
    run.head_repository?.id === pull.head.repo?.id &&
    (run.created_at >= pull.created_at || run.head_sha === pull.head.sha) &&
    watchesWorkflow(config, run);
  const branch = pull.head.ref;
  const since = `>=${pull.created_at}`;
  const merges = (
    await listRuns(api, null, { branch, event: "pull_request", created: since }, MOST_RUNS)
  ).filter(isWatched);
  if (merges.length > 0 || isFork(pull)) return { merged: true, groups: groupByPush(merges) };
  const pushes = (await listRuns(api, null, { branch, event: "push" }, MOST_RUNS)).filter(isWatched);
  return { merged: false, groups: groupByPush(pushes) };
}

function watchesWorkflow({ workflows, gateWorkflow }: Config, run: Run): boolean {
  const file = workflowFile(run);
  if (file === gateWorkflow || OWN_WORKFLOW.test(file)) return false;
  const names = [file, run.path, run.name ?? file];
  return workflows.length === 0 || workflows.some((entry) => namesWorkflow(entry, names));
}

/** Goes by the order of runs, so that a force-push back to an old commit is a push of its own. */
function groupByPush(runs: Run[]): RunGroup[] {
  const groups: RunGroup[] = [];
  for (const run of runs) {
    const group = groups.findLast(({ sha }) => sha === run.head_sha);
    const twin = group?.runs.findIndex((other) => other.workflow_id === run.workflow_id) ?? -1;
    // The runs of two quick pushes can interleave, so a workflow's first run joins its commit wherever that is.
    if (group && twin === -1) group.runs.push(run);
    else if (!group || group !== groups.at(-1)) groups.push({ sha: run.head_sha, runs: [run] });
    // An event such as a new label can start a run that skips every job. It does not undo the result before it.
    else if (run.conclusion !== "skipped") group.runs[twin] = run;
  }
  return groups;
}
