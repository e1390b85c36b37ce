import { type Config, namesWorkflow } from "../../core/config.ts";
import type { Sha } from "../../core/history.ts";
import type { Api } from "./api.ts";
import { isFork, type Pull } from "./pull.ts";
import { distinctRuns, listRuns, newestRuns, type Run, workflowFile } from "./runs.ts";

const MOST_RUNS = 300;
const OWN_WORKFLOW = /^lateral\.ya?ml$/;

/** The latest run of each workflow for one push. */
export interface RunGroup {
  sha: Sha;
  runs: Run[];
  /** The commit's message, where no run has it. */
  message?: string;
}

export interface WatchedRuns {
  groups: RunGroup[];
  /** The repository's newest runs. They are not asked for when the head's have all passed. */
  newest: Run[];
}

/** Each workflow's runs on `pull_request`, or else, if it has none, its runs on `push`. */
export async function fetchWatchedRuns(api: Api, pull: Pull, config: Config): Promise<WatchedRuns> {
  const { head, created_at: opened } = pull;
  // A branch filter matches the name alone, in any fork, and from before this pull request.
  const isWatched = (run: Run): boolean =>
    run.head_branch === head.ref &&
    run.head_repository?.id === head.repo?.id &&
    (run.event === "push"
      ? !isFork(pull) && (run.created_at >= opened || run.head_sha === head.sha)
      : testsMerge(run) && run.created_at >= opened) &&
    watchesWorkflow(config, run);
  const filter = { branch: head.ref, ...(isFork(pull) && { event: "pull_request" }) };
  const listed = (await listRuns(api, null, filter, MOST_RUNS, opened)).filter(isWatched);
  const onHead = listed.filter(({ head_sha }) => head_sha === head.sha).map(({ conclusion }) => conclusion);
  const hasPassed =
    onHead.includes("success") && onHead.every((one) => one === "success" || one === "skipped");
  const newest = hasPassed ? [] : await newestRuns(api);
  const runs = distinctRuns([...listed, ...newest.filter(isWatched)]);
  const merging = new Set(runs.filter(testsMerge).map(({ workflow_id }) => workflow_id));
  return {
    groups: groupByPush(runs.filter((run) => testsMerge(run) || !merging.has(run.workflow_id))),
    newest,
  };
}

/** Whether a run tested the merge with the base, not the bare head. */
export function testsMerge({ event }: Run): boolean {
  return event === "pull_request";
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
