import { deflateRawSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { storedFlakes } from "../../src/entry/app/database/flakes.ts";
import { migrate } from "../../src/entry/app/database/migrate.ts";
import { lastLooks } from "../../src/entry/app/database/pulls.ts";
import { reserveTokens } from "../../src/entry/app/database/spend.ts";
import { NO_FIX, ROUNDED, scene } from "../e2e/scene.ts";
import { emptyDatabase, rowCounts } from "../support/database.ts";
import { frozenText, partsOf } from "./frozen.ts";

const SHOP = { installationId: 777, repositoryId: 20_000_000_001, owner: "acme", repo: "shop" };

/** The sample's red pull request, with a comment of the release's. Only the commits' names are today's. */
async function inheriting(name: string, files = {}) {
  const app = await scene({ config: "mode: on-command", model: () => NO_FIX, files });
  const pull = await app.redOnce();
  const { ledgerJson, report } = partsOf(frozenText(`comments/${name}.md`));
  const [{ head, tree, startedAt }] = JSON.parse(ledgerJson).rounds;
  const json = ledgerJson
    .replaceAll(head, pull.head)
    .replaceAll(tree.commit, app.repo.runs.at(-1).sha)
    .replaceAll(tree.base, app.repo.tip)
    .replace(String(startedAt), String(Date.now()));
  const body = `<!-- lateral:ledger v1 ${deflateRawSync(json).toString("base64")} -->\n\n${report}`;
  await pull.comment(app.github.app.login, body, { bot: true });
  return { app, pull };
}

test("a round that the release began is finished, and its personas are not paid again", async () => {
  const { app, pull } = await inheriting("candidates-waiting");
  await app.nudge();
  expect(app.ledger(pull).rounds).toMatchObject([{ end: { kind: "finished" }, usage: { requests: 1 } }]);
  expect(app.comment(pull)).toContain(`+  return ${ROUNDED};`);
  expect(app.modelRequests).toEqual([]);
});

test("a binary patch that the release stored is applied byte for byte", async () => {
  const menu = (price: number) => Buffer.from(`soup\ncafé ${price}\nthé 3\n`, "latin1");
  const { app, pull } = await inheriting("binary-patch", { "menu.txt": { text: menu(2) } });
  const { number } = app.ledger(pull).candidates.find(({ patch }) => patch?.includes("GIT binary patch"));
  await app.say(pull, `/lateral apply ${number}`);
  const { git } = app.repo;
  expect(git.entry(pull.head, "menu.txt").sha).toBe(git.objects.write("blob", menu(4)));
});

async function releasedDatabase() {
  const database = await emptyDatabase();
  await database.executeSql(`${frozenText("database.sql")}; RESET ALL`);
  return database;
}

test("the release's database keeps its rows, flakes and spend", async () => {
  const database = await releasedDatabase();
  onTestFinished(() => database.close());
  const before = await rowCounts(database);
  await migrate(database);
  expect(await rowCounts(database)).toMatchObject(before);
  expect(Object.values(before)).not.toContain(0);

  const flake = "node:test test/cart.test.js > adds up prices to the cent";
  expect(await storedFlakes(database, SHOP.repositoryId).among([flake, "other"])).toEqual([flake]);
  expect((await lastLooks(database, SHOP.repositoryId, [1])).get(1).head).toHaveLength(40);
  const [, day, spent] = /spend VALUES \(777, '(\S+)', \d+, (\d+)\);/.exec(frozenText("database.sql"));
  const budgets = { repository: Number(spent) + 5, installation: 1e9 };
  const grant = await reserveTokens(database, SHOP, { fewest: 1, most: 100 }, budgets, Date.parse(day));
  expect(grant.tokens).toBe(5);
});

test("the App starts on the release's database, and takes up the job that was waiting", async () => {
  const database = await releasedDatabase();
  await database.executeSql(
    "UPDATE lateral_queue.job_common SET start_after = now(), keep_until = now() + interval '1 day'",
  );
  const app = await scene({ database, env: { LATERAL_WORKERS: "0" } });
  await app.open();
  const waiting = async () =>
    (await database.executeSql("SELECT id FROM lateral_queue.job_common WHERE state = 'created'")).rows;
  const [, id] = /job_common VALUES \('(\S+)'/.exec(frozenText("database.sql"));
  expect(await waiting()).toEqual([{ id }]);
  await app.restart({ LATERAL_WORKERS: "2" });
  await expect.poll(app.lastDirective, { timeout: 60_000 }).toBeDefined();
  expect(await waiting()).not.toContainEqual({ id });
});
