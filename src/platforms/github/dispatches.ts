import { z } from "zod";
import type { Sha } from "../../core/history.ts";
import { memoize, once } from "../../core/memo.ts";
import { shortHash } from "../../core/text.ts";
import { type Api, GitHubError, NotYet, orNullOn, type Params } from "./api.ts";
import { fetchRun, listRuns, type Run, workflowFile } from "./runs.ts";
import { clearAway, earliestCreation, refsUnder } from "./trial-runs.ts";

/** A dispatch that took effect has a run in the unfiltered list by then. */
const TIME_TO_LIST_MS = 30_000;
const MOST_RUNS = 1_000;

/** Older servers answer with no body. */
const dispatchSchema = z.object({ workflow_run_id: z.number() }).optional().catch(undefined);

/** One trial's run in one workflow. */
export interface Wanted {
  key: string;
  workflow: string;
  /** No such run is older. */
  since: number;
  matches(run: Run): boolean;
}

/**
 * Starts each run once, and finds it again. GitHub takes no key that would make a dispatch safe to repeat, so each is
 * announced first by a scratch ref, whose name is a mark of the run and the time. An instance lasts one tick.
 */
export class Dispatches {
  readonly #api: Api;
  readonly #folder: string;
  readonly #now: () => number;
  readonly #listedOnce = memoize((workflow: string, since: string) => this.#list(workflow, since));
  #refs = this.#refsOnce();

  constructor(api: Api, folder: string, now: () => number) {
    this.#api = api;
    this.#folder = folder;
    this.#now = now;
  }

  /** The first such run. `runIds` are those that dispatches have answered with, and need no list. */
  async find(wanted: Wanted, runIds: number[] = []): Promise<Run | undefined> {
    const listed = await this.#listedOnce(wanted.workflow, earliestCreation(wanted.since));
    const run = listed.find((other) => isRun(wanted, other));
    if (run) return run;
    const fetched = await Promise.all(runIds.map((id) => fetchRun(this.#api, id)));
    return fetched.filter((other) => other !== null).find((other) => isRun(wanted, other));
  }

  /** Gives the run's id, where that is known. `prepare` must add a ref that ends in the mark. */
  async start(wanted: Wanted, prepare: (mark: string) => Promise<Params>): Promise<number[]> {
    const { key, workflow } = wanted;
    const name = `${shortHash(`${key} ${workflow}`)}-`;
    const announced = [...(await this.#refs()).keys()].flatMap((ref) => ref.split(name).slice(1).map(Number));
    const now = this.#now();
    const listed = await (announced.length > 0
      ? this.#list(workflow, earliestCreation(wanted.since))
      : this.#listedOnce(workflow, earliestCreation(wanted.since)));
    const run = listed.find((other) => isRun(wanted, other));
    if (run) return [run.id];
    const surelyListedAt = Math.max(...announced) + TIME_TO_LIST_MS;
    if (now < surelyListedAt)
      throw new NotYet(
        "A run of the gate may have been started, and GitHub does not list it yet.",
        surelyListedAt,
      );
    return this.#dispatch({ workflow_id: workflow, ...(await prepare(`${name}${now}`)) });
  }

  /** The commit of a scratch ref whose name starts like this. */
  async commitUnder(start: string): Promise<Sha | undefined> {
    const prefix = `${this.#folder}${start}`;
    return [...(await this.#refs())].find(([ref]) => ref.startsWith(prefix))?.[1];
  }

  /** Outside refs/heads, so that no other workflow starts and no branch appears. */
  async addRef(name: string, sha: Sha): Promise<void> {
    const ref = `${this.#folder}${name}`;
    await this.#api
      .postOnce("/git/refs", { ref: `refs/${ref}`, sha }, z.unknown())
      .catch(async (error: unknown) => {
        // The ref may exist all the same, and would have the next tick wait for a dispatch that was never sent.
        if (error instanceof GitHubError && error.status >= 500)
          await this.#api.write("DELETE", "/git/refs/{ref}", { ref }, z.unknown()).catch(() => undefined);
        throw error;
      });
    (await this.#refs()).set(ref, sha);
  }

  async clear(runs: Run[]): Promise<void> {
    await clearAway(this.#api, runs, this.#folder);
    this.#refs = this.#refsOnce();
  }

  #refsOnce(): () => Promise<Map<string, Sha>> {
    return once(() => refsUnder(this.#api, this.#folder));
  }

  /** With no filter, since a filtered list comes from a search index that can be days behind. */
  async #list(workflow: string, since: string): Promise<Run[]> {
    return (await orNullOn([404], listRuns(this.#api, workflow, {}, MOST_RUNS, since))) ?? [];
  }

  async #dispatch(params: Params): Promise<number[]> {
    const send = (more: Params) =>
      this.#api.postOnce(
        "/actions/workflows/{workflow_id}/dispatches",
        { ...params, ...more },
        dispatchSchema,
      );
    const reply = await send({ return_run_details: true }).catch((error: unknown) => {
      const isOldServer =
        error instanceof GitHubError && error.status === 422 && /return_run_details/.test(error.message);
      if (isOldServer) return send({});
      throw error;
    });
    return reply ? [reply.workflow_run_id] : [];
  }
}

function isRun({ workflow, matches }: Wanted, run: Run): boolean {
  return run.event === "workflow_dispatch" && workflowFile(run) === workflow && matches(run);
}
