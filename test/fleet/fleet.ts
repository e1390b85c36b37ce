import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST } from "../../examples/demo/sample.ts";
import {
  type FileChanges,
  type GitHub,
  type PullRequest,
  type Repository,
  type SignedWebhook,
  startGitHub,
} from "../stand-in/index.ts";
import { seeded } from "../support/flaky-rounds.ts";
import { NO_TRACES, type Traces, Traffic, tracesOn } from "./audit.ts";
import { type FaultKind, Faults } from "./faults.ts";
import { type Spend, startFleetModel, titleOf } from "./model.ts";
import { PUSHES, type PullKind, runTests } from "./shop.ts";

export type { PullKind, SignedWebhook };

export interface FleetOptions {
  repositories: number;
  /** In all, dealt out to the repositories in turn. */
  pullRequests: number;
  installations: number;
  seed: number;
  /** The share of API calls that fail. */
  faultRate: number;
  /** Requests an hour for each installation. Default: too many to run out. */
  rateLimit?: number;
  /** Repeated as needed. Default: of every ten, three are stuck, four green, two progressing and one transient. */
  kinds?: PullKind[];
  /** Added to every default branch, such as `.github/lateral.yml`. */
  files?: FileChanges;
  /** How long a dispatched run takes to appear in lists. */
  dispatchDelayMs?: number;
}

export interface FleetPull {
  owner: string;
  repo: string;
  number: number;
  installationId: number;
  kind: PullKind;
}

export interface Audit {
  pulls: (FleetPull & Traces & { model: Spend })[];
  /** What the model answered, by "owner/repo". */
  tokensByRepository: Record<string, number>;
  tokensByInstallation: Record<number, number>;
  requests: number;
  notModified: number;
  requestsByRoute: Record<string, number>;
  faults: Record<FaultKind, number>;
  /** Calls that the stand-in does not serve, and its own crashes. */
  violations: string[];
}

/** Many repositories and pull requests on a lean stand-in, with scripted CI and a scripted model, all on loopback. */
export interface Fleet {
  /** Points an App process at this GitHub and this model. */
  env: Record<string, string>;
  github: GitHub;
  pulls: FleetPull[];
  /** The stand-in's own pull request, once `play` has opened it. */
  stateOf(pull: FleetPull): PullRequest | undefined;
  /** Makes every first push, then every second, and so on. Resolves when their runs have ended. */
  play(afterWave?: () => Promise<void>): Promise<void>;
  onWebhook(listener: (webhook: SignedWebhook) => void): void;
  setFaultRate(rate: number): void;
  /** Requests that arrive while this is on are never answered. */
  hang(hanging: boolean): void;
  uninstall(installationId: number): void;
  tracesOn(pull: FleetPull): Audit["pulls"][number];
  audit(): Audit;
  close(): Promise<void>;
}

const MIX = "stuck green progressing stuck green transient stuck green progressing green".split(
  " ",
) as PullKind[];
const LATER_RUN_MS = 5;

export async function startFleet(options: FleetOptions): Promise<Fleet> {
  const github = await startGitHub({
    lean: true,
    rateLimit: options.rateLimit ?? 10_000_000,
    dispatchDelayMs: options.dispatchDelayMs,
    async scriptJob(run) {
      if (run.event === "workflow_dispatch" || run.attempt > 1) await sleep(LATER_RUN_MS);
      return runTests(run);
    },
  });
  const model = await startFleetModel();
  const faults = new Faults(options.seed, options.faultRate);
  const traffic = new Traffic();
  github.chooseFaults(faults.choose);
  github.onRequest(traffic.count);

  const homes = await dealPulls(github, options);
  const pulls = [...homes.keys()];
  const stateOf = (pull: FleetPull) => homes.get(pull)?.pulls[pull.number - 1];

  async function push(pull: FleetPull, index: number): Promise<void> {
    const change = PUSHES[pull.kind][index];
    if (!change) return;
    // The message keeps the commits of different pull requests apart.
    const own = { ...change, message: `${change.message}\n\nFor ${nameOf(pull)}.` };
    const opening = {
      ...SAMPLE_PULL_REQUEST,
      branch: `${pull.kind}-${pull.number}`,
      title: titleOf(nameOf(pull)),
    };
    await (stateOf(pull)?.push(own) ?? homes.get(pull)?.openPullRequest({ ...opening, ...own }));
    await nextTurn();
  }

  function auditOf(pull: FleetPull): Audit["pulls"][number] {
    const state = stateOf(pull);
    return { ...pull, ...(state ? tracesOn(state, traffic) : NO_TRACES), model: model.spendOn(nameOf(pull)) };
  }

  return {
    env: {
      APP_ID: String(github.app.id),
      PRIVATE_KEY: github.app.privateKey,
      WEBHOOK_SECRET: github.app.webhookSecret,
      GHE_HOST: new URL(github.url).host,
      GHE_PROTOCOL: "http",
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: "scripted",
      LATERAL_MODEL: "scripted",
    },
    github,
    pulls,
    stateOf,
    async play(afterWave) {
      for (const index of PUSHES.stuck.keys()) {
        for (const pull of pulls) await push(pull, index);
        await afterWave?.();
      }
    },
    onWebhook: github.onWebhook,
    setFaultRate(rate) {
      faults.rate = rate;
    },
    hang(hanging) {
      faults.hangs = hanging;
      model.hang(hanging);
    },
    uninstall: github.uninstall,
    tracesOn: auditOf,
    audit() {
      const audited = pulls.map(auditOf);
      return {
        pulls: audited,
        tokensByRepository: tokensBy(audited, ({ owner, repo }) => `${owner}/${repo}`),
        tokensByInstallation: tokensBy(audited, ({ installationId }) => installationId),
        requests: traffic.requests,
        notModified: traffic.notModified,
        requestsByRoute: { ...traffic.byRoute },
        faults: { ...faults.counts },
        violations: [...github.violations],
      };
    },
    async close() {
      await github.close();
      await model.close();
    },
  };
}

export function nameOf({ owner, repo, number }: FleetPull): string {
  return `${owner}/${repo}#${number}`;
}

/** Makes the repositories, and gives each pull request that is to come with its own. */
async function dealPulls(github: GitHub, options: FleetOptions): Promise<Map<FleetPull, Repository>> {
  const { pullRequests, kinds = MIX } = options;
  const repositories: Repository[] = [];
  for (let index = 0; index < options.repositories; index++) {
    const account = index % options.installations;
    repositories.push(
      await github.createRepository({
        owner: `owner-${account + 1}`,
        name: `shop-${index + 1}`,
        installationId: github.app.installationId + account,
        files: { ...SAMPLE_FILES, ...options.files },
        collaborators: { [SAMPLE_PULL_REQUEST.author]: "write" },
      }),
    );
  }
  await github.idle();

  const random = seeded(options.seed);
  const shuffled = Array.from({ length: pullRequests }, (_, index) => ({
    kind: kinds[index % kinds.length] as PullKind,
    place: random(),
  })).sort((left, right) => left.place - right.place);
  return new Map(
    shuffled.map(({ kind }, index) => {
      const repository = repositories[index % repositories.length] as Repository;
      const { owner, name: repo, installation } = repository;
      const number = Math.floor(index / repositories.length) + 1;
      return [{ owner, repo, number, installationId: installation?.id ?? 0, kind }, repository];
    }),
  );
}

function tokensBy(
  pulls: Audit["pulls"],
  keyOf: (pull: FleetPull) => string | number,
): Record<string, number> {
  const totals: Record<string, number> = {};
  for (const pull of pulls) {
    totals[keyOf(pull)] = (totals[keyOf(pull)] ?? 0) + pull.model.inputTokens + pull.model.outputTokens;
  }
  return totals;
}
