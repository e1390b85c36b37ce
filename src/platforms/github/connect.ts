import { type Config, DEFAULT_CONFIG } from "../../core/config.ts";
import { once } from "../../core/memo.ts";
import type { CheckRunner } from "../../core/ports.ts";
import { unique } from "../../core/text.ts";
import { withOwnPersonas } from "../../personas/personas.ts";
import type { Ports } from "../../triage/ports.ts";
import { Api, type RepositoryName, type Requester } from "./api.ts";
import { CommentBoard } from "./board.ts";
import { gitHubCi } from "./ci.ts";
import { dispatchRunner } from "./dispatch-runner.ts";
import { Dispatches } from "./dispatches.ts";
import { gitHubSettings } from "./files.ts";
import { gitHubHost } from "./host.ts";
import { Logs, type ReadingCache, readingsInMemory } from "./logs.ts";
import { fetchPull } from "./pull.ts";
import { gitHubReader } from "./reader.ts";
import { ReplyCache } from "./reply-cache.ts";
import type { FlakeMemory } from "./shared-flakes.ts";
import { scratchFolder } from "./trial-names.ts";
import { workflowRunner } from "./workflow-runner.ts";

export type GitHubPorts = Pick<Ports, "settings" | "host" | "ci" | "board" | "reader" | "checks">;

/** What an entry point with a database remembers about a repository. */
export interface Memory {
  readings?: ReadingCache;
  flakes?: FlakeMemory;
}

/** Holds what is worth keeping between ticks, and makes the ports for each. */
export class GitHubConnector {
  readonly #replies: ReplyCache;
  readonly #readings = readingsInMemory();
  readonly #now: () => number;

  constructor(replies = new ReplyCache(), now: () => number = Date.now) {
    this.#now = now;
    this.#replies = replies;
  }

  api(octokit: Requester, repository: RepositoryName): Api {
    return new Api(octokit, repository, this.#replies);
  }

  /** The ports see the pull request as it is when first asked, so each tick needs its own. */
  ports(
    api: Api,
    number: number,
    self: { login: string; personas: string[]; startsCi?: boolean },
    { readings = this.#readings, flakes }: Memory = {},
  ): GitHubPorts {
    const logs = new Logs(api, readings);
    const pull = once(() => fetchPull(api, number));
    const settings = gitHubSettings(api);
    const ci = gitHubCi(api, logs, pull, flakes);
    const config = async (): Promise<Config> => {
      const parsed = await settings.config();
      return parsed.ok ? parsed.config : DEFAULT_CONFIG;
    };
    const personaNames = async (): Promise<string[]> => {
      const own = withOwnPersonas([], await settings.personaFiles()).personas;
      return unique([...self.personas, ...own.map(({ name }) => name)]);
    };
    const dispatches = new Dispatches(api, scratchFolder(number), this.#now);
    const runners = {
      workflow: workflowRunner(api, logs, dispatches, pull, async () => (await config()).gateWorkflow),
      dispatch: dispatchRunner(api, logs, dispatches, pull, ci.failing),
    };
    const runner = async (): Promise<CheckRunner> => runners[(await config()).gate];
    return {
      settings,
      host: { ...gitHubHost(api, pull, ci.ranMerged), startsCi: self.startsCi },
      ci,
      board: new CommentBoard(api, number, self.login, personaNames),
      reader: gitHubReader(api),
      checks: {
        status: async () => (await runner()).status(),
        start: async (trial, since) => (await runner()).start(trial, since),
        poll: async (query) => (await runner()).poll(query),
        cleanup: async () => (await runner()).cleanup(),
      },
    };
  }
}
