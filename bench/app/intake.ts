import { createHmac } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Pool } from "undici";
import { type Fleet, type SignedWebhook, startFleet } from "../../test/fleet/fleet.ts";
import { type AppProcess, spawnApp, waitUntil } from "../../test/support/app-process.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { deliver } from "./deliver.ts";

const EMPTY_PROBOT = fileURLToPath(new URL("empty-probot.ts", import.meta.url));
export const CONNECTIONS = 32;
/** The two servers take turns, so that a change in the machine's speed meets both. */
const TURNS = 4;
const TURN_MS = 2_500;
const WARM_UP_MS = 2_000;

export interface Acknowledgements {
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
}

export interface IntakeResult {
  app: Acknowledgements;
  baseline: Acknowledgements;
  acknowledged: number;
  refused: number;
  /** Jobs that the queue gained. Each webhook names another pull request, so none can merge. */
  stored: number;
  hungJobs: number;
  hungModelRequests: number;
}

/** Floods an App whose workers are stuck on GitHub and the model, and an empty Probot handler. */
export async function measureIntake(databaseUrl: string | undefined): Promise<IntakeResult> {
  const fleet = await startFleet({
    repositories: 4,
    pullRequests: 4,
    installations: 4,
    seed: 1,
    faultRate: 0,
    kinds: ["stuck"],
  });
  const model = await startModelServer(() => ({ hang: true }));
  const env = {
    ...fleet.env,
    HOST: "127.0.0.1",
    PORT: "0",
    OPENAI_BASE_URL: model.url,
    DATABASE_URL: databaseUrl,
  };
  const app = await spawnApp({ ...env, LATERAL_WRITE_GAP_MS: "0", LATERAL_SWEEP_SECONDS: "0" });
  const probot = await spawnApp(env, undefined, [EMPTY_PROBOT]);
  try {
    const samples: SignedWebhook[] = [];
    fleet.onWebhook((webhook) => {
      const { action, workflow_run: run } = JSON.parse(webhook.body);
      if (action === "completed" && run?.event === "pull_request") samples.push(webhook);
      void deliver(app.webhookUrl, webhook);
    });
    await fleet.play();
    if (!(await waitUntil(() => model.requests.length >= 5 * fleet.pulls.length, Date.now() + 120_000))) {
      throw new Error("The rounds never reached the model.");
    }
    fleet.hang(true);
    // Gives each real pull request a waiting job now, so that its timer cannot add one to the count later.
    await Promise.all(samples.map((sample) => deliver(app.webhookUrl, sample)));

    const next = freshWebhooks(samples, fleet);
    const queuedBefore = await app.metric("lateral_queue_jobs");
    const floods = { app: [] as Flood[], baseline: [] as Flood[] };
    for (let turn = 0; turn <= TURNS; turn++) {
      const ms = turn === 0 ? WARM_UP_MS : TURN_MS;
      floods.baseline.push(await flood(probot, next, ms));
      floods.app.push(await flood(app, next, ms));
    }
    return {
      app: summarise(floods.app.slice(1)),
      baseline: summarise(floods.baseline.slice(1)),
      acknowledged: floods.app.reduce((sum, { latencies }) => sum + latencies.length, 0),
      refused: [...floods.app, ...floods.baseline].reduce((sum, { refused }) => sum + refused, 0),
      stored: (await app.metric("lateral_queue_jobs")) - queuedBefore,
      hungJobs: await app.metric('lateral_queue_jobs{state="active"}'),
      hungModelRequests: model.requests.length,
    };
  } finally {
    await Promise.all([app.stop("SIGKILL"), probot.stop("SIGKILL")]);
    await Promise.all([fleet.close(), model.close()]);
  }
}

/** Copies of real deliveries, each for a pull request that no other names. */
function freshWebhooks(samples: SignedWebhook[], { github }: Fleet): () => SignedWebhook {
  const templates = samples.map((sample) => {
    const payload = JSON.parse(sample.body);
    payload.workflow_run.pull_requests[0].number = "NUMBER";
    return { ...sample, body: JSON.stringify(payload) };
  });
  let number = 1_000;
  return () => {
    const template = templates[++number % templates.length] as SignedWebhook;
    const body = template.body.replace('"NUMBER"', String(number));
    const signature = `sha256=${createHmac("sha256", github.app.webhookSecret).update(body).digest("hex")}`;
    return { ...template, body, headers: { ...template.headers, "x-hub-signature-256": signature } };
  };
}

interface Flood {
  latencies: number[];
  refused: number;
  ms: number;
}

async function flood({ url, webhookUrl }: AppProcess, next: () => SignedWebhook, ms: number): Promise<Flood> {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const latencies: number[] = [];
  let refused = 0;
  const began = performance.now();
  const sendUntilTime = async (): Promise<void> => {
    while (performance.now() - began < ms) {
      const { body, headers } = next();
      const sent = performance.now();
      const response = await pool.request({
        method: "POST",
        path: webhookUrl.slice(url.length),
        body,
        headers,
      });
      await response.body.dump();
      if (response.statusCode === 200) latencies.push(performance.now() - sent);
      else refused += 1;
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, sendUntilTime));
  const took = performance.now() - began;
  await pool.close();
  return { latencies, refused, ms: took };
}

function summarise(floods: Flood[]): Acknowledgements {
  const latencies = floods.flatMap((each) => each.latencies).sort((left, right) => left - right);
  const quantile = (share: number): number => latencies[Math.ceil(share * latencies.length) - 1] ?? Infinity;
  const seconds = floods.reduce((sum, { ms }) => sum + ms, 0) / 1_000;
  return { perSecond: latencies.length / seconds, p50Ms: quantile(0.5), p99Ms: quantile(0.99) };
}
