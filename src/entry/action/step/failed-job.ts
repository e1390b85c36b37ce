import { isAbsolute } from "node:path";
import type { Config } from "../../../core/config.ts";
import type { History } from "../../../core/history.ts";
import { asBaseResult, blankHistory } from "../../../core/history.ts";
import type { PersonaFiles } from "../../../core/persona.ts";
import type { Ports, PullRequest } from "../../../triage/ports.ts";
import type { Machine } from "./machine.ts";
import type { Past } from "./past.ts";
import type { TolerantReads } from "./tolerant-reads.ts";

/** What the default branch says. */
export interface Settings {
  config: Config;
  personaFiles: PersonaFiles;
}

export interface FailedJobFacts extends Settings {
  pullRequest: PullRequest;
  machine: Machine;
  past: Past;
  reads: TolerantReads;
}

/** The failed job as a pull request's CI. Its facts are read once, so a tick costs no requests. */
export class FailedJob {
  readonly config: Config;
  readonly machine: Machine;
  pullRequest: PullRequest;
  #history: History;
  readonly #facts: FailedJobFacts;

  constructor(facts: FailedJobFacts) {
    this.#facts = facts;
    this.config = facts.config;
    this.machine = facts.machine;
    this.pullRequest = facts.pullRequest;
    this.#history = facts.past.history;
  }

  /** A push or a closing ends the round. Nothing else about the pull request may change under it. */
  follow(latest: PullRequest): void {
    if (latest.open && latest.head === this.pullRequest.head) return;
    this.pullRequest = latest;
    this.#history = blankHistory(latest.head, "pending");
  }

  /** CI's own result is the better evidence, so the base runs here only when it has none. */
  async learnBase(): Promise<void> {
    const result = this.#history.base === null ? await this.machine.baseCheck() : null;
    if (result) this.#history = { ...this.#history, base: asBaseResult(result) };
  }

  /** A stranger's code has run in this job already, so only a model's tokens are left to guard. */
  ports(hasModel: boolean): Pick<Ports, "settings" | "host" | "ci"> {
    const { personaFiles, past, reads } = this.#facts;
    const { tree, ports: here } = this.machine;
    return {
      settings: {
        config: async () => ({ ok: true, config: this.config }),
        personaFiles: async () => personaFiles,
      },
      host: {
        pullRequest: async () => ({
          ...this.pullRequest,
          fromStranger: this.pullRequest.fromStranger && hasModel,
        }),
        pinTree: async () => ({ state: "pinned", tree }),
        mergeBase: here.mergeBase,
        // A round on this machine costs too few requests to wait for a quota.
        quota: () => null,
      },
      ci: {
        history: async () => this.#history,
        // A local log is named by its path, and one of GitHub's by its job's number.
        openLog: (logId) =>
          isAbsolute(logId) ? here.logs.openLog(logId) : reads.read("a log", () => past.logs.openLog(logId)),
        lastGreen: async (check) =>
          (await reads.read("the last green run", () => past.logs.lastGreen(check))) ??
          here.logs.lastGreen(check),
      },
    };
  }
}
