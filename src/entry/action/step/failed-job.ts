import { createReadStream } from "node:fs";
import { isAbsolute } from "node:path";
import type { Config } from "../../../core/config.ts";
import type { Check, History, PullRequest, Push } from "../../../core/history.ts";
import type { Tree } from "../../../core/ledger.ts";
import { once } from "../../../core/memo.ts";
import type { PersonaFiles } from "../../../core/persona.ts";
import type { LogArchive, Subject } from "../../../core/ports.ts";
import { forLocalRuns } from "../../../workspace/ports/round.ts";
import { asBaseResult, checkAt } from "../../../workspace/ports/subject.ts";
import type { Commits } from "./commits.ts";
import type { Past } from "./past.ts";
import type { TolerantReads } from "./tolerant-reads.ts";

/** Files that say what gets installed into the job's environment. */
const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|requirements[^/]{0,50}\.txt|pyproject\.toml|setup\.(?:py|cfg)|Gemfile|composer\.json|[^/.]{1,50}\.lockb?)$/;

/** What the default branch says. */
export interface Settings {
  config: Config;
  personaFiles: PersonaFiles;
}

export interface FailedJobFacts extends Settings {
  pullRequest: PullRequest;
  tree: Tree;
  commits: Commits;
  past: Past;
  reads: TolerantReads;
}

/** The failed job as the engine's subject. Its facts are read once, so a tick costs no requests. */
export class FailedJob {
  readonly config: Config;
  readonly commits: Commits;
  pullRequest: PullRequest;
  history: History;
  readonly #facts: FailedJobFacts;

  constructor(facts: FailedJobFacts) {
    this.#facts = facts;
    this.config = forLocalRuns(facts.config);
    this.commits = facts.commits;
    this.pullRequest = facts.pullRequest;
    this.history = facts.past.history;
  }

  /** A push or a closing ends the round. Nothing else about the pull request may change under it. */
  follow(latest: PullRequest): void {
    if (latest.open && latest.head === this.pullRequest.head) return;
    const sha = latest.head;
    const head: Push = { sha, title: "", diffId: null, state: "pending", unfinished: true, checks: [] };
    this.pullRequest = latest;
    this.history = { earlier: [], head, flakes: [], base: null };
  }

  /** CI's own result is the better evidence, so the base runs here only when it has none. */
  async learnBase(): Promise<void> {
    const result = this.history.base === null ? await this.#runBase() : null;
    if (result) this.history = { ...this.history, base: asBaseResult(result) };
  }

  /** A stranger's code has run in this job already, so only a model's tokens are left to guard. */
  subject(hasModel: boolean): Subject {
    const { personaFiles, tree } = this.#facts;
    return {
      config: async () => ({ ok: true, config: this.config }),
      personaFiles: async () => personaFiles,
      pullRequest: async () => ({
        ...this.pullRequest,
        fromStranger: this.pullRequest.fromStranger && hasModel,
      }),
      history: async () => this.history,
      pinTree: async () => ({ state: "pinned", tree }),
      mergeBase: this.commits.mergeBase,
      // A round on this machine costs too few requests to wait for a quota.
      quota: () => null,
    };
  }

  /** A local log is named by its path, and one of GitHub's by its job's number. */
  logs(): LogArchive {
    const { past, reads } = this.#facts;
    return {
      open: async (logId) =>
        isAbsolute(logId)
          ? createReadStream(logId)
          : reads.read("a log", async () => past.logs?.open(logId) ?? null),
      lastGreen: async (check) => {
        const green = await reads.read("the last green run", async () => past.logs?.lastGreen(check));
        if (green) return green;
        const base = await this.#runBase();
        return base?.result === "passed" ? { logId: base.logId, url: null } : null;
      },
    };
  }

  /** The base runs with this change's dependencies installed, so where those differ it would prove nothing. */
  readonly #runBase = once(async (): Promise<Check | null> => {
    const { commits, tree } = this.#facts;
    const base = tree.base === tree.commit ? null : await commits.runnable(tree.base);
    const diff = base && (await commits.reader.diff(tree.base, tree.commit));
    return base && diff && !diff.some(({ path }) => MANIFEST.test(path)) ? checkAt(commits.lab, base) : null;
  });
}
