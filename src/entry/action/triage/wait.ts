import { GateWatch } from "../../../platforms/github/gate-watch.ts";
import { openRound } from "../../../triage/rounds.ts";
import type { Look } from "../../../triage/tick.ts";
import type { ActionEnvironment } from "../environment.ts";

const PAUSE_GROWTH = 1.5;
const LONGEST_PAUSE_FACTOR = 3;
/** A push or a command queues behind this job, so every so often the pull request is looked at as well. */
const POLLS_PER_GLANCE = 4;
/** Only a tick notices that a run never appeared, or has gone on for too long. */
const LONGEST_SILENCE_MS = 15 * 60_000;
/** A model's answers are put to the gate even when they came just after the deadline. */
const GRACE_MS = 2 * 60_000;

/** `due`: tick again. `idle`: nothing is left that an event will not announce. `late`: the deadline comes first. */
export type Waited = "due" | "idle" | "late";

/** Waits between the ticks of one pull request. */
export class Waiter {
  readonly #environment: ActionEnvironment;
  readonly #watch: GateWatch;
  #reruns: { head: string; attempts: Map<number, number> } | null = null;

  constructor(environment: ActionEnvironment, number: number) {
    this.#environment = environment;
    this.#watch = new GateWatch(environment.api, number, environment.now());
  }

  async after(look: Look): Promise<Waited> {
    const { now, sleep, deadline, self } = this.#environment;
    const { facts, wakeAt, retried } = look;
    const failed = facts.history.head.checks.filter(({ runId }) => retried.includes(runId));
    const reruns = new Map(failed.map(({ runId, retries }) => [runId, retries + 1]));
    const { head, open } = facts.pullRequest;
    // With any other token, the end of a re-run starts this workflow again.
    if (reruns.size > 0 && !self.startsCi) this.#reruns = { head, attempts: reruns };
    if (this.#reruns?.head !== head || !open || facts.ledger.off) this.#reruns = null;
    if (wakeAt !== null && wakeAt <= now()) return now() < deadline + GRACE_MS ? "due" : "late";

    const round = openRound(facts.ledger);
    const trials = [
      ...(round?.controls ?? []),
      ...facts.ledger.candidates.flatMap(({ trial, review, verdict }) =>
        verdict ? [] : [trial ?? [], review?.trial ?? []].flat(),
      ),
    ];
    // Where a dispatch names no run, it takes a tick to find it.
    if (round && wakeAt !== null && trials.length > 0 && trials.every(({ runIds }) => runIds)) {
      return this.#poll(look, () =>
        this.#watch.trialsEnded(
          trials.flatMap(({ runIds = [] }) => runIds),
          round.startedAt,
        ),
      );
    }
    if (wakeAt !== null) {
      if (wakeAt > deadline) return "late";
      await sleep(wakeAt - now());
      return "due";
    }
    const awaited = this.#reruns;
    if (!awaited) return "idle";
    return this.#poll(look, async () => {
      if (await this.#watch.rerunsEnded(awaited.attempts)) this.#reruns = null;
      return this.#reruns === null;
    });
  }

  async #poll({ facts }: Look, ended: () => Promise<boolean>): Promise<Waited> {
    const { inputs, now, sleep, deadline } = this.#environment;
    const silentUntil = now() + LONGEST_SILENCE_MS;
    for (let polls = 1; now() < deadline; polls++) {
      const factor = Math.min(PAUSE_GROWTH ** (polls - 1), LONGEST_PAUSE_FACTOR);
      await sleep(Math.min(inputs["poll-seconds"] * 1_000 * factor, deadline - now()));
      if (now() >= silentUntil || (await ended())) return "due";
      if (polls % POLLS_PER_GLANCE !== 0) continue;
      if (await this.#watch.pullMoved(facts.pullRequest)) return "due";
      if (await this.#watch.commandCame(facts.ledger.handledCommands)) return "due";
    }
    return "late";
  }
}
