// A stateful GitHub on loopback, with GitHub's awkward habits: a fork's runs name no pull request, `mergeable` is null
// at first, the merge ref lags behind the base, logs expire or never exist, filtered lists can be stale, and a write
// can take effect and still answer 502. It does not emulate path filters, reusable workflows, actions other than
// checkout and set-up, `fail-fast`, concurrency groups, secrets, the approval of a fork's runs, or the rule that a
// push with GITHUB_TOKEN starts no run.
// After adding a route, run scripts/extract-github-spec.ts.
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Run } from "./actions/run.ts";
import { Api, type Fault, type FaultChooser, type RecordedRequest } from "./http/api.ts";
import { Downloads } from "./http/downloads.ts";
import type { Delivery, SignedWebhook } from "./http/webhooks.ts";
import type { App, Permissions } from "./state/app.ts";
import type { Installation } from "./state/installation.ts";
import { removeRepository, uninstall } from "./state/removal.ts";
import { Repository, type RepositoryOptions } from "./state/repository.ts";
import { type Options, World } from "./state/world.ts";

export type { Job, Run } from "./actions/run.ts";
export type { FileChange, FileChanges } from "./git/git-repository.ts";
export type { Comment, Reaction } from "./state/comments.ts";
export type { PullRequest, PullRequestOptions } from "./state/pull-request.ts";
export type {
  App,
  Delivery,
  Fault,
  FaultChooser,
  Options,
  Permissions,
  RecordedRequest,
  Repository,
  RepositoryOptions,
  SignedWebhook,
};

/** A stateful GitHub on loopback, with real git repositories and workflows that really run. */
export interface GitHub {
  /** The REST API, which also answers under /api/v3. */
  url: string;
  app: App;
  /** API calls in order of arrival, without downloads. */
  requests: RecordedRequest[];
  /** Webhooks in order of sending, with those that were dropped. */
  deliveries: Delivery[];
  /** Whatever broke GitHub's description or is not emulated. A test should end with none. */
  violations: string[];
  createRepository(options: RepositoryOptions): Promise<Repository>;
  /** An installation token, without the JWT exchange. */
  issueToken(options?: { login?: string; permissions?: Permissions; installationId?: number }): string;
  /** Default: `app.installationId`. */
  installation(id?: number): Installation;
  /** Sends `installation.deleted`. Its tokens stop working, and it gets no new ones. */
  uninstall(installationId?: number): void;
  /** Takes the repository out of its installation, and sends `installation_repositories.removed`. */
  removeRepository(repository: Repository): void;
  onWebhook(listener: (webhook: SignedWebhook) => void): void;
  /** Hears of each API call as it is answered. */
  onRequest(listener: (request: RecordedRequest) => void): void;
  /** Null drops them. */
  sendWebhooksTo(url: string | null): void;
  /** Sends the same payload under the same id, and waits for the answer. */
  redeliver(delivery: Delivery): Promise<Delivery>;
  /** Waits until no run is queued or running and no webhook is in flight. Held runs do not count. */
  idle(): Promise<void>;
  /** Keeps matching new runs and re-runs queued until the returned function is called. */
  holdRuns(matches?: (run: Run) => boolean): () => void;
  failNext(fault: Fault): void;
  chooseFaults(chooser: FaultChooser): void;
  setRateLimitRemaining(remaining: number): void;
  /** Kills the jobs, stops the servers and removes the temporary files. */
  close(): Promise<void>;
}

async function listen(server: Server): Promise<string> {
  // On a busy machine, a client can reuse a connection just as the server drops it for idling.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function startGitHub(options: Options = {}): Promise<GitHub> {
  const world = new World(await realpath(await mkdtemp(join(tmpdir(), "github-stand-in-"))), options);
  const downloads = new Downloads(world);
  const api = new Api(world, downloads);
  const apiServer = createServer((request, response) => {
    api.serve(request, response).catch((error: unknown) => {
      world.crashed(error);
      response.destroy();
    });
  });
  const downloadServer = createServer((request, response) => downloads.serve(request, response));
  world.url = await listen(apiServer);
  world.downloadUrl = await listen(downloadServer);

  return {
    url: world.url,
    app: world.app,
    requests: api.requests,
    deliveries: world.webhooks.deliveries,
    violations: world.violations,
    async createRepository(repositoryOptions) {
      const repository = new Repository(world, repositoryOptions);
      world.repositories.push(repository);
      world.repositoriesByName.set(`${repository.owner}/${repository.name}`.toLowerCase(), repository);
      await repository.commit({ message: "Initial commit", files: repositoryOptions.files });
      return repository;
    },
    issueToken: ({ login = world.app.login, permissions = world.app.permissions, installationId } = {}) =>
      world.issueToken(login, { metadata: "read", ...permissions }, world.installation(installationId)).token,
    installation: (id) => world.installation(id),
    uninstall: (id) => uninstall(world, world.installation(id)),
    removeRepository,
    onWebhook: (listener) => void world.webhooks.listeners.push(listener),
    onRequest: (listener) => void api.listeners.push(listener),
    sendWebhooksTo: (url) => world.webhooks.sendTo(url),
    redeliver(delivery) {
      const sent = world.webhooks.deliver(delivery);
      world.track(sent);
      return sent;
    },
    idle: () => world.idle(),
    holdRuns: (matches = () => true) => world.scheduler.hold(matches),
    failNext: (fault) => api.failNext(fault),
    chooseFaults(chooser) {
      api.chooseFault = chooser;
    },
    setRateLimitRemaining(remaining) {
      world.installation().quota.remaining = remaining;
    },
    async close() {
      for (const server of [apiServer, downloadServer]) server.close().closeAllConnections();
      await world.close();
      await rm(world.dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
