// All three parts take about fourteen minutes on two cores. PostgreSQL flushes to disk.
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/core/text.ts";
import { createDatabase, type Postgres, startPostgres } from "../../test/support/postgres.ts";
import { CONNECTIONS, measureIntake } from "./intake.ts";
import { measureScale, type ScaleResult } from "./scale.ts";
import { runStorm } from "./storm.ts";

const USAGE = "Usage: npm run bench:app -- [intake] [storm] [scale] [--pulls 200..10000] [--seed N]";
const figure = (value: number, digits = 0): string =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function check(holds: boolean, claim: string): void {
  console.log(`  ${holds ? "ok    " : "MISSED"} ${claim}`);
  if (!holds) process.exitCode = 1;
}

async function intake(postgres: Postgres): Promise<void> {
  for (const [name, url] of [
    ["PostgreSQL", await createDatabase(postgres.url)],
    ["PGlite", undefined],
  ]) {
    const { app, baseline, ...counts } = await measureIntake(url);
    const ratio = app.perSecond / baseline.perSecond;
    console.log(
      `\nWebhooks on ${name}, ${CONNECTIONS} at a time, while ${counts.hungJobs} jobs and ${counts.hungModelRequests} model requests hang`,
    );
    for (const [server, { perSecond, p50Ms, p99Ms }] of Object.entries({
      Lateral: app,
      "empty Probot": baseline,
    })) {
      console.log(
        `  ${server}: ${figure(perSecond)} a second, p50 ${figure(p50Ms)} ms, p99 ${figure(p99Ms)} ms`,
      );
    }
    check(app.p99Ms < 500, "p99 is under 500 ms");
    check(
      counts.refused === 0 && counts.stored === counts.acknowledged,
      `${figure(counts.acknowledged)} acknowledged, ${figure(counts.stored)} stored, ${counts.refused} refused`,
    );
    if (url) check(ratio >= 0.5, `${figure(ratio, 2)} of the empty handler's rate, against at least 0.5`);
    else console.log(`         ${figure(ratio, 2)} of the empty handler's rate`);
  }
}

async function storm(postgres: Postgres, pullRequests: number, seed: number): Promise<void> {
  const repositories = Math.ceil(pullRequests / 20);
  const dailyTokens = { repository: 100_000, installation: 320_000 };
  console.log(
    `\nA storm over ${figure(pullRequests)} pull requests in ${repositories} repositories, seed ${seed}`,
  );
  let shown = 0;
  const { audit, problems, events, kills, errors, seconds } = await runStorm({
    databaseUrl: await createDatabase(postgres.url),
    pullRequests,
    repositories,
    installations: Math.ceil(repositories / 5),
    processes: 3,
    seed,
    sweepSeconds: 20,
    dailyTokens,
    timeLimitMs: 600_000 + pullRequests * 1_000,
    onProgress(ended, stuck) {
      if (ended < shown + stuck / 5) return;
      shown = ended;
      console.log(`  ${ended} of ${stuck} rounds have ended`);
    },
  });
  const count = (has: (pull: (typeof audit.pulls)[number]) => unknown): number =>
    audit.pulls.filter(has).length;
  const faults = Object.values(audit.faults).reduce((sum, each) => sum + each, 0);
  const unheard = count(({ ledger }) =>
    ledger?.rounds[0]?.attempts.some(({ outcome }) => outcome === "over-budget"),
  );
  const most = (spent: Record<string, number>): string => figure(Math.max(...Object.values(spent)));
  console.log(
    [
      `${figure(seconds)} s; ${kills} processes killed`,
      `${figure(events.sent)} events: ${figure(events.dropped)} dropped, the rest sent twice, ${figure(events.unacknowledged)} deliveries unanswered`,
      `${figure(audit.requests)} requests: ${figure(faults)} failed, ${figure(audit.faults["after-effect"])} of them after taking effect`,
      `${count(({ kind }) => kind === "stuck")} stuck: ${count(({ comments }) => comments)} with a comment, ${count(({ verifiedIdeas }) => verifiedIdeas)} with a verified idea, ${unheard} cut short by a daily budget`,
      `${count(({ model }) => model.fanOuts > 1)} asked a persona more than once; ${count(({ duplicateDispatches }) => duplicateDispatches)} started a gate run twice`,
      `most tokens: ${most(audit.tokensByRepository)} of ${figure(dailyTokens.repository)} in a repository, ${most(audit.tokensByInstallation)} of ${figure(dailyTokens.installation)} in an installation`,
      ...[...errors].map(([message, times]) => `logged ${times} times: ${message}`),
      ...problems.slice(0, 20),
    ]
      .map((line) => `  ${line}`)
      .join("\n"),
  );
  check(
    kills === 2 && problems.length === 0,
    "one comment on each stuck pull request and none elsewhere, budgets kept, no ref left",
  );
}

async function scale(postgres: Postgres, pullRequests: number): Promise<void> {
  console.log("\nOne process, with no faults");
  const small = await measureScale(Math.round(pullRequests / 10), await createDatabase(postgres.url));
  const large = await measureScale(pullRequests, await createDatabase(postgres.url));
  const { problems, ...measures } = large;
  const growth = (name: keyof typeof measures): number => large[name] / small[name];
  for (const name of Object.keys(measures).sort() as Exclude<keyof ScaleResult, "problems">[]) {
    const cells = [figure(small[name], 1), figure(large[name], 1), `× ${figure(growth(name), 2)}`];
    console.log(`  ${name.padEnd(16)}${cells.map((cell) => cell.padStart(14)).join("")}`);
  }
  const allProblems = [...small.problems, ...problems];
  check(
    allProblems.length === 0,
    `every pull request ended as it should ${allProblems.slice(0, 5).join("; ")}`,
  );
  check(
    Math.max(growth("requests"), growth("chargedRequests"), growth("cpuSeconds")) <= 12,
    "requests, quota and CPU time grow at most 12 times",
  );
  check(
    growth("liveHeapMb") <= 1.25 && growth("peakResidentMb") <= 1.5,
    "the live heap grows by a quarter at most, and the peak by half",
  );
}

// An exit, unlike a signal, also ends the processes that were started.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { pulls: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
  });
  const [pulls, seed] = [Number(values.pulls), Number(values.seed)];
  const parts = { intake, storm, scale };
  const isValid =
    Number.isInteger(pulls + seed) &&
    pulls >= 200 &&
    pulls <= 10_000 &&
    positionals.every((name) => Object.hasOwn(parts, name));
  if (!isValid) throw new Error(USAGE);
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  const postgres = await startPostgres({ durable: true });
  try {
    for (const [name, part] of Object.entries(parts)) {
      if (positionals.length === 0 || positionals.includes(name)) await part(postgres, pulls, seed);
    }
  } finally {
    await postgres.close();
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
