import type { Probot } from "probot";
import { z } from "zod";
import { builtInPersonas } from "../adapters/built-in-personas.ts";
import { GitHubConnector } from "../adapters/github/connect.ts";
import { once } from "../adapters/memo.ts";
import type { Model } from "../core/model.ts";
import { tick } from "../engine/tick.ts";
import { redact } from "../failures/redact.ts";
import { onPullActivity, type PullAddress } from "./events.ts";
import { Scheduler } from "./scheduler.ts";

const OUTAGE_PAUSES_MS = [60_000, 5 * 60_000, 20 * 60_000];

/** Makes a Probot instance be Lateral. Webhooks are answered at once; the returned scheduler does the work. */
export function loadLateral(app: Probot, model: Model | null): Scheduler {
  const personas = builtInPersonas();
  const github = new GitHubConnector();
  const ownLogin = once(async () => {
    const { data } = await (await app.auth()).request("GET /app");
    return `${z.object({ slug: z.string() }).parse(data).slug}[bot]`;
  });
  const scheduler = new Scheduler((pull, error, willRetry) => {
    const cause = redact(error instanceof Error ? error.message : String(error));
    app.log.error({ pull }, `${cause} ${willRetry ? "Trying again later." : "Waiting for the next event."}`);
  });

  async function look(
    pull: string,
    { installationId, number, owner, repo }: PullAddress,
  ): ReturnType<typeof tick> {
    const api = github.api(await app.auth(installationId), { owner, repo });
    const self = { login: await ownLogin(), personas: personas.map(({ name }) => name) };
    return tick({
      ...github.ports(api, number, self),
      lab: null,
      model,
      personas,
      experiments: true,
      outagePausesMs: OUTAGE_PAUSES_MS,
      now: Date.now,
      onDecision: ({ directive, reason }, { pullRequest }) =>
        app.log.info({ pull, head: pullRequest.head, directive, reason }, `${directive} ${pull}`),
      onWarning: (message) => app.log.warn({ pull }, message),
    });
  }

  onPullActivity(app, github, (address) => {
    const pull = `${address.owner}/${address.repo}#${address.number}`;
    scheduler.request(pull, () => look(pull, address));
  });
  return scheduler;
}
