// The fleet has the mix that scale.ts describes, with 20 pull requests in each repository. GitHub's faults are 5xx
// answers and short rate limits, and some come after the request took effect. Sweeps come every 20 s, leases last
// 10 s, and writes are not spaced.
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_CONFIG } from "../../src/core/config.ts";
import { type Audit, type Fleet, nameOf, startFleet } from "../../test/fleet/fleet.ts";
import { type AppProcess, spawnApp, waitUntil } from "../../test/support/app-process.ts";
import { seeded } from "../../test/support/flaky-rounds.ts";
import { deliver } from "./deliver.ts";

const FAULT_RATE = 0.05;
const DROP_RATE = 0.1;
const SHUFFLE_MS = 2_000;
const KILLS = 2;

export interface StormOptions {
  databaseUrl: string;
  pullRequests: number;
  repositories: number;
  installations: number;
  processes: number;
  seed: number;
  sweepSeconds: number;
  /** Low enough to be reached, or the check on them could not fail. */
  dailyTokens: { repository: number; installation: number };
  timeLimitMs: number;
  onProgress?(endedRounds: number, stuckPulls: number): void;
}

export interface StormResult {
  audit: Audit;
  /** Empty when every promise was kept. */
  problems: string[];
  events: { sent: number; dropped: number; unacknowledged: number };
  kills: number;
  /** The errors that the App logged, with their counts. */
  errors: Map<string, number>;
  seconds: number;
}

/** Runs App processes over a fleet while events, GitHub and the processes themselves all misbehave. */
export async function runStorm(options: StormOptions): Promise<StormResult> {
  const began = Date.now();
  const random = seeded(options.seed);
  const fleet = await startFleet({ ...options, faultRate: FAULT_RATE });
  const errors = new Map<string, number>();
  const env = {
    ...fleet.env,
    HOST: "127.0.0.1",
    PORT: "0",
    DATABASE_URL: options.databaseUrl,
    LATERAL_WRITE_GAP_MS: "0",
    LATERAL_LEASE_SECONDS: "10",
    LATERAL_SWEEP_SECONDS: String(options.sweepSeconds),
    LATERAL_DAILY_TOKENS_PER_REPOSITORY: String(options.dailyTokens.repository),
    LATERAL_DAILY_TOKENS_PER_INSTALLATION: String(options.dailyTokens.installation),
  };
  const launch = (): Promise<AppProcess> =>
    spawnApp(env, ({ level, msg }) => {
      const kind = msg.replace(/\d{4,}|\b[0-9a-f]{8,}\b/g, "N");
      if (level >= 50) errors.set(kind, (errors.get(kind) ?? 0) + 1);
    });
  const apps = await Promise.all(Array.from({ length: options.processes }, launch));
  const anyApp = (): AppProcess => apps[Math.floor(random() * apps.length)] as AppProcess;

  const events = { sent: 0, dropped: 0, unacknowledged: 0 };
  fleet.onWebhook((webhook) => {
    events.sent += 1;
    const delays = random() < DROP_RATE ? [] : [random() * SHUFFLE_MS, random() * SHUFFLE_MS];
    if (delays.length === 0) events.dropped += 1;
    for (const delay of delays) {
      setTimeout(async () => {
        if (!(await deliver(anyApp().webhookUrl, webhook))) events.unacknowledged += 1;
      }, delay).unref();
    }
  });

  const stuck = fleet.pulls.filter(({ kind }) => kind === "stuck");
  const deadline = began + options.timeLimitMs;
  let kills = 0;
  // Each kill waits for a random share of the pull requests to have a round, so that it lands amid work.
  async function killAtRandom(): Promise<void> {
    for (const share of Array.from({ length: KILLS }, () => 0.1 + 0.7 * random()).sort()) {
      const started = (): number => stuck.filter((pull) => fleet.stateOf(pull)?.comments.length).length;
      if (!(await waitUntil(() => started() >= share * stuck.length, deadline, 20))) return;
      await sleep(random() * 200);
      const victim = anyApp();
      await victim.stop("SIGKILL");
      kills += 1;
      apps[apps.indexOf(victim)] = await launch();
    }
  }

  try {
    await Promise.all([fleet.play(), killAtRandom(), roundsEnd(fleet, deadline, options.onProgress)]);
    const isDone = (): boolean => problemsIn(fleet.audit(), options).length === 0;
    await waitUntil(isDone, Math.min(deadline, Date.now() + 120_000), 1_000);
    // Late events and one more sweep must change nothing.
    await sleep(SHUFFLE_MS + options.sweepSeconds * 1_000);
    const audit = fleet.audit();
    const problems = [
      ...problemsIn(audit, options),
      ...(apps.every((app) => app.isRunning()) ? [] : ["a process ended by itself"]),
    ];
    return { audit, problems, events, kills, errors, seconds: (Date.now() - began) / 1_000 };
  } finally {
    await Promise.all(apps.map((app) => app.stop("SIGKILL")));
    await fleet.close();
  }
}

function roundsEnd(fleet: Fleet, deadline: number, onProgress: StormOptions["onProgress"]): Promise<boolean> {
  const stuck = fleet.pulls.filter(({ kind }) => kind === "stuck");
  let open = stuck;
  const haveEnded = (): boolean => {
    open = open.filter((pull) => !fleet.tracesOn(pull).roundEnded);
    onProgress?.(stuck.length - open.length, stuck.length);
    return open.length === 0;
  };
  return waitUntil(haveEnded, deadline, 1_000);
}

export function problemsIn(audit: Audit, { dailyTokens }: Pick<StormOptions, "dailyTokens">): string[] {
  const { limits } = DEFAULT_CONFIG;
  const ofPulls = audit.pulls.flatMap((pull) => {
    const isStuck = pull.kind === "stuck";
    const { rounds = [] } = pull.ledger ?? {};
    const { requests, inputTokens, outputTokens } = pull.model;
    const wasUnheard = rounds[0]?.attempts.some(({ outcome }) => outcome === "over-budget");
    const checks = {
      [`has ${pull.comments} comments`]: pull.comments !== (isStuck ? 1 : 0),
      [`has ${rounds.length} rounds`]: rounds.length > 1,
      "has not ended its round": isStuck && !pull.roundEnded,
      [`has no verified idea: ${rounds[0]?.end?.reason}`]:
        pull.roundEnded && pull.verifiedIdeas === 0 && !wasUnheard,
      "has scratch refs": pull.scratchRefs.length > 0,
      [`was re-run ${pull.reruns} times`]: pull.reruns !== (pull.kind === "transient" ? 1 : 0),
      "cost tokens without being stuck": !isStuck && requests > 0,
      "is over its round's limits":
        requests > limits.requestsPerRound ||
        inputTokens + outputTokens > limits.tokensPerRound ||
        (rounds[0]?.usage.trials ?? 0) > limits.trialsPerRound,
    };
    return Object.entries(checks).flatMap(([problem, found]) =>
      found ? [`${nameOf(pull)} ${problem}`] : [],
    );
  });
  const over = (spent: Record<string, number>, budget: number): string[] =>
    Object.entries(spent).flatMap(([name, tokens]) =>
      tokens > budget ? [`${name} spent ${tokens} of ${budget} tokens`] : [],
    );
  return [
    ...ofPulls,
    ...over(audit.tokensByRepository, dailyTokens.repository),
    ...over(audit.tokensByInstallation, dailyTokens.installation),
    ...audit.violations,
  ];
}
