import { setTimeout as sleep } from "node:timers/promises";
import { styleText } from "node:util";
import { CONFIG_PATH } from "../../src/core/config.ts";
import { shortSha } from "../../src/core/text.ts";
import type { Ledger } from "../../src/triage/ledger.ts";
import { decodeLedger } from "../../src/triage/ledger-block.ts";
import { type GitHub, type PullRequest, startGitHub } from "../../test/stand-in/index.ts";
import type { AppProcess, LogEntry } from "../../test/support/app-process.ts";
import { startApp } from "./app-process.ts";
import { SAMPLE_FILES, SAMPLE_PULL_REQUEST, SAMPLE_PUSHES } from "./sample.ts";

const WARNING = 40;
const ERRORS_TOLERATED = 3;

export interface Ending {
  /** The comment as a reader sees it, without its hidden ledger. */
  comment: string;
  ledger: Ledger;
}

/** Pushes three failing attempts past the real App, and narrates what it decides. */
export async function playStory(env: NodeJS.ProcessEnv, config: string | null): Promise<Ending> {
  // A model's patch can loop for ever.
  const github = await startGitHub({ jobTimeoutMs: 60_000 });
  const log: LogEntry[] = [];
  let app: AppProcess | undefined;
  const close = async (): Promise<void> => {
    await app?.stop();
    await github.close();
  };
  const interrupt = (): void => void close().finally(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);

  async function until<T>(find: () => T | undefined): Promise<T> {
    for (let found = find(); ; found = find()) {
      if (found !== undefined) return found;
      if (!app?.isRunning()) throw new Error("The App stopped.");
      if (log.filter(({ level }) => level > WARNING).length > ERRORS_TOLERATED)
        throw new Error("The App keeps failing.");
      await sleep(100);
    }
  }

  try {
    const files = { ...SAMPLE_FILES, ...(config === null ? {} : { [CONFIG_PATH]: config }) };
    const repo = await github.createRepository({
      owner: "acme",
      name: "shop",
      files,
      collaborators: { alice: "write" },
    });
    app = await startApp(github, env, (entry) => narrate(entry, log));
    await github.idle();

    let pull: PullRequest | undefined;
    for (const [index, push] of SAMPLE_PUSHES.entries()) {
      console.log(styleText("bold", `\nPush ${index + 1}: ${push.message}`));
      if (pull) await pull.push(push);
      else pull = await repo.openPullRequest({ ...SAMPLE_PULL_REQUEST, ...push });
      const { head } = pull;
      await github.idle();
      await until(() =>
        log.find((entry) => entry.head === head && entry.reason !== undefined && !isWaitingForCi(entry)),
      );
    }
    const ending = await until(() => endingOf(pull, github));
    if (github.violations.length > 0)
      throw new Error(`The stand-in objects:\n${github.violations.join("\n")}`);
    return ending;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await close();
  }
}

function isWaitingForCi({ directive, reason }: LogEntry): boolean {
  return directive === "WAIT" && Boolean(reason?.startsWith("CI "));
}

function narrate(entry: LogEntry, log: LogEntry[]): void {
  const last = log.findLast(({ directive }) => directive !== undefined);
  log.push(entry);
  const { directive, reason, head = "", level, msg } = entry;
  if (directive === undefined) {
    if (level >= WARNING || /model|personas/i.test(msg)) console.log(msg);
  } else if (reason !== last?.reason || head !== last?.head) {
    const colour = directive === "UNSTUCK" ? "magenta" : directive === "WAIT" ? "gray" : "cyan";
    console.log(`  ${shortSha(head)}  ${styleText(colour, directive.padEnd(8))}  ${reason}`);
  }
}

/** The App would wait out a model's outage for many minutes. The story ends with what it has by then. */
function endingOf(pull: PullRequest | undefined, github: GitHub): Ending | undefined {
  const body = pull?.comments.find(({ user }) => user === github.app.login)?.body;
  const block = body === undefined ? undefined : decodeLedger(body);
  if (body === undefined || block?.kind !== "ledger") return undefined;
  const { ledger } = block;
  const round = ledger.rounds.at(-1);
  const stalled = round?.outage?.retryAt && ledger.candidates.every(({ verdict }) => verdict !== null);
  // A comment without a round says why there is none, and nothing more will come.
  return round && !round.end && !stalled
    ? undefined
    : { comment: body.slice(body.indexOf("\n")).trim(), ledger };
}
