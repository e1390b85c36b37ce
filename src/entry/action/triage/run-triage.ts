import { messageOf } from "../../../core/text.ts";
import { GitHubError, NotYet } from "../../../platforms/github/api.ts";
import type { Decision } from "../../../triage/plan.ts";
import { movesRound } from "../../../triage/plan.ts";
import { assess } from "../../../triage/situation.ts";
import type { Look } from "../../../triage/tick.ts";
import { findCommentUrl } from "../comment-url.ts";
import type { ActionEnvironment } from "../environment.ts";
import { type ActionResult, resultOfFacts } from "../result.ts";
import { look } from "./look.ts";
import { type Waited, Waiter } from "./wait.ts";

const MOST_FAILURES_IN_A_ROW = 3;
const LATE = "Time ran out, and a later run or the sweep goes on from here.";

/** Ticks until nothing is left to wait for, or until the deadline. It never runs the pull request's code. */
export async function runTriage(environment: ActionEnvironment, number: number): Promise<ActionResult> {
  const { log } = environment;
  const waiter = new Waiter(environment, number);
  let workedOnRound = false;
  let lastLine = "";
  const onDecision = (decision: Decision): void => {
    workedOnRound ||= movesRound(decision);
    const line = `#${number} ${decision.directive}: ${decision.reason}`;
    if (line !== lastLine && !movesRound(decision)) log.info(line);
    lastLine = line;
  };

  for (;;) {
    const seen = await despiteOutages(environment, () => look(environment, number, onDecision));
    const waited = await despiteOutages(environment, () => waiter.after(seen));
    if (waited === "due") continue;
    if (waited === "late") log.info(LATE);
    const commentUrl = seen.reported ? await findCommentUrl(environment, number) : null;
    return { ...resultOfLook(seen, waited, workedOnRound), commentUrl };
  }
}

/** A tick is safe to repeat. A refusal would only be given again, and a spent quota outlasts these pauses. */
async function despiteOutages<T>(environment: ActionEnvironment, work: () => Promise<T>): Promise<T> {
  const { inputs, log, now, sleep } = environment;
  for (let failures = 0; ; ) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof NotYet) {
        log.info(error.message);
        await sleep(Math.min(inputs["poll-seconds"] * 1_000, Math.max(0, error.retryAt - now())));
        continue;
      }
      // What GitHub has only just made can answer 404 for a short while.
      const isFinal = error instanceof GitHubError && error.status < 500 && error.status !== 404;
      if (isFinal || ++failures >= MOST_FAILURES_IN_A_ROW) throw error;
      log.info(`${messageOf(error)} Trying again.`);
      await sleep(inputs["poll-seconds"] * 1_000 * failures);
    }
  }
}

function resultOfLook(seen: Look, waited: Waited, workedOnRound: boolean): ActionResult {
  const { facts, config, decision, reported } = seen;
  const situation = assess(facts, config);
  const end = facts.ledger.rounds.at(-1)?.end;
  // After a round, the last decision is merely to leave the next move to a person.
  const isAftermath = workedOnRound && situation.kind === "red" && end && end.kind !== "overtaken";
  const { directive, reason } = isAftermath
    ? { directive: "UNSTUCK" as const, reason: end.reason }
    : decision;
  const result = resultOfFacts(facts, config, {
    directive,
    reason: waited === "late" ? `${reason} ${LATE}` : reason,
  });
  return reported ? result : { ...result, report: "" };
}
