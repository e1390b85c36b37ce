import { z } from "zod";
import { CONFIG_PATH, MAX_CONFIG_BYTES, parseConfig } from "../../core/config.ts";
import type { Subject } from "../../core/ports.ts";
import { type Api, attempt } from "./api.ts";
import { createCommit } from "./commits.ts";
import { readSettingsFile } from "./files.ts";
import { HistoryReader } from "./history.ts";
import type { Logs } from "./logs.ts";
import { once } from "./memo.ts";
import { isFork, type Pull, pinHead, pinMerge, toPullRequest } from "./pull.ts";
import { fetchWatchedRuns } from "./run-groups.ts";

export function gitHubSubject(api: Api, logs: Logs, pull: () => Promise<Pull>): Subject {
  let testsMerge = true;
  return {
    config: once(async () => {
      const file = await readSettingsFile(api, CONFIG_PATH, MAX_CONFIG_BYTES);
      if (file.kind === "unusable") return { ok: false, problems: [file.problem] };
      return parseConfig(file.kind === "text" ? file.text : null);
    }),

    pullRequest: async () => toPullRequest(await pull()),

    async history(config, everyCheck) {
      const { merged, groups } = await fetchWatchedRuns(api, await pull(), config);
      testsMerge = merged;
      return new HistoryReader(api, logs, await pull()).read(groups, everyCheck);
    },

    pinTree: async () => (testsMerge ? pinMerge : pinHead)(api, await pull()),

    retry: (runId) =>
      attempt(() => api.postOnce("/actions/runs/{run_id}/rerun-failed-jobs", { run_id: runId }, z.unknown())),

    async apply(head, changes, message) {
      const current = await pull();
      if (isFork(current)) return { ok: false, reason: "Lateral cannot push to a fork. Use `git apply`." };
      return attempt(async () => {
        const sha = await createCommit(api, head, changes, message);
        await api.write(
          "PATCH",
          "/git/refs/{ref}",
          { ref: `heads/${current.head.ref}`, sha, force: false },
          z.unknown(),
        );
      });
    },

    quota: () => api.quota,
  };
}
