import { DEFAULT_CONFIG } from "../../core/config.ts";
import type { Board, LogArchive, Runner, Source, Subject } from "../../core/ports.ts";
import { once } from "../memo.ts";
import { Api, ReplyCache, type RepositoryName, type Requester } from "./api.ts";
import { CommentBoard } from "./board.ts";
import { gitHubLogArchive } from "./log-archive.ts";
import { Logs, ReadingCache } from "./logs.ts";
import { fetchPull } from "./pull.ts";
import { ciRunner } from "./runner.ts";
import { gitHubSource } from "./source.ts";
import { gitHubSubject } from "./subject.ts";

export interface GitHubPorts {
  subject: Subject;
  source: Source;
  logs: LogArchive;
  runner: Runner;
  board: Board;
}

/** Holds what is worth keeping between ticks, and makes the ports for each. */
export class GitHubConnector {
  readonly #replies = new ReplyCache();
  readonly #readings = new ReadingCache();

  api(octokit: Requester, repository: RepositoryName): Api {
    return new Api(octokit, repository, this.#replies);
  }

  /** The ports see the pull request as it is when first asked, so each tick needs its own. */
  ports(api: Api, number: number, self: { login: string; personas: string[] }): GitHubPorts {
    const logs = new Logs(api, this.#readings);
    const pull = once(() => fetchPull(api, number));
    const subject = gitHubSubject(api, logs, pull);
    const gateWorkflow = async (): Promise<string> => {
      const parsed = await subject.config();
      return (parsed.ok ? parsed.config : DEFAULT_CONFIG).gateWorkflow;
    };
    return {
      subject,
      source: gitHubSource(api),
      logs: gitHubLogArchive(api, pull, () => subject.watched().groups),
      runner: ciRunner(api, logs, pull, gateWorkflow),
      board: new CommentBoard(api, number, self.login, self.personas),
    };
  }
}
