import { setTimeout as sleep } from "node:timers/promises";
import type { Probot } from "probot";
import type { Api, Requester } from "../../platforms/github/api.ts";
import { GitHubConnector } from "../../platforms/github/connect.ts";
import { installationClient } from "../../platforms/github/installation-client.ts";
import { appLogin } from "../../platforms/github/installations.ts";
import { patientClient } from "../../platforms/github/patient-client.ts";
import { ReplyCache } from "../../platforms/github/reply-cache.ts";
import type { Database } from "./database/database.ts";
import { bookWrite, pauseInstallation } from "./database/installations.ts";
import type { RepositoryAddress } from "./database/repositories.ts";
import type { Lease } from "./lease.ts";
import type { Settings } from "./settings.ts";

/** A shorter rate limit is over before other processes would hear of it. */
const SHARED_PAUSE_MS = 5_000;
/** GitHub often asks for a minute. Anything longer is not worth holding a worker for. */
const LONGEST_WAIT_MS = 65_000;

/** Makes each job's GitHub client. It keeps to the installation's limits, and writes only while its lease holds. */
export class Clients {
  readonly connector: GitHubConnector;
  /** What the current sweep has seen of each installation's quota. */
  readonly quotas = new Map<number, Api["quota"]>();
  readonly #probot: Probot;
  readonly #database: Database;
  readonly #writeGapMs: number;
  /** By installation; null stands for the App itself. */
  readonly #limitedUntil = new Map<number | null, number>();
  #login: string | undefined;

  constructor(probot: Probot, database: Database, settings: Settings) {
    this.connector = new GitHubConnector(new ReplyCache(settings.LATERAL_CACHE_MB));
    this.#probot = probot;
    this.#database = database;
    this.#writeGapMs = settings.LATERAL_WRITE_GAP_MS;
  }

  async ownLogin(lease: Lease): Promise<string> {
    this.#login ??= await appLogin(await this.asApp(lease));
    return this.#login;
  }

  async asApp(lease: Lease): Promise<Requester> {
    return this.#patient(await this.#probot.auth(), null, lease);
  }

  async asInstallation(id: number, lease: Lease): Promise<Requester> {
    return this.#patient(await installationClient(this.#probot, id), id, lease);
  }

  async api({ installationId, owner, repo }: RepositoryAddress, lease: Lease): Promise<Api> {
    return this.connector.api(await this.asInstallation(installationId, lease), { owner, repo });
  }

  #patient(client: Requester, id: number | null, lease: Lease): Requester {
    const limitedUntil = (): number => this.#limitedUntil.get(id) ?? 0;
    const onLimit = async (until: number): Promise<void> => {
      this.#limitedUntil.set(id, Math.max(until, limitedUntil()));
      if (id !== null && until - Date.now() > SHARED_PAUSE_MS)
        await pauseInstallation(this.#database, id, until);
    };
    const beforeWrite = async (): Promise<void> => {
      const wait =
        id !== null && this.#writeGapMs > 0 ? await bookWrite(this.#database, id, this.#writeGapMs) : 0;
      if (wait > 0) await sleep(wait, undefined, { signal: lease.signal });
      await lease.confirm();
    };
    return patientClient(
      client,
      { limitedUntil, onLimit, longestWaitMs: LONGEST_WAIT_MS, beforeWrite },
      lease.signal,
    );
  }
}
