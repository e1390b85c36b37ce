import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Ending } from "../actions/endings.ts";
import type { Conclusion, Job, Run } from "../actions/run.ts";
import { Scheduler } from "../actions/scheduler.ts";
import { Webhooks } from "../http/webhooks.ts";
import { type App, createApp, type Permissions } from "./app.ts";
import type { Annotation } from "./checks.ts";
import { Installation } from "./installation.ts";
import type { Repository } from "./repository.ts";

export interface ScriptedJob {
  conclusion: Conclusion;
  output: string;
  /** Takes the place of `conclusion`. */
  ending?: Ending;
  /** A failed check run that one of its steps makes, as test reporters do. */
  report?: { name: string; annotations: Annotation[] };
}

export interface Options {
  /** Caps every page, whatever `per_page` asks for. */
  maxPageSize?: number;
  /** Default: `default_permissions` in app.yml, or everything without that file. */
  permissions?: Permissions;
  /** The webhooks that the App subscribes to. Default: `default_events` in app.yml, or all. */
  events?: string[];
  /** How long a dispatched run takes to appear in lists and to start. */
  dispatchDelayMs?: number;
  /** As GitHub Enterprise Server before 3.20, whose dispatch does not know `return_run_details`. */
  oldDispatch?: boolean;
  /** Whether a ref outside `refs/heads/` is held to the workflows permission too, which is not known of GitHub. */
  guardsEveryRef?: boolean;
  /** Caps every job's `timeout-minutes`, so that a patch that never ends does not hold a runner for long. */
  jobTimeoutMs?: number;
  /** Requests an hour for each installation. Default: 5,000. */
  rateLimit?: number;
  /**
   * For very many pull requests, with `scriptJob`: nothing is checked against GitHub's description, `requests` and
   * `deliveries` stay empty, and a repository reaches the disk only when git has to read it.
   */
  lean?: boolean;
  /** Gives a job's result without running its steps, for tests that need very many jobs. */
  scriptJob?(run: Run, job: Job): ScriptedJob | Promise<ScriptedJob>;
  /**
   * A script whose result depends only on the attempt and on the files outside `.github`. As a job's first script, it
   * really runs once in this process for each of those, and after that its output is played back.
   */
  steadyScript?: string;
}

export interface User {
  id: number;
  login: string;
  isBot: boolean;
}

export interface Token {
  login: string;
  permissions: Permissions;
  expiresAt: number;
  /** Null for the App itself. */
  installation: Installation | null;
}

/** Everything that one stand-in knows. */
export class World {
  url = "";
  downloadUrl = "";
  readonly dir: string;
  readonly options: Options;
  readonly app: App;
  readonly users = new Map<string, User>();
  readonly tokens = new Map<string, Token>();
  readonly installations = new Map<number, Installation>();
  readonly repositories: Repository[] = [];
  /** By "owner/name" in lower case. */
  readonly repositoriesByName = new Map<string, Repository>();
  readonly violations: string[] = [];
  readonly webhooks = new Webhooks(this);
  readonly scheduler = new Scheduler(this);
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;
  readonly #busy = new Set<Promise<unknown>>();
  // Real run and comment ids no longer fit in 32 bits.
  #lastId = 20_000_000_000;

  constructor(dir: string, options: Options) {
    this.dir = dir;
    this.options = options;
    this.app = createApp(options);
    this.user(this.app.login);
    this.installation();
    setMaxListeners(0, this.closed);
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** An account exists from the first time that a test names it. */
  user(login: string, isBot = login.endsWith("[bot]")): User {
    const user = this.users.get(login.toLowerCase()) ?? { id: 1000 + this.users.size, login, isBot };
    user.isBot ||= isBot;
    this.users.set(login.toLowerCase(), user);
    return user;
  }

  /** An installation exists from the first time that a test names it. */
  installation(id = this.app.installationId): Installation {
    const installation = this.installations.get(id) ?? new Installation(id, this.options.rateLimit);
    this.installations.set(id, installation);
    return installation;
  }

  issueToken(
    login: string,
    permissions: Permissions,
    installation = this.installation(),
  ): Token & { token: string } {
    const parts = [24, 240, 64].map((size) => randomBytes(size).toString("base64url"));
    const token = `ghs_${this.app.id}_eyJ${parts.join(".")}`;
    const issued = { token, login, permissions, installation, expiresAt: Date.now() + 3_600_000 };
    this.tokens.set(token, issued);
    return issued;
  }

  /** Background work, which `idle` waits for. A crash in it is a fault of the stand-in, and is reported. */
  track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error: unknown) => this.closed.aborted || this.crashed(error))
      .finally(() => this.#busy.delete(tracked));
    this.#busy.add(tracked);
  }

  crashed(error: unknown): void {
    this.violations.push(`the stand-in failed: ${error instanceof Error ? error.stack : error}`);
  }

  async idle(): Promise<void> {
    while (this.#busy.size > 0) await Promise.all(this.#busy);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.idle();
  }
}
