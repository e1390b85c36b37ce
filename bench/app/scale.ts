// The fleet is 30% stuck, 40% green, 20% progressing and 10% unlucky, and gets one wave of pushes at a time.
//
// An estimate for 10,000 repositories, none of it measured. It assumes that mix, five pull requests a day in each
// repository, and a peak of four times the mean, which is 2.3 pull requests a second.
// - About 4 cores, at five times the measured cost for real logs and lists, plus 28 sweep requests a second.
// - About 125 workers, at 0.3 s for a request, a second for each of a round's 36 writes and a minute for its model.
//   That is four processes with LATERAL_WORKERS=32 and 1 GB each.
// - 45 GB and 40 connections in PostgreSQL, at 30 kB for a pull request, kept for 30 days.
// - 600 million tokens a day before budgets, at 40,000 for a round.
// - About 200 installations. Each may make 5,000 requests an hour, which cover about 100 pull requests, and 500 that
//   create content, which cover 13 rounds if all of a round's writes count.
import { once } from "node:events";
import { type Fleet, startFleet } from "../../test/fleet/fleet.ts";
import { APP_BUNDLE, type AppProcess, spawnApp, waitUntil } from "../../test/support/app-process.ts";
import { run } from "../../test/support/postgres.ts";
import { deliver } from "./deliver.ts";
import type { Usage } from "./probe.ts";
import { problemsIn } from "./storm.ts";

const PROBE = new URL("probe.ts", import.meta.url).href;
const PULLS_PER_REPOSITORY = 20;
const REPOSITORIES_PER_INSTALLATION = 5;
const UNLIMITED = { repository: Infinity, installation: Infinity };
const TIME_LIMIT_MS = 20 * 60_000;

export interface ScaleResult extends Usage {
  pullRequests: number;
  seconds: number;
  looks: number;
  requests: number;
  /** Those that GitHub counts against the quota: all but the 304s. */
  chargedRequests: number;
  tokens: number;
  storedKb: number;
  problems: string[];
}

/** What one process spends on a fleet when nothing goes wrong. */
export async function measureScale(pullRequests: number, databaseUrl: string): Promise<ScaleResult> {
  const repositories = Math.ceil(pullRequests / PULLS_PER_REPOSITORY);
  const installations = Math.ceil(repositories / REPOSITORIES_PER_INSTALLATION);
  const fleet = await startFleet({ pullRequests, repositories, installations, seed: 1, faultRate: 0 });
  const env = { ...fleet.env, HOST: "127.0.0.1", PORT: "0", DATABASE_URL: databaseUrl };
  const app = await spawnApp(
    { ...env, LATERAL_WRITE_GAP_MS: "0", LATERAL_SWEEP_SECONDS: "0", LATERAL_WORKERS_PER_INSTALLATION: "16" },
    undefined,
    ["--expose-gc", "--import", PROBE, APP_BUNDLE],
  );
  try {
    const atStart = await usageOf(app);
    const began = Date.now();
    const settle = connect(fleet, app, databaseUrl, began + TIME_LIMIT_MS);
    // Pushes are minutes apart in life. Made at once, the larger fleet's would merge in the queue and cost less.
    await fleet.play(settle);
    const seconds = (Date.now() - began) / 1_000;
    const usage = await usageOf(app);
    const audit = fleet.audit();
    const [stored] = await run(
      databaseUrl,
      "SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables WHERE schemaname = 'lateral_app'",
    );
    return {
      ...usage,
      pullRequests,
      seconds,
      cpuSeconds: usage.cpuSeconds - atStart.cpuSeconds,
      looks: await app.metric('lateral_jobs_total{kind="pull"'),
      requests: audit.requests,
      chargedRequests: audit.requests - audit.notModified,
      tokens: Object.values(audit.tokensByInstallation).reduce((sum, tokens) => sum + tokens, 0),
      storedKb: Number(stored?.bytes) / 1_024,
      problems: problemsIn(audit, { dailyTokens: UNLIMITED }),
    };
  } finally {
    await app.stop();
    await fleet.close();
  }
}

/** Delivers every event. The returned function waits until both sides have nothing left to do. */
function connect(fleet: Fleet, app: AppProcess, databaseUrl: string, deadline: number): () => Promise<void> {
  let sent = 0;
  let answered = 0;
  fleet.onWebhook(async (webhook) => {
    sent += 1;
    await deliver(app.webhookUrl, webhook);
    answered += 1;
  });
  const isQuiet = async (): Promise<boolean> => {
    const before = answered;
    await fleet.github.idle();
    const waiting = await run(
      databaseUrl,
      "SELECT FROM lateral_queue.job UNION ALL SELECT FROM lateral_app.pulls WHERE wake_at IS NOT NULL LIMIT 1",
    );
    return waiting.length === 0 && sent === before;
  };
  return async () => void (await waitUntil(isQuiet, deadline, 250));
}

async function usageOf({ child }: AppProcess): Promise<Usage> {
  child.send("usage");
  return (await once(child, "message"))[0];
}
