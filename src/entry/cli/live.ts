import { setTimeout as sleep } from "node:timers/promises";
import { type ConfigResult, DEFAULT_CONFIG } from "../../core/config.ts";
import { SetupError } from "../../core/setup-error.ts";
import { Api } from "../../platforms/github/api.ts";
import { ReplyCache } from "../../platforms/github/reply-cache.ts";
import { GATE_WAIT_SECONDS, selfTest } from "../../platforms/github/self-test/self-test.ts";
import type { Checkup } from "../../platforms/github/setup/checkup.ts";
import { toolkitClient } from "../../platforms/github/toolkit-client.ts";
import { withCleanup } from "../signals.ts";
import { findOrigin } from "./origin.ts";

const PAUSE_MS = 2_000;

/** Refuses before anything is sent, so that no request to the model is wasted. */
export async function prepareSelfTest(
  waitSeconds = GATE_WAIT_SECONDS,
): Promise<(settings: ConfigResult) => Promise<Checkup[]>> {
  const origin = await findOrigin(process.env);
  if (!origin) {
    throw new SetupError(
      "the remote `origin` names no repository on github.com. Set GH_REPO to OWNER/REPO, and for Enterprise Server GITHUB_API_URL too.",
    );
  }
  const { name, token } = origin;
  if (!token)
    throw new SetupError("--live needs a token. Run `GH_TOKEN=$(gh auth token) lateral doctor --live`.");
  const tell = (message: string): void => void process.stderr.write(`${message}\n`);
  const api = new Api(toolkitClient(token, tell), name, new ReplyCache());
  return (settings) => {
    tell(`Trying ${name.owner}/${name.repo}. The gate may run for ${waitSeconds} s.`);
    const config = settings.ok ? settings.config : DEFAULT_CONFIG;
    const patience = { waitMs: waitSeconds * 1_000, pauseMs: PAUSE_MS, now: Date.now, sleep };
    return withCleanup((keep) => selfTest({ api, config, keep, ...patience }));
  };
}
