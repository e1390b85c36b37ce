import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { moneyWith, SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "../../examples/demo/sample.ts";
import { startApp } from "../../src/entry/app/app.ts";
import type { Database } from "../../src/entry/app/database/database.ts";
import { createLog, scrubber } from "../../src/entry/app/log.ts";
import { readSettings } from "../../src/entry/app/settings.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { decodeLedger } from "../../src/triage/ledger-block.ts";
import { type FileChanges, type Options, type PullRequest, startGitHub } from "../stand-in/index.ts";
import { appEnvironment } from "../support/app-process.ts";
import { vacantDatabase } from "../support/database.ts";
import {
  type ModelScript,
  type ScriptedReply,
  type ScriptedRequest,
  startModelServer,
} from "../support/model-server.ts";

export const PERSONAS = ["architect", "contrarian", "hacker", "researcher", "simplifier"];
export const GATE_PATH = ".github/workflows/lateral-gate.yml";
export const CI_PATH = ".github/workflows/ci.yml";
/** The faulty expression as the third push leaves it. */
export const FAULT = "Math.trunc(Number(price) * 100 + Number.EPSILON)";
export const ROUNDED = "Math.round(Number(price) * 100)";
export const NO_FIX = { json: { diagnosis: "Nothing to offer.", edits: [] } };
/** No event tells that GitHub has prepared the merge, so only a timer ends this wait. */
const AWAITS_MERGE = "Finding the code that CI ran on.";

export function personaOf({ text }: ScriptedRequest): string {
  return /# Your way of thinking\s+You are the (\w+)\./.exec(text)?.[1]?.toLowerCase() ?? "";
}

/** A reply that puts `expression` in the place of the fault. */
export function replacing(expression: string, words: object = {}): ScriptedReply {
  const edits = [{ path: "src/money.js", search: FAULT, replace: expression }];
  const rest = {
    title: "Convert differently",
    diagnosis: "Floats lose a cent.",
    assumption: "Truncation is safe.",
  };
  return { json: { read: [], grep: [], questions: [], edits, ...rest, ...words } };
}

/** Those named get their script; the others find no fix. */
export function byPersona(scripts: Record<string, ScriptedReply | ModelScript>): ModelScript {
  return (request) => {
    const script = scripts[personaOf(request)] ?? NO_FIX;
    return typeof script === "function" ? script(request) : script;
  };
}

/** A first push with a test that the old parser fails, so that the Simplifier's removal stays red too. */
export const NEEDS_A_MODEL = {
  files: {
    ...SAMPLE_PUSHES[0].files,
    "test/precision.test.js": SAMPLE_FILES["test/cart.test.js"]
      .replace("adds up", "reads long")
      .replace('["19.99", "5.00"]), "24.99"', '["1.250"]), "1.25"'),
  },
};

export function pushOf(expression: string) {
  return { message: `Try ${expression}`, files: { "src/money.js": moneyWith(`  return ${expression};`) } };
}

/** The sample's workflows, with another command in their one step. */
export function workflowsRunning(command: string): FileChanges {
  const run = `run: ${JSON.stringify(command)}`;
  return Object.fromEntries(
    [CI_PATH, GATE_PATH].map((path) => [path, SAMPLE_FILES[path].replace("run: node --test", () => run)]),
  );
}

/** Node starts a process for each test file, which would be most of these tests' time. */
function inOneProcess(files: FileChanges): FileChanges {
  const quicker = ([path, text]: [string, unknown]) => [
    path,
    typeof text === "string" && path.endsWith(".yml")
      ? text.replaceAll("node --test", "$& --test-isolation=none")
      : text,
  ];
  return Object.fromEntries(Object.entries(files).map(quicker));
}

export interface SceneOptions {
  model?: ModelScript;
  reviewer?: ModelScript;
  config?: string;
  /** Added to the sample's default branch. Null leaves a file out. */
  files?: FileChanges;
  github?: Options;
  /** The operator's settings. Sweeps are off unless these turn them on. */
  env?: Record<string, string>;
  /** The scene closes it. Default: an empty one. */
  database?: Database;
}

/** The real App between the stand-in and a scripted model, reached only through signed webhooks. */
export async function scene(options: SceneOptions = {}) {
  const github = await startGitHub({ steadyScript: "node --test --test-isolation=none", ...options.github });
  const model = options.model ? await startModelServer(options.model, options.reviewer) : null;
  const decisions: { directive: string; reason: string; head: string; pull: string }[] = [];
  const errors: string[] = [];
  const warnings: string[] = [];
  const log = createLog("info", scrubber({}), {
    write(line) {
      const entry = JSON.parse(line);
      if (entry.directive) decisions.push(entry);
      else if (entry.job && entry.level >= 40) (entry.level === 40 ? warnings : errors).push(entry.msg);
    },
  });
  const database = options.database ?? (await vacantDatabase());

  async function boot(env = {}) {
    const settings = readSettings({
      ...appEnvironment(github),
      LATERAL_SWEEP_SECONDS: "0",
      ...options.env,
      ...env,
    });
    const modelEnv = model ? { OPENAI_BASE_URL: model.url, LATERAL_MODEL: "scripted" } : {};
    const started = await startApp(settings, database, modelFromEnvironment(modelEnv), log);
    github.sendWebhooksTo(`${started.url}${settings.WEBHOOK_PATH}`);
    const stop = async () => {
      github.sendWebhooksTo(null);
      await started.stop();
    };
    return { ...started, stop, hasWorkers: settings.LATERAL_WORKERS > 0 };
  }
  let app = await boot();
  onTestFinished(async () => {
    await model?.close();
    await app.stop();
    await Promise.all([github.close(), database.close()]);
    expect(github.violations).toEqual([]);
    expect(errors).toEqual([]);
  });

  const awaitsMerge = (number: number) =>
    decisions.findLast(({ pull }) => pull.endsWith(`#${number}`))?.reason === AWAITS_MERGE;

  async function isBusy() {
    // One statement, because work passes from a job to a timer and back.
    const { rows } = await database.executeSql(
      `SELECT NULL AS timer FROM lateral_queue.job WHERE state = 'active' OR state < 'active' AND start_after <= now()
       UNION ALL SELECT number FROM lateral_app.pulls WHERE wake_at IS NOT NULL`,
    );
    return app.hasWorkers && rows.some(({ timer }) => timer === null || awaitsMerge(timer));
  }

  const traffic = () => github.requests.length + github.deliveries.length;

  /** Asking the database is dear, and needless while requests still flow. */
  async function lull() {
    for (let seen = -1; seen !== traffic(); await sleep(15)) seen = traffic();
  }

  /** Waits until neither side has anything left to do, but for the long timers that only guard against lost events. */
  async function settle() {
    for (let seen = -1; seen !== traffic(); ) {
      seen = traffic();
      await github.idle();
      while (await isBusy()) await lull();
    }
  }

  const config = options.config === undefined ? {} : { ".github/lateral.yml": options.config };
  const files = Object.entries({ ...SAMPLE_FILES, ...config, ...options.files }).filter(
    ([, text]) => text !== null,
  );
  const collaborators = { alice: "write", mara: "maintain", tom: "triage" } as const;
  const repo = await github.createRepository({
    owner: "acme",
    name: "shop",
    files: inOneProcess(Object.fromEntries(files)),
    collaborators,
  });
  await settle();

  const ownComments = (pull: PullRequest) => pull.comments.filter(({ user }) => user === github.app.login);
  function body(pull: PullRequest) {
    expect(ownComments(pull)).toHaveLength(1);
    return ownComments(pull)[0].body;
  }

  async function open(extra: object = {}) {
    const pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...SAMPLE_PUSHES[0], ...extra });
    await settle();
    return pull;
  }

  async function push(pull: PullRequest, change: Parameters<PullRequest["push"]>[0]) {
    await pull.push(change);
    await settle();
  }

  return {
    github,
    repo,
    decisions,
    warnings,
    /** A test that expects errors takes them out. */
    errors,
    modelRequests: model?.requests ?? [],
    reviews: model?.reviews ?? [],
    database,
    url: (path: string) => `${app.url}${path}`,
    webhookUrl: () => `${app.url}/api/github/webhooks`,
    async sweep() {
      await app.services.enqueue([{ kind: "sweep" }]);
      await settle();
    },
    settle,
    open,
    push,
    ownComments,
    /** Opens the sample pull request, and makes all three of its failing pushes. */
    async stuck(extra: object = {}) {
      const pull = await open(extra);
      for (const change of SAMPLE_PUSHES.slice(1)) await push(pull, change);
      return pull;
    },
    /** One red push that holds the fault, for rounds that a command starts. */
    redOnce: (extra: object = {}) =>
      open({ files: { ...SAMPLE_PUSHES[0].files, ...SAMPLE_PUSHES[2].files }, ...extra }),
    async say(pull: PullRequest, text: string, user = "alice") {
      const comment = await pull.comment(user, text);
      await settle();
      return comment;
    },
    /** What a reader sees of the one comment. */
    comment: (pull: PullRequest) => body(pull).replace(/^<!--.*-->\s*/, ""),
    ledger: (pull: PullRequest) => decodeLedger(body(pull)).ledger,
    lastDirective: () => decisions.at(-1)?.directive,
    writes: () =>
      github.requests.filter(({ method, route }) => method !== "GET" && !route.includes("access_tokens")),
    gateRuns: () => repo.runs.filter(({ event }) => event === "workflow_dispatch"),
    scratchRefs: () => repo.refs("refs/lateral/"),
    /** Delivers the latest result of a run again, which makes the App look. */
    async nudge() {
      await github.redeliver(
        github.deliveries.findLast(
          ({ payload }) => payload.action === "completed" && payload.workflow_run?.event === "pull_request",
        ),
      );
      await settle();
    },
    /** Replaces the App with a new one on the same database. */
    async restart(env = {}) {
      await app.stop();
      app = await boot(env);
    },
  };
}

export function diffsIn(comment: string): string[] {
  return [...comment.matchAll(/^(`{3,})diff\n(.*?)\n\1$/gms)].map((match) => `${match[2]}\n`);
}
