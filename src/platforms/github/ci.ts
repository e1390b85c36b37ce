import { z } from "zod";
import type { CiProvider } from "../../triage/ports.ts";
import { type Api, attempt } from "./api.ts";
import { HistoryReader } from "./history.ts";
import { gitHubLogArchive } from "./log-archive.ts";
import type { Logs } from "./logs.ts";
import type { Pull } from "./pull.ts";
import { toPullRequest } from "./pull.ts";
import type { WatchedRuns } from "./run-groups.ts";
import { fetchWatchedRuns } from "./run-groups.ts";
import type { FlakeMemory } from "./shared-flakes.ts";
import { withSharedFlakes } from "./shared-flakes.ts";

/** GitHub Actions. `watched` gives the runs that the latest `history` was read from. */
export function gitHubCi(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
  flakes: FlakeMemory | undefined,
): CiProvider & { watched(): WatchedRuns } {
  let watched: WatchedRuns = { merged: true, groups: [] };
  return {
    ...gitHubLogArchive(api, pull, () => watched.groups),

    watched: () => watched,

    async history(config, everyCheck) {
      watched = await fetchWatchedRuns(api, await pull(), config);
      const reader = new HistoryReader(api, logs, await pull());
      const own = await reader.read(watched.groups, everyCheck);
      if (!flakes) return own;
      // A stranger's code can fail and pass at will, and must not teach the repository to excuse a test.
      if (!toPullRequest(await pull()).fromStranger)
        await flakes.learn(
          own.head.state === "red" ? own.flakes : await reader.flakesIn(watched.groups.slice(-1)),
        );
      return withSharedFlakes(own, flakes);
    },

    retry: (runId) =>
      attempt(() => api.postOnce("/actions/runs/{run_id}/rerun-failed-jobs", { run_id: runId }, z.unknown())),
  };
}
