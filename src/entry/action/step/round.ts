import type { PullRequest } from "../../../core/history.ts";
import type { Model } from "../../../core/model.ts";
import type { Board } from "../../../core/ports.ts";
import { messageOf } from "../../../core/text.ts";
import { renderComment } from "../../../report/comment.ts";
import type { Ports } from "../../../triage/context.ts";
import { decide } from "../../../triage/decide.ts";
import { gather } from "../../../triage/gather.ts";
import { encodeLedger } from "../../../triage/ledger-block.ts";
import type { Decision, Facts } from "../../../triage/plan.ts";
import { failedChecks, failuresIn } from "../../../triage/pushes.ts";
import { endRound, openRound } from "../../../triage/rounds.ts";
import { assess, deservesComment } from "../../../triage/situation.ts";
import { type LocalRunner, localRunner } from "../../../workspace/check-runner.ts";
import { tickUntilDone } from "../../../workspace/ports/round.ts";
import type { ActionEnvironment } from "../environment.ts";
import { type ActionResult, patternOf } from "../result.ts";
import type { FailedJob } from "./failed-job.ts";

const OUT_OF_TIME = "The step ran out of time. Raise its input `timeout-minutes`.";

export interface EngineSetup {
  environment: ActionEnvironment;
  job: FailedJob;
  board: Board;
  model: Model | null;
  outOfTime: AbortSignal;
  /** Decide and report, but take no step. */
  onlyLooks?: boolean;
  /** The pull request as it is now; null when that is not known. */
  refresh?(): Promise<PullRequest | null>;
}

/** Whether the engine would have something to write, found without letting it. */
export async function hasNews(setup: EngineSetup): Promise<boolean> {
  const { config } = setup.job;
  const { facts, decision } = await look(setup);
  return (
    decision.steps.some((step) => step.do !== "retry") ||
    deservesComment(assess(facts, config), facts, config)
  );
}

/** Lets the engine do all that is due. The directive is its verdict on the push, not the last step of the round. */
export async function runEngine(setup: EngineSetup): Promise<ActionResult> {
  const { environment, job, board, outOfTime, refresh, onlyLooks } = setup;
  const { config, pullRequest, history } = job;
  const isRoundDue = (await look(setup)).decision.steps.some((step) => step.do === "open-round");
  if (isRoundDue && !onlyLooks && config.mode !== "dry-run") await job.learnBase();
  const first = await look(setup);
  const situation = assess(first.facts, config);

  let { facts } = first;
  let said = "";
  const render = (): string =>
    renderComment(facts, config, board.room.total - encodeLedger(facts.ledger).length);
  const ports = portsOf(setup);
  const watched: Ports = {
    ...ports,
    subject: {
      ...ports.subject,
      async pullRequest() {
        const latest = await refresh?.();
        if (latest) job.follow(latest);
        return ports.subject.pullRequest();
      },
    },
    onDecision({ directive, reason }, latest) {
      facts = latest;
      if (reason !== said) environment.log.info(`${directive}: ${reason}`);
      said = reason;
    },
  };
  try {
    if (onlyLooks) watched.onDecision(first.decision, facts);
    else await tickUntilDone(watched, ports.runner);
  } catch (error) {
    environment.log.warning(outOfTime.aborted ? OUT_OF_TIME : `The round broke off: ${messageOf(error)}`);
    // Nothing can resume the runs of this machine, so the comment must not go on promising a result.
    const reason = outOfTime.aborted ? OUT_OF_TIME : "The round broke off. The job's log says why.";
    if (openRound(facts.ledger)) {
      facts.ledger = endRound(facts.ledger, { kind: "inconclusive", reason, url: null });
      await board.save(facts.ledger, render());
    }
  }
  return {
    pullRequest: pullRequest.number || null,
    head: pullRequest.head,
    directive: first.decision.directive,
    reason: first.decision.reason,
    pattern: patternOf(situation),
    ledger: facts.ledger,
    report: render(),
    commentUrl: null,
    failures: failuresIn(failedChecks(history.head)),
  };
}

async function look(setup: EngineSetup): Promise<{ facts: Facts; decision: Decision }> {
  const { facts, config } = await gather(portsOf(setup));
  return { facts, decision: decide(facts, config, setup.environment.now()) };
}

function portsOf({
  environment,
  job,
  board,
  model,
  outOfTime,
}: EngineSetup): Ports & { runner: LocalRunner } {
  const { reader, lab } = job.commits;
  return {
    subject: job.subject(model !== null),
    reader,
    logs: job.logs(),
    runner: localRunner(lab),
    lab,
    board,
    model: model && {
      name: model.name,
      complete: (request) =>
        model.complete({ ...request, signal: AbortSignal.any([request.signal, outOfTime]) }),
    },
    personas: environment.personas,
    experiments: true,
    outagePausesMs: [],
    now: environment.now,
    onDecision: () => undefined,
    onWarning: (message) => environment.log.warning(message),
  };
}
