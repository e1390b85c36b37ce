import { type Config, DEFAULT_CONFIG } from "../../core/config.ts";
import { once } from "../../core/memo.ts";
import type { Board, CheckRunner, LogArchive, RepoReader, Subject } from "../../core/ports.ts";
import { unique } from "../../core/text.ts";
import { withOwnPersonas } from "../../personas/personas.ts";
import { Api, type RepositoryName, type Requester } from "./api.ts";
import { CommentBoard } from "./board.ts";
import { dispatchRunner } from "./dispatch-runner.ts";
import { HistoryReader } from "./history.ts";
import { gitHubLogArchive } from "./log-archive.ts";
import { Logs, type ReadingCache, readingsInMemory } from "./logs.ts";
import { fetchPull, toPullRequest } from "./pull.ts";
import { gitHubReader } from "./reader.ts";
import { ReplyCache } from "./reply-cache.ts";
import { ciRunner } from "./runner.ts";
import { type FlakeMemory, withSharedFlakes } from "./shared-flakes.ts";
import { gitHubSubject } from "./subject.ts";

export interface GitHubPorts {
  subject: Subject;
  reader: RepoReader;
  logs: LogArchive;
  runner: CheckRunner;
  board: Board;
}

/** What an entry point with a database remembers about a repository. */
export interface Memory {
  readings?: ReadingCache;
  flakes?: FlakeMemory;
}

/** Holds what is worth keeping between ticks, and makes the ports for each. */
export class GitHubConnector {
  readonly #replies: ReplyCache;
  readonly #readings = readingsInMemory();

  constructor(replies = new ReplyCache()) {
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
    const subject = gitHubSubject(api, logs, pull);
    const config = async (): Promise<Config> => {
      const parsed = await subject.config();
      return parsed.ok ? parsed.config : DEFAULT_CONFIG;
    };
    const personaNames = async (): Promise<string[]> => {
      const own = await subject.personaFiles?.();
      return unique([
        ...self.personas,
        ...(own ? withOwnPersonas([], own).personas.map(({ name }) => name) : []),
      ]);
    };
    const history: Subject["history"] = async (...args) => {
      const own = await subject.history(...args);
      if (!flakes) return own;
      // A stranger's code can fail and pass at will, and must not teach the repository to excuse a test.
      if (!toPullRequest(await pull()).fromStranger) {
        const reader = new HistoryReader(api, logs, await pull());
        const latest = subject.watched().groups.slice(-1);
        await flakes.learn(own.head.state === "red" ? own.flakes : await reader.flakesIn(latest));
      }
      return withSharedFlakes(own, flakes);
    };
    const runners = {
      workflow: ciRunner(api, logs, pull, async () => (await config()).gateWorkflow),
      dispatch: dispatchRunner(api, logs, pull, () => subject.watched().groups),
    };
    const runner = async (): Promise<CheckRunner> => runners[(await config()).gate];
    return {
      subject: { ...subject, history, startsCi: self.startsCi },
      reader: gitHubReader(api),
      logs: gitHubLogArchive(api, pull, () => subject.watched().groups),
      runner: {
        status: async () => (await runner()).status(),
        start: async (trial, since) => (await runner()).start(trial, since),
        poll: async (query) => (await runner()).poll(query),
        cleanup: async () => (await runner()).cleanup(),
      },
      board: new CommentBoard(api, number, self.login, personaNames),
    };
  }
}
