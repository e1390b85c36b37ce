import { z } from "zod";
import { parseCommand } from "../../core/command.ts";
import { hasLedger } from "../../triage/ledger-block.ts";
import type { PullRequest } from "../../triage/ports.ts";
import { type Api, PAGE_SIZE, timestampOf } from "./api.ts";
import { fetchPull } from "./pull.ts";
import { fetchRun, isUnfinished, listRuns } from "./runs.ts";
import { createdSince } from "./trial-runs.ts";

const commentsSchema = z.array(
  z.object({ id: z.number(), body: z.string().default(""), user: z.object({ type: z.string() }).nullable() }),
);

/**
 * Says whether a tick is worth its requests, for runs that end without an event. A run that a stale list
 * leaves out is followed by its id. It judges nothing, and tells each piece of news once.
 */
export class GateWatch {
  readonly #api: Api;
  readonly #number: number;
  readonly #commentsSince: string;
  readonly #told = new Set<string>();
  readonly #ended = new Set<string>();

  constructor(api: Api, number: number, now: number) {
    this.#api = api;
    this.#number = number;
    this.#commentsSince = timestampOf(now);
  }

  /** Verdicts are given once all runs are in, so one that ends ahead of the others is no news. */
  async trialsEnded(runIds: number[], since: number): Promise<boolean> {
    const filter = { event: "workflow_dispatch", created: createdSince(since) };
    const listed = await listRuns(this.#api, null, filter, PAGE_SIZE);
    for (const id of runIds) {
      const run = listed.find((other) => other.id === id);
      if (run ? isUnfinished(run) : !(await this.#hasEnded(id, 0))) return false;
    }
    return this.#isNew(runIds.map((id) => `run ${id}`));
  }

  /** `attempts` holds each run's attempt from before it was started again, which GitHub may show for a while. */
  async rerunsEnded(attempts: Map<number, number>): Promise<boolean> {
    for (const [id, before] of attempts) if (!(await this.#hasEnded(id, before))) return false;
    return true;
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

  /** Whether an attempt after the given one has ended, or the run is gone. */
  async #hasEnded(id: number, attempt: number): Promise<boolean> {
    const key = `${id}/${attempt}`;
    if (this.#ended.has(key)) return true;
    const run = await fetchRun(this.#api, id);
    if (run === null || (run.run_attempt > attempt && !isUnfinished(run))) this.#ended.add(key);
    return this.#ended.has(key);
  }

  #isNew(news: string[]): boolean {
    const before = this.#told.size;
    for (const item of news) this.#told.add(item);
    return this.#told.size > before;
  }
}
