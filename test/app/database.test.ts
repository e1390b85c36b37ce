import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { claimChore } from "../../src/entry/app/database/chores.ts";
import type { Database } from "../../src/entry/app/database/database.ts";
import { storedFlakes } from "../../src/entry/app/database/flakes.ts";
import {
  bookWrite,
  deleteInstallation,
  pausedInstallations,
  pauseInstallation,
} from "../../src/entry/app/database/installations.ts";
import { migrate } from "../../src/entry/app/database/migrate.ts";
import { MIGRATIONS } from "../../src/entry/app/database/migrations.ts";
import { openPostgres } from "../../src/entry/app/database/postgres.ts";
import { lastLooks, noteLook, wakeDuePulls } from "../../src/entry/app/database/pulls.ts";
import { Queue } from "../../src/entry/app/database/queue.ts";
import { StoredReadings } from "../../src/entry/app/database/readings.ts";
import { addRepository, keepOnlyRepositories } from "../../src/entry/app/database/repositories.ts";
import { deleteOlderThan } from "../../src/entry/app/database/retention.ts";
import { reserveTokens } from "../../src/entry/app/database/spend.ts";
import { Turns } from "../../src/entry/app/turns.ts";
import { emptyDatabase, fail, postgresUrl, rowCounts } from "../support/database.ts";
import { createDatabase } from "../support/postgres.ts";

const DAY_MS = 86_400_000;
const shop = { installationId: 7, repositoryId: 5_000_000_000, owner: "acme", repo: "shop" };
const blog = { ...shop, repositoryId: 2, repo: "blog" };
const elsewhere = { installationId: 8, repositoryId: 3, owner: "zenith", repo: "shop" };
const budgets = { repository: 1_000, installation: 1_500 };
const exactly = (tokens) => ({ fewest: tokens, most: tokens });
const entry = (key, group = "7", background = false) => ({ key, group, background, data: { key } });
const reading = {
  kind: "code",
  failures: [
    { id: "a\0b", message: "'); DROP TABLE x; -- \ud800", test: null, location: { path: "a", line: 1 } },
  ],
  fingerprint: "f",
  excerpt: "é\n",
  tests: null,
  watched: [],
};

for (const kind of ["postgres", "pglite"]) {
  describe.skipIf(kind === "postgres" && !postgresUrl)(`on ${kind}`, () => {
    let database: Database;
    let queue: Queue;
    const sql = async (text) => (await database.executeSql(text)).rows;
    const skipPauses = () => sql("UPDATE lateral_queue.job SET start_after = now()");

    beforeAll(async () => {
      database = await emptyDatabase(kind);
      await migrate(database);
      queue = new Queue(database, 10, fail);
      await queue.start();
      return () => queue.stop().then(database.close);
    }, 180_000);

    beforeEach(async () => {
      await sql("DELETE FROM lateral_queue.job; DELETE FROM lateral_app.installations");
      for (const address of [shop, blog, elsewhere]) await addRepository(database, address);
    });

    test("a burst is one job, and events during it come to one more, which waits", async () => {
      await Promise.all(Array.from({ length: 20 }, () => queue.add([entry("a")])));
      await queue.add([entry("a")]);
      const first = await queue.claim(8, []);
      await queue.add([entry("a"), entry("b")]);
      await queue.add([entry("a")]);
      expect((await queue.claim(8, [])).data).toEqual({ key: "b" });
      expect(await queue.claim(8, [])).toBeNull();
      await first.finish();
      expect((await queue.claim(8, [])).data).toEqual({ key: "a" });
      expect(await queue.stats()).toMatchObject({ ready: 0, active: 2 });
    });

    test("a job gets ten attempts, and then blocks nothing", async () => {
      await queue.add([entry("a")]);
      const lasts = [];
      for (let claim = await queue.claim(8, []); claim; claim = await queue.claim(8, [])) {
        lasts.push(claim.isLastAttempt);
        await claim.fail();
        expect(await queue.claim(8, [])).toBeNull();
        await skipPauses();
      }
      expect(lasts).toEqual([...Array(9).fill(false), true]);
      await queue.add([entry("a")]);
      expect(await queue.claim(8, [])).not.toBeNull();
      expect(await queue.stats()).toMatchObject({ failed: 1, active: 1 });
    });

    test("a new event does not wait for a failed job's pause", async () => {
      await queue.add([entry("a")]);
      await (await queue.claim(8, [])).fail();
      await queue.add([entry("a")]);
      expect(await queue.claim(8, [])).not.toBeNull();
    });

    test("a silent holder loses its job, and cannot settle its successor's", async () => {
      await queue.add([entry("a")]);
      const silent = await queue.claim(8, []);
      expect(await silent.renew()).toBe(true);
      await sql("UPDATE lateral_queue.job SET heartbeat_on = now() - interval '1 minute'");
      await expect.poll(async () => (await queue.stats()).active, { timeout: 60_000 }).toBe(0);
      await skipPauses();
      const successor = await queue.claim(8, []);
      expect(await silent.renew()).toBe(false);
      await silent.finish();
      await silent.fail();
      expect(await successor.renew()).toBe(true);
    });

    test("a backlog takes only its share of the workers, and only its turn", async () => {
      await queue.add(Array.from({ length: 50 }, (_, index) => entry(`busy ${index}`, "busy")));
      await queue.add([entry("quiet 1", "quiet"), entry("quiet 2", "quiet"), entry("paused", "paused")]);
      const turns = new Turns(queue, 3);
      const served = [];
      for (let claim = await turns.next(["paused"]); claim; claim = await turns.next(["paused"]))
        served.push(claim.group);
      expect(served).toEqual(["busy", "quiet", "busy", "quiet", "busy"]);
    });

    test("an event goes before an older sweep, and the queue's age is its oldest job's", async () => {
      await queue.add([entry("sweep", "7", true)]);
      await sql("UPDATE lateral_queue.job SET start_after = now() - interval '1 hour'");
      await queue.add([entry("event")]);
      expect((await queue.claim(8, [])).data).toEqual({ key: "event" });
      expect((await queue.stats()).oldestSeconds).toBeGreaterThanOrEqual(3_600);
    });

    test("parallel reservations stop at each budget, which the next day renews", async () => {
      const now = Date.parse("2031-03-04T23:59:59Z");
      const take = (address, wanted, at = now) => reserveTokens(database, address, wanted, budgets, at);
      const grants = await Promise.all(Array.from({ length: 30 }, () => take(shop, exactly(300))));
      const granted = grants.filter(({ tokens }) => tokens > 0);
      expect(granted).toHaveLength(3);
      expect(await take(shop, exactly(300))).toMatchObject({ tokens: 0, tightest: "repository" });
      expect(await take(blog, { fewest: 100, most: 900 })).toMatchObject({
        tokens: 600,
        tightest: "installation",
      });
      expect((await take(elsewhere, exactly(1_000))).tokens).toBe(1_000);
      await granted[0].settle(50);
      expect((await take(shop, { fewest: 1, most: 900 })).tokens).toBe(250);
      expect((await take(shop, exactly(1_000), now + 1_000)).tokens).toBe(1_000);
    });

    test("removing a repository and adding it again renews no budget", async () => {
      await reserveTokens(database, shop, exactly(1_000), budgets, Date.now());
      await keepOnlyRepositories(database, shop.installationId, []);
      expect((await rowCounts(database)).repositories).toBe(1);
      await addRepository(database, shop);
      expect((await reserveTokens(database, shop, exactly(1), budgets, Date.now())).tokens).toBe(0);
    });

    test("a reading is made once, comes back whole, and is not used by another version", async () => {
      const read = vi.fn(async () => reading);
      const cache = (version) => new StoredReadings(database, version).of(shop.repositoryId);
      const first = cache("1.0");
      await Promise.all([first("job 1", read), first("job 1", read)]);
      expect(await cache("1.0")("job 1", read)).toEqual(reading);
      expect(read).toHaveBeenCalledTimes(1);
      await cache("1.1")("job 1", read);
      expect(read).toHaveBeenCalledTimes(2);
      await first("gone", async () => null);
      expect(await first("gone", read)).toBeNull();
    });

    test("flakes belong to one repository", async () => {
      const odd = `${"long ".repeat(5_000)}\0`;
      await storedFlakes(database, shop.repositoryId).learn(["a", "a", odd]);
      expect(await storedFlakes(database, shop.repositoryId).among(["b", odd, "a"])).toEqual([odd, "a"]);
      expect(await storedFlakes(database, blog.repositoryId).among(["a"])).toEqual([]);
    });

    test("a timer is cleared only once its job is stored, and a newer one is kept", async () => {
      const wake = (number, wakeAt) =>
        noteLook(database, { ...shop, number }, { head: null, lookedAt: 0, wakeAt });
      const later = Date.now() + DAY_MS;
      await Promise.all([wake(1, 1), wake(2, 2), wake(3, later)]);
      await expect(wakeDuePulls(database, () => Promise.reject(new Error("lost")))).rejects.toThrow("lost");
      const woken = vi.fn(() => wake(2, later));
      await wakeDuePulls(database, woken);
      expect(woken.mock.calls).toEqual([[[1, 2].map((number) => ({ ...shop, number }))]]);
      const looks = await lastLooks(database, shop.repositoryId, [1, 2, 3]);
      expect([1, 2, 3].map((number) => looks.get(number).wakeAt)).toEqual([null, later, later]);
    });

    test("writes are spaced for each installation, and a pause ends by itself", async () => {
      const hour = 3_600_000;
      const waits = [];
      for (const id of [7, 7, 8, 7]) waits.push(Math.round((await bookWrite(database, id, hour)) / hour));
      expect(waits).toEqual([0, 1, 0, 2]);
      await pauseInstallation(database, 7, Date.now() + hour);
      await pauseInstallation(database, 7, 1);
      await pauseInstallation(database, 8, 1);
      expect(await pausedInstallations(database)).toEqual([7]);
    });

    test("a chore falls to one caller in each interval", async () => {
      const claims = await Promise.all(Array.from({ length: 5 }, () => claimChore(database, "sweep", 3_600)));
      expect(claims.filter(Boolean)).toHaveLength(1);
      expect(await claimChore(database, "sweep", 0)).toBe(true);
    });

    async function fill(address, at) {
      await new StoredReadings(database, "1").of(address.repositoryId)(`job ${at}`, async () => reading);
      await storedFlakes(database, address.repositoryId).learn([`test ${at}`]);
      await noteLook(database, { ...address, number: 1 }, { head: null, lookedAt: at, wakeAt: null });
      await reserveTokens(database, address, exactly(1), budgets, at);
    }
    const ONE_OF_EACH = { readings: 1, flakes: 1, pulls: 1, spend: 1 };

    test("retention removes what is older, and nothing else", async () => {
      await fill(shop, Date.now() - 32 * DAY_MS);
      await sql("UPDATE lateral_app.readings SET stored_at = now() - interval '31 days'");
      await sql("UPDATE lateral_app.flakes SET seen_at = now() - interval '31 days'");
      await fill(blog, Date.now() - 29 * DAY_MS);
      await deleteOlderThan(database, 30);
      expect(await rowCounts(database)).toMatchObject(ONE_OF_EACH);
    });

    test("deleting an installation takes all of its rows, and no other's", async () => {
      for (const address of [shop, blog, elsewhere]) await fill(address, Date.now());
      await deleteInstallation(database, shop.installationId);
      expect(await rowCounts(database)).toEqual({ ...ONE_OF_EACH, installations: 1, repositories: 1 });
    });

    test("a migration keeps the data, is all or nothing, and locks older releases out", async () => {
      const next = [...MIGRATIONS, "ALTER TABLE lateral_app.repositories ADD note text DEFAULT 'kept';"];
      await expect(migrate(database, [...next, "SELECT nonsense();"])).rejects.toThrow("nonsense");
      await migrate(database);
      await migrate(database, next);
      await migrate(database, next);
      expect(await sql("SELECT note FROM lateral_app.repositories")).toEqual(Array(3).fill({ note: "kept" }));
      await expect(migrate(database)).rejects.toThrow(
        `schema version ${next.length}, and this Lateral knows only`,
      );
    });
  });
}

test.skipIf(!postgresUrl)("processes that start together on an empty database all come up", async () => {
  const url = await createDatabase(postgresUrl);
  const start = async () => {
    const database = await openPostgres(url, fail);
    const queue = new Queue(database, 60, fail);
    onTestFinished(() => queue.stop().then(database.close));
    await migrate(database);
    await queue.start();
    await queue.add([entry("a")]);
    return queue;
  };
  const queues = await Promise.all(Array.from({ length: 5 }, start));
  const claims = await Promise.all(queues.map((queue) => queue.claim(8, [])));
  expect(claims.filter(Boolean)).toHaveLength(1);
});
