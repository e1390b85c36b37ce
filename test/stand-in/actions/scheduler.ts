import { setTimeout as sleep } from "node:timers/promises";
import { timestamp, timestampAfter } from "../state/clock.ts";
import type { World } from "../state/world.ts";
import { runView, workflowView } from "../views/runs.ts";
import { runAttempt } from "./attempt.ts";
import { type Conclusion, latestJobs, overall, type Run } from "./run.ts";

const RUNNERS = 2;

type Hold = { matches: (run: Run) => boolean };

/** Takes runs from queued to completed, and lends their jobs a runner. */
export class Scheduler {
  readonly #world: World;
  readonly #holds = new Set<Hold>();
  readonly #held = new Map<Run, Hold[]>();
  readonly #cancellers = new Map<Run, AbortController>();
  readonly #waitingForRunner: (() => void)[] = [];
  #freeRunners = RUNNERS;

  constructor(world: World) {
    this.#world = world;
  }

  submit(run: Run, delayMs: number): void {
    const appear = () => {
      run.isListed = true;
      if (run.status !== "queued") return;
      this.#announce(run, "requested");
      this.#enqueue(run);
    };
    if (delayMs === 0) appear();
    else this.#world.track(sleep(delayMs, null, { signal: this.#world.closed }).then(appear));
  }

  hold(matches: Hold["matches"]): () => void {
    const hold = { matches };
    this.#holds.add(hold);
    return () => {
      this.#holds.delete(hold);
      for (const [run, holds] of this.#held) {
        if (holds.some((other) => this.#holds.has(other))) continue;
        this.#held.delete(run);
        this.#world.track(this.#execute(run));
      }
    };
  }

  cancel(run: Run): void {
    const canceller = this.#cancellers.get(run);
    this.#held.delete(run);
    if (canceller) canceller.abort();
    else this.#complete(run, "cancelled");
  }

  /** Jobs that need not run again reappear in the new attempt, with new ids and their old timestamps. */
  rerunFailedJobs(run: Run, actor: string): void {
    if (run.status !== "completed") throw new Error(`Run ${run.id} has not finished`);
    const jobs = latestJobs(run);
    const failed = jobs.filter(({ conclusion }) => conclusion === "failure" || conclusion === "cancelled");
    const followsFailure = (key: string): boolean =>
      (run.workflow.jobs[key]?.needs ?? []).some(
        (need) => failed.some((job) => job.key === need) || followsFailure(need),
      );
    const untouched = jobs.filter((job) => !failed.includes(job) && !followsFailure(job.key));

    run.attempt += 1;
    run.jobs.push(...untouched.map((job) => ({ ...job, id: this.#world.nextId(), attempt: run.attempt })));
    run.status = "queued";
    run.conclusion = null;
    run.triggeringActor = actor;
    run.startedAt = timestampAfter(run.startedAt);
    run.updatedAt = run.startedAt;
    this.#enqueue(run);
  }

  #enqueue(run: Run): void {
    const holds = [...this.#holds].filter(({ matches }) => matches(run));
    if (holds.length > 0) this.#held.set(run, holds);
    else this.#world.track(this.#execute(run));
  }

  async #execute(run: Run): Promise<void> {
    const canceller = new AbortController();
    this.#cancellers.set(run, canceller);
    const signal = AbortSignal.any([canceller.signal, this.#world.closed]);
    const crashed = await runAttempt(run, signal, (work) => this.#onRunner(run, work)).then(
      () => false,
      (error: unknown) => {
        this.#world.violations.push(`${run.workflow.path} cannot be run: ${error}`);
        return true;
      },
    );
    this.#cancellers.delete(run);
    const conclusion = crashed ? "failure" : overall(latestJobs(run).map((job) => job.conclusion));
    this.#complete(run, signal.aborted ? "cancelled" : conclusion);
  }

  async #onRunner(run: Run, work: () => Promise<void>): Promise<void> {
    // Scripted jobs cost nothing, so any number may run at once.
    if (this.#freeRunners > 0 || this.#world.options.lean) this.#freeRunners -= 1;
    else await new Promise<void>((resolve) => this.#waitingForRunner.push(resolve));
    try {
      if (run.status === "queued") {
        run.status = "in_progress";
        this.#announce(run, "in_progress");
      }
      await work();
    } finally {
      const next = this.#waitingForRunner.shift();
      if (next) next();
      else this.#freeRunners += 1;
    }
  }

  #complete(run: Run, conclusion: Conclusion): void {
    run.status = "completed";
    run.conclusion = conclusion;
    this.#announce(run, "completed");
  }

  #announce(run: Run, action: string): void {
    run.updatedAt = timestamp(Math.max(Date.now(), Date.parse(run.updatedAt)));
    const fields = { workflow: workflowView(run.repository, run.workflow), workflow_run: runView(run) };
    this.#world.webhooks.send("workflow_run", action, run.repository, run.triggeringActor, fields);
  }
}
