import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { MAX_PAYLOAD_BYTES } from "../../src/entry/app/routes.ts";
import { byPersona, diffsIn, NEEDS_A_MODEL, NO_FIX, ROUNDED, replacing, scene } from "../e2e/scene.ts";
import { metricAt } from "../support/app-process.ts";
import { rowCounts } from "../support/database.ts";

const wobbly = {
  message: "Add a test",
  files: {
    "test/extra.test.js": `import { test } from "node:test";\ntest("wobbles", () => { if (process.env.GITHUB_RUN_ATTEMPT === "1") throw new Error("no"); });\n`,
  },
};
const logDownloads = (app) => app.github.requests.filter(({ route }) => route.endsWith("/logs"));
const storedRows = async (app) =>
  Object.values(await rowCounts(app.database)).reduce((sum, count) => sum + count);

test("the metrics follow an idea from its proposal to its use, and a repeated event counts none of it", async () => {
  const app = await scene({
    model: byPersona({ hacker: replacing(ROUNDED), architect: replacing("0") }),
    config: "generations: 1",
  });
  const pull = await app.stuck(NEEDS_A_MODEL);
  await app.nudge();
  await app.say(pull, "/lateral apply 1");
  await app.nudge();

  const metric = (name) => metricAt(app.url("/metrics"), `lateral_${name}`);
  const stages = (persona) =>
    Promise.all(
      ["proposed", "verified", "applied"].map((stage) =>
        metric(`ideas_total{persona="${persona}",stage="${stage}"}`),
      ),
    );
  expect(await stages("hacker")).toEqual([1, 1, 1]);
  expect(await stages("architect")).toEqual([1, 0, 0]);
  expect(await metric('verdicts_total{verdict="verified"}')).toBe(1);
  expect(await metric("verdicts_total")).toBe(app.ledger(pull).candidates.length);
  expect(await metric("directives_total")).toBe(app.decisions.length);
  const { inputTokens, outputTokens } = app.ledger(pull).rounds[0].usage;
  expect(await metric("tokens_total")).toBe(inputTokens + outputTokens);
  const { rows } = await app.database.executeSql("SELECT tokens::integer FROM lateral_app.spend");
  expect(rows).toEqual([{ tokens: inputTokens + outputTokens }]);
  const page = await (await fetch(app.url("/metrics"))).text();
  expect(page).toMatch(/^lateral_queue_age_seconds 0$/m);
  expect(page).not.toMatch(/acme|shop/);
});

test("a repository's config cannot raise the daily budget, and the comment says which one is spent", async () => {
  const app = await scene({
    model: () => NO_FIX,
    config: "limits: { tokensPerRound: 10000000, tokensPerPullRequest: 100000000 }",
    env: { LATERAL_DAILY_TOKENS_PER_REPOSITORY: "2000" },
  });
  const pull = await app.stuck(NEEDS_A_MODEL);
  expect(app.modelRequests).toEqual([]);
  expect(app.decisions.map(({ directive }) => directive)).toContain("CANCEL");
  expect(app.comment(pull)).toContain("daily token budget is spent");
  expect(app.comment(pull)).toContain("0 model requests");
  expect(await app.scratchRefs()).toEqual([]);

  // Room for one worst case at a time is room for all five, as each gives back what it did not use.
  await app.restart({ LATERAL_DAILY_TOKENS_PER_REPOSITORY: "26000" });
  await app.say(pull, "/lateral all");
  expect(app.modelRequests).toHaveLength(5);
});

test("a flake seen on one pull request is re-run on the next, unless a stranger showed it", async () => {
  const app = await scene();
  const showFlake = async (extra) => {
    await app.open({ ...wobbly, ...extra });
    expect(app.lastDirective()).toBe("CONTINUE");
    app.repo.rerunFailedJobs(app.repo.runs.at(-1));
    await app.settle();
  };
  await showFlake({ branch: "bump", author: "dependabot[bot]", message: "Bump" });
  await showFlake({ branch: "first" });
  await app.restart();
  await app.open({ ...wobbly, branch: "second", message: "Again" });
  expect(app.decisions.filter(({ directive }) => directive === "RETRY")).toEqual([
    expect.objectContaining({ pull: "acme/shop#3", reason: "test failed on a known flake." }),
  ]);
});

test("a log is downloaded once, also across a restart", async () => {
  const app = await scene();
  const pull = await app.open();
  await app.restart();
  await app.push(pull, SAMPLE_PUSHES[1]);
  await app.restart();
  await app.nudge();
  expect(logDownloads(app)).toHaveLength(2);
});

test("a sweep finds a dead end and a command that no event announced, and then leaves them alone", async () => {
  const app = await scene();
  app.github.sendWebhooksTo(null);
  const pull = await app.stuck();
  const isOver = async () => {
    await app.sweep();
    return app.ownComments(pull).length > 0 && app.ledger(pull).rounds[0].end !== null;
  };
  await expect.poll(isOver, { timeout: 120_000 }).toBe(true);
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
  await app.say(pull, "/lateral off");
  await app.sweep();
  expect(app.ledger(pull).off).toBe(true);

  await app.database.executeSql("UPDATE lateral_app.pulls SET looked_at = now() + interval '2 minutes'");
  const decisions = app.decisions.length;
  await app.sweep();
  expect(app.decisions).toHaveLength(decisions);
});

test("a sweep finds the end of a fork's run", async () => {
  const app = await scene();
  const release = app.github.holdRuns();
  await app.open({ author: "stranger", fork: true });
  app.github.sendWebhooksTo(null);
  release();
  await app.settle();
  // The last look was after the pull request's own last change, so only the run tells that one is due.
  app.repo.pulls[0].updatedAt = new Date(Date.now() - 600_000).toISOString().replace(/\.\d+/, "");
  await app.sweep();
  await app.database.executeSql("UPDATE lateral_app.pulls SET looked_at = now() - interval '5 minutes'");
  app.decisions.length = 0;
  await app.sweep();
  expect(app.lastDirective()).toBe("CONTINUE");
});

test("a sweep resumes a round whose timer was lost, and removes refs that no ledger knows", async () => {
  const app = await scene();
  const release = app.github.holdRuns((run) => run.event === "workflow_dispatch");
  const pull = await app.stuck();
  const other = await app.open({ branch: "other" });
  await other.close();
  await app.settle();
  for (const ref of ["refs/lateral/pr-2/old", "refs/heads/lateral/pr-2/old", "refs/heads/lateral/mine"]) {
    const headers = { authorization: `token ${app.github.issueToken({ login: "github-actions[bot]" })}` };
    const body = JSON.stringify({ ref, sha: other.head });
    await fetch(`${app.github.url}/repos/acme/shop/git/refs`, { method: "POST", headers, body });
  }
  await app.sweep();
  expect(await app.scratchRefs()).toEqual([expect.stringContaining("pr-1/")]);
  expect(await app.repo.refs("refs/heads/lateral/")).toEqual(["refs/heads/lateral/mine"]);

  app.github.sendWebhooksTo(null);
  release();
  await app.settle();
  await app.restart();
  await app.database.executeSql(
    "UPDATE lateral_app.pulls SET wake_at = NULL, looked_at = now() + interval '1 hour'",
  );
  await app.sweep();
  expect(diffsIn(app.comment(pull))).toHaveLength(1);
  expect(await app.scratchRefs()).toEqual([]);
});

test.each(["its event", "a sweep"])(
  "an uninstall removes the data, through %s, and a late event brings none back",
  async (way) => {
    const app = await scene();
    await app.open();
    expect(await storedRows(app)).toBeGreaterThan(3);
    if (way === "a sweep") app.github.sendWebhooksTo(null);
    app.github.uninstall();
    await (way === "a sweep" ? app.sweep() : app.settle());
    expect(await storedRows(app)).toBe(0);
    app.github.sendWebhooksTo(app.webhookUrl());
    await app.nudge();
    expect(await storedRows(app)).toBe(0);
    expect((await app.database.executeSql("SELECT FROM lateral_queue.job")).rows).toEqual([]);
  },
);

test("a repository that is taken out of the installation is forgotten", async () => {
  const app = await scene();
  await app.open();
  app.github.removeRepository(app.repo);
  await app.settle();
  expect(await rowCounts(app.database)).toMatchObject({ repositories: 0, pulls: 0, readings: 0 });
});

test("an owner who is not on the allow-list costs nothing and leaves nothing", async () => {
  const app = await scene({ env: { LATERAL_ALLOWED_OWNERS: "zenith, acme-labs" } });
  await app.open();
  await app.sweep();
  expect(app.github.requests.map(({ route }) => route)).toEqual(["GET /app/installations"]);
  expect(await storedRows(app)).toBe(0);
  await app.restart({ LATERAL_ALLOWED_OWNERS: "zenith,ACME" });
  await app.nudge();
  expect(app.lastDirective()).toBe("CONTINUE");
});

test("a long rate limit pauses the installation without using up attempts", async () => {
  const app = await scene();
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  app.github.failNext({ route, status: 429, headers: { "retry-after": "600" } });
  await app.repo.openPullRequest({ author: "alice", branch: "b", title: "T", ...SAMPLE_PUSHES[0] });
  await expect
    .poll(() => app.warnings, { timeout: 60_000 })
    .toEqual([expect.stringContaining("rate limit lasts until")]);
  const jobs = async () => (await app.database.executeSql("SELECT state FROM lateral_queue.job")).rows;
  await expect.poll(jobs, { timeout: 60_000 }).toEqual([{ state: "created" }]);
  expect(app.decisions).toEqual([]);
});

test("the routes answer, and refuse what they should", async () => {
  const app = await scene({ env: { LATERAL_METRICS_TOKEN: "scrape-token" } });
  const status = async (path, options = {}) => (await fetch(app.url(path), options)).status;
  for (const path of ["/healthz", "/readyz", "/readyz/?probe"]) expect(await status(path)).toBe(200);
  for (const path of ["/", "/constructor", "/api/github/webhooks"]) expect(await status(path)).toBe(404);
  expect(await status("/metrics", { headers: { authorization: "Bearer wrong" } })).toBe(401);
  expect(await status("/metrics", { headers: { authorization: "Bearer scrape-token" } })).toBe(200);

  // Neither request is ever finished, so the answer cannot have waited for its end.
  for (const [headers, bytes] of [
    [{ "content-length": MAX_PAYLOAD_BYTES + 1 }, 1],
    [{}, MAX_PAYLOAD_BYTES + 1],
  ]) {
    const sending = request(app.webhookUrl(), { method: "POST", headers }).on("error", () => undefined);
    sending.write(Buffer.alloc(bytes));
    expect((await once(sending, "response"))[0].statusCode).toBe(413);
    sending.destroy();
  }
});
