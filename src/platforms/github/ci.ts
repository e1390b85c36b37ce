import { z } from "zod";
import { type Check, failedChecks } from "../../core/history.ts";
import type { CiProvider } from "../../triage/ports.ts";
import { type Api, attempt } from "./api.ts";
import { HistoryReader } from "./history.ts";
import { gitHubLogArchive } from "./log-archive.ts";
import type { Logs } from "./logs.ts";
import type { Pull } from "./pull.ts";
import { toPullRequest } from "./pull.ts";
import { fetchWatchedRuns, type RunGroup, testsMerge } from "./run-groups.ts";
import type { Run } from "./runs.ts";
import type { FlakeMemory } from "./shared-flakes.ts";
import { withSharedFlakes } from "./shared-flakes.ts";

/** What the latest `history` has shown of the head's runs. */
export interface HeadRuns {
  /** A run that someone has started again may be hiding a failure, so it stays in. */
  failing(): Run[];
  /** Whether what failed was the merge with the base, not the bare head. */
  ranMerged(): boolean;
}

/** GitHub Actions, and what other CI systems report to GitHub. */
export function gitHubCi(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
  flakes: FlakeMemory | undefined,
): CiProvider & HeadRuns {
  let groups: RunGroup[] = [];
  let head = { runs: [] as Run[], failed: [] as Check[] };
  const isRed = ({ id }: Run): boolean => head.failed.some(({ runId }) => runId === id);
  return {
    ...gitHubLogArchive(api, pull, () => groups),

    failing: () => head.runs.filter((run) => isRed(run) || (run.conclusion === null && run.run_attempt > 1)),

    ranMerged: () => head.runs.some((run) => testsMerge(run) && (isRed(run) || head.failed.length === 0)),

    async history(config, everyCheck) {
      const watched = await fetchWatchedRuns(api, await pull(), config);
      const reader = new HistoryReader(api, logs, await pull());
      const own = await reader.read(watched, config, everyCheck);
      groups = watched.groups;
      head = {
        runs: groups.findLast(({ sha }) => sha === own.head.sha)?.runs ?? [],
        failed: failedChecks(own.head),
      };
      if (!flakes) return own;
      // A stranger's code can fail and pass at will, and must not teach the repository to excuse a test.
      if (!toPullRequest(await pull()).fromStranger)
        await flakes.learn(own.head.state === "red" ? own.flakes : await reader.flakesIn(groups.slice(-1)));
      return withSharedFlakes(own, flakes);
    },

    retry: (runId) =>
      attempt(() => api.postOnce("/actions/runs/{run_id}/rerun-failed-jobs", { run_id: runId }, z.unknown())),
  };
}
