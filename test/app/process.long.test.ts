import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deliver } from "../../bench/app/deliver.ts";
import { runStorm } from "../../bench/app/storm.ts";
import { postgresUrl } from "../support/database.ts";
import { startModelServer } from "../support/model-server.ts";
import { createDatabase, run, startPostgres } from "../support/postgres.ts";
import { PATIENCE, stage } from "./stage.ts";

test("the embedded database keeps an acknowledged event through a kill, and has one owner at a time", async () => {
  const folder = mkdtempSync(join(tmpdir(), "lateral data "));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { fleet, answers, start, traces } = await stage({ LATERAL_DATA_DIR: join(folder, "new") });
  const first = await start({ LATERAL_WORKERS: "0" });
  await expect(start()).rejects.toThrow(/exited with 2.*another Lateral process is using it.*DATABASE_URL/);
  await fleet.play();
  await fleet.github.idle();
  expect(await Promise.all(answers)).not.toContain(false);
  await first.stop("SIGKILL");

  const second = await start();
  await expect.poll(traces, PATIENCE).toMatchObject({ comments: 1, roundEnded: true, verifiedIdeas: 1 });
  expect(await second.stop()).toBe(0);
});

test.skipIf(!postgresUrl)("a shutdown hands a round back, and another process ends it", async () => {
  const DATABASE_URL = await createDatabase(postgresUrl);
  const { fleet, start, traces, webhooks } = await stage({ DATABASE_URL });
  const silent = await startModelServer(() => ({ hang: true }));
  onTestFinished(silent.close);
  const first = await start({ OPENAI_BASE_URL: silent.url, LATERAL_SHUTDOWN_SECONDS: "8" });
  await fleet.play();
  await expect.poll(() => silent.requests.length, PATIENCE).toBe(5);

  const exit = first.stop();
  await expect.poll(async () => (await fetch(`${first.url}/readyz`)).status, PATIENCE).toBe(503);
  expect(await deliver(first.webhookUrl, webhooks.at(-1))).toBe(true);
  expect(await exit).toBe(0);
  expect(await run(DATABASE_URL, "SELECT state FROM lateral_queue.job")).toEqual([{ state: "created" }]);

  await start();
  await expect.poll(traces, PATIENCE).toMatchObject({ comments: 1, roundEnded: true, verifiedIdeas: 1 });
});

test.skipIf(!postgresUrl)(
  "without its database the App acknowledges nothing, and it recovers by itself",
  async () => {
    const postgres = await startPostgres({ durable: false });
    onTestFinished(postgres.close);
    const DATABASE_URL = postgres.url.replace("@", ":database-password@");
    const { fleet, start, traces, answers, webhooks, log } = await stage({ DATABASE_URL });
    const app = await start({
      LATERAL_SWEEP_SECONDS: "2",
      LATERAL_LEASE_SECONDS: "10",
      LOG_LEVEL: "trace",
      OPENAI_API_KEY: "model-key-1234",
    });
    const status = async (path) => (await fetch(`${app.url}${path}`)).status;
    await expect.poll(() => app.metric("lateral_queue_jobs"), PATIENCE).toBe(0);
    await postgres.crash();
    await fleet.play();
    await fleet.github.idle();
    await Promise.all(answers);
    const { body, headers } = webhooks.at(-1);
    const refusal = await fetch(app.webhookUrl, { method: "POST", body, headers });
    expect([refusal.status, await refusal.text()]).toEqual([503, expect.not.stringContaining("127.0.0.1")]);
    expect([
      await status("/healthz"),
      await status("/readyz"),
      await app.metric("lateral_database_up"),
    ]).toEqual([200, 503, 0]);
    expect((await fetch(app.webhookUrl, { method: "POST", body: `${body} `, headers })).status).toBe(400);

    await postgres.restart();
    await expect.poll(traces, PATIENCE).toMatchObject({ comments: 1, roundEnded: true, verifiedIdeas: 1 });
    expect(await status("/readyz")).toBe(200);
    const printed = JSON.stringify(log);
    expect(printed).toContain("The database did not take an event");
    const keyLine = fleet.env.PRIVATE_KEY.split("\n")[1];
    for (const secret of [
      "database-password",
      "model-key-1234",
      fleet.env.WEBHOOK_SECRET,
      keyLine,
      "ghs_",
      "sha256=",
      "head_commit",
    ]) {
      expect(printed).not.toContain(secret);
    }
  },
);

test.skipIf(!postgresUrl)(
  "a small storm leaves one comment on each stuck pull request, and nothing else",
  async () => {
    const { problems, kills, events, audit } = await runStorm({
      databaseUrl: await createDatabase(postgresUrl),
      pullRequests: 20,
      repositories: 4,
      installations: 2,
      processes: 2,
      seed: 1,
      sweepSeconds: 3,
      dailyTokens: { repository: 300_000, installation: 500_000 },
      timeLimitMs: 280_000,
    });
    expect(problems).toEqual([]);
    expect(kills).toBe(2);
    expect(events.dropped).toBeGreaterThan(0);
    expect(Object.values(audit.faults).reduce((sum, count) => sum + count)).toBeGreaterThan(20);
    expect(audit.pulls.filter(({ verifiedIdeas }) => verifiedIdeas > 0)).not.toEqual([]);
  },
  360_000,
);
