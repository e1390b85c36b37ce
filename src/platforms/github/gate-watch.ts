import { z } from "zod";
import { parseCommand } from "../../core/command.ts";
import { hasLedger } from "../../triage/ledger-block.ts";
import type { PullRequest } from "../../triage/ports.ts";
import { type Api, timestampOf } from "./api.ts";
import { fetchPull } from "./pull.ts";
import { isUnfinished, listRuns, type Run } from "./runs.ts";
import { gateRunTitle, scratchFolder } from "./trial-names.ts";
import { createdSince } from "./trial-runs.ts";

const MOST_RUNS = 300;

const commentsSchema = z.array(
  z.object({ id: z.number(), body: z.string().default(""), user: z.object({ type: z.string() }).nullable() }),
);

/**
 * Says whether a tick is worth its requests, for runs that end without an event. Each question costs one
 * conditional request. It judges nothing, and tells each piece of news once.
 */
export class GateWatch {
  readonly #api: Api;
  readonly #number: number;
  readonly #commentsSince: string;
  readonly #told = new Set<string>();

  constructor(api: Api, number: number, now: number) {
    this.#api = api;
    this.#number = number;
    this.#commentsSince = timestampOf(now);
  }

  /** Verdicts are given once all runs are in, so one that ends ahead of the others is no news. */
  async trialsEnded(keys: string[], since: number): Promise<boolean> {
    const filter = { event: "workflow_dispatch", created: createdSince(since) };
    const runs = await listRuns(this.#api, null, filter, MOST_RUNS);
    const trials = keys.map((key) => runs.filter((run) => this.#isTrial(run, key)));
    const ended = trials.every((own) => own.length > 0 && !own.some(isUnfinished));
    return ended && this.#isNew(trials.flat().map(({ id }) => `run ${id}`));
  }

  /** `attempts` holds each run's attempt from before it was started again, which GitHub may show for a while. */
  async rerunsEnded(head: string, attempts: Map<number, number>): Promise<boolean> {
    const runs = await listRuns(this.#api, null, { head_sha: head }, MOST_RUNS);
    return runs.every((run) => {
      const before = attempts.get(run.id);
      return before === undefined || (run.run_attempt > before && !isUnfinished(run));
    });
  }

  async pullMoved({ head, open, baseBranch }: PullRequest): Promise<boolean> {
    const pull = await fetchPull(this.#api, this.#number);
    return pull.head.sha !== head || (pull.state === "open") !== open || pull.base.ref !== baseBranch;
  }

  async commandCame(handled: number[]): Promise<boolean> {
    const params = { issue_number: this.#number, since: this.#commentsSince };
    const comments = await this.#api.list("/issues/{issue_number}/comments", params, commentsSchema);
    const commands = comments
      .filter(({ id, user, body }) => user?.type === "User" && !handled.includes(id) && !hasLedger(body))
      .filter(({ body }) => parseCommand(body, []) !== null);
    return this.#isNew(commands.map(({ id }) => `comment ${id}`));
  }

  #isTrial({ display_title, head_branch }: Run, key: string): boolean {
    return (
      display_title.startsWith(gateRunTitle(this.#number, key)) ||
      head_branch === scratchFolder(this.#number) + key
    );
  }

  #isNew(news: string[]): boolean {
    const before = this.#told.size;
    for (const item of news) this.#told.add(item);
    return this.#told.size > before;
  }
}
