import type { Model } from "../../../core/model.ts";
import { renderComment } from "../../../report/comment.ts";
import { viewOfLedger } from "../../../report/round-view.ts";
import { decide } from "../../../triage/decide.ts";
import { gather } from "../../../triage/gather.ts";
import type { Decision, Facts } from "../../../triage/plan.ts";
import type { Board, Ports, PullRequest } from "../../../triage/ports.ts";
import { endOpenRound } from "../../../triage/rounds.ts";
import { assess, deservesComment } from "../../../triage/situation.ts";
import { tick } from "../../../triage/tick.ts";
import type { ActionEnvironment } from "../environment.ts";
import { type ActionResult, resultOfFacts } from "../result.ts";
import type { FailedJob } from "./failed-job.ts";
import { brokenOff } from "./machine.ts";

export interface TickSetup {
  environment: ActionEnvironment;
  job: FailedJob;
  board: Board;
  model: Model | null;
  /** The pull request as it is now; null when that is not known. */
  refresh?(): Promise<PullRequest | null>;
}

/** Whether a tick would have something to write, found without letting it. */
export async function hasNews(setup: TickSetup): Promise<boolean> {
  const { config } = setup.job;
  const { facts, decision } = await glance(setup);
  return (
    decision.steps.some((step) => step.do !== "retry") ||
    deservesComment(assess(facts, config), facts, config)
  );
}

/** Decides and reports, but takes no step. */
export async function onlyDecide(setup: TickSetup): Promise<ActionResult> {
  const { facts, decision } = await glance(setup);
  setup.environment.log.info(`${decision.directive}: ${decision.reason}`);
  return resultOfFacts(facts, setup.job.config, decision);
}

/** Ticks until all that is due is done. The directive is the verdict on the push, not the last step of the round. */
export async function tickUntilDone(setup: TickSetup): Promise<ActionResult> {
  const { environment, job, board, refresh } = setup;
  const { config, machine } = job;
  if ((await glance(setup)).decision.steps.some((step) => step.do === "open-round")) await job.learnBase();
  const first = await onlyDecide(setup);
  const ports = portsOf(setup);
  const resultWith = (facts: Facts): ActionResult => ({
    ...first,
    view: viewOfLedger(facts),
    report: renderComment(facts, config),
  });
  try {
    for (;;) {
      const latest = await refresh?.();
      if (latest) job.follow(latest);
      const { facts, wakeAt } = await tick(ports);
      if (wakeAt === null) return resultWith(facts);
      if (wakeAt > ports.now()) await machine.ports.checks.nextResult();
    }
  } catch (error) {
    // Nothing can resume the runs of this machine, so the comment must not go on promising a result.
    const end = brokenOff(error, machine, environment.log);
    const { facts } = await gather(ports);
    const ended = { ...facts, ledger: endOpenRound(facts.ledger, end) };
    if (ended.ledger !== facts.ledger) await board.save(ended, config);
    return resultWith(ended);
  }
}

async function glance(setup: TickSetup): Promise<{ facts: Facts; decision: Decision }> {
  const { facts, config } = await gather(portsOf(setup));
  return { facts, decision: decide(facts, config, setup.environment.now()) };
}

function portsOf({ environment: { personas, now }, job, board, model }: TickSetup): Ports {
  return {
    ...job.machine.ports,
    ...job.ports(model !== null),
    board,
    model,
    personas,
    experiments: true,
    outagePausesMs: [],
    now,
    onDecision: () => undefined,
  };
}
