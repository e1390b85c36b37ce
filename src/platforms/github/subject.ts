import { z } from "zod";
import { CONFIG_PATH, MAX_CONFIG_BYTES } from "../../core/config.ts";
import { once } from "../../core/memo.ts";
import type { Subject } from "../../core/ports.ts";
import { configIn } from "../../core/settings-files.ts";
import { type Api, attempt, orNullOn } from "./api.ts";
import { createCommit, fetchCommit, fetchRef } from "./commits.ts";
import { readPersonaFiles, readSettingsFile } from "./files.ts";
import { HistoryReader } from "./history.ts";
import type { Logs } from "./logs.ts";
import { isFork, type Pull, pinHead, pinMerge, toPullRequest } from "./pull.ts";
import { fetchWatchedRuns, type WatchedRuns } from "./run-groups.ts";

export function gitHubSubject(
  api: Api,
  logs: Logs,
  pull: () => Promise<Pull>,
): Subject & { watched(): WatchedRuns } {
  let watched: WatchedRuns = { merged: true, groups: [] };
  return {
    config: once(async () => configIn(await readSettingsFile(api, CONFIG_PATH, MAX_CONFIG_BYTES))),

    personaFiles: once(() => readPersonaFiles(api)),

    pullRequest: async () => toPullRequest(await pull()),

    async history(config, everyCheck) {
      watched = await fetchWatchedRuns(api, await pull(), config);
      return new HistoryReader(api, logs, await pull()).read(watched.groups, everyCheck);
    },

    pinTree: async () => (watched.merged ? pinMerge : pinHead)(api, await pull()),

    async mergeBase(tree) {
      const merge = await pinMerge(api, await pull());
      if (merge.state !== "pinned") return { state: merge.state === "pending" ? "unknown" : "conflict" };
      return merge.tree.base === tree.base
        ? { state: "up-to-date" }
        : { state: "merged", commit: merge.tree.commit };
    },

    watched: () => watched,

    retry: (runId) =>
      attempt(() => api.postOnce("/actions/runs/{run_id}/rerun-failed-jobs", { run_id: runId }, z.unknown())),

    async apply(head, changes, message) {
      const current = await pull();
      if (isFork(current)) return { ok: false, reason: "Lateral cannot push to a fork. Use `git apply`." };
      const ref = `heads/${current.head.ref}`;
      // The pull request shows a push later than its branch does.
      const tip = await orNullOn([404], fetchRef(api, ref));
      if (!tip) return { ok: false, reason: "The branch is gone." };
      if (tip !== head || current.head.sha !== head) {
        const commit = await fetchCommit(api, tip);
        const wasApplied = commit.parents[0]?.sha === head && commit.message.trim() === message;
        return wasApplied
          ? { ok: true }
          : { ok: false, reason: "The branch has moved since it was verified." };
      }
      return attempt(async () => {
        const sha = await createCommit(api, head, changes, message);
        await api.write("PATCH", "/git/refs/{ref}", { ref, sha, force: false }, z.unknown());
      });
    },

    quota: () => api.quota,
  };
}
