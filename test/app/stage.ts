import { onTestFinished } from "vitest";
import { deliver } from "../../bench/app/deliver.ts";
import { startFleet } from "../fleet/fleet.ts";
import { type AppProcess, spawnApp } from "../support/app-process.ts";

export const PATIENCE = { timeout: 150_000, interval: 200 };

/** One stuck pull request, and the built App as a process of its own. */
export async function stage(shared = {}) {
  const fleet = await startFleet({
    repositories: 1,
    pullRequests: 1,
    installations: 1,
    seed: 1,
    faultRate: 0,
    kinds: ["stuck"],
  });
  onTestFinished(fleet.close);
  const log = [];
  const webhooks = [];
  const answers = [];
  let app: AppProcess | undefined;
  fleet.onWebhook((webhook) => {
    webhooks.push(webhook);
    if (app) answers.push(deliver(app.webhookUrl, webhook));
  });
  const quiet = { HOST: "127.0.0.1", PORT: "0", LATERAL_WRITE_GAP_MS: "0", LATERAL_SWEEP_SECONDS: "0" };
  async function start(env = {}) {
    const started = await spawnApp({ ...fleet.env, ...quiet, ...shared, ...env }, (entry) => log.push(entry));
    onTestFinished(() => started.stop("SIGKILL"));
    app = started;
    return started;
  }
  return { fleet, log, webhooks, answers, start, traces: () => fleet.tracesOn(fleet.pulls[0]) };
}
