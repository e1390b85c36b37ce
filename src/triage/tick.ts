import { isDeepStrictEqual } from "node:util";
import { renderComment } from "../report/comment.ts";
import { act } from "./act.ts";
import { type Context, type Ports, updateLedger } from "./context.ts";
import { decide } from "./decide.ts";
import { gather } from "./gather.ts";
import { encodeLedger } from "./ledger-block.ts";
import type { Decision } from "./plan.ts";
import { failedChecks } from "./pushes.ts";
import { assess, deservesComment } from "./situation.ts";

const MOST_RED_CHECKS = 256;
/** Far above what a tick needs. It turns a fault in the planning into an error, not a loop of writes. */
const MOST_DECISIONS = 50;

/**
 * Looks at one pull request, does all that can be done now, and says when to look again. It is safe to call at
 * any time and any number of times, but never twice at once for the same pull request.
 */
export async function tick(ports: Ports): Promise<{ wakeAt: number | null }> {
  const { facts, config, posted } = await gather(ports);
  let hasComment = posted;
  const context: Context = {
    ports,
    config,
    facts,
    async record() {
      await record(context);
      hasComment = true;
    },
  };
  if (config.mode === "dry-run") {
    ports.onDecision(decide(facts, config, ports.now()), facts);
    return { wakeAt: null };
  }
  const before = facts.ledger;
  try {
    const wakeAt = await work(context);
    // A closed pull request is left as it was, unless work had to be stopped.
    const speaks = facts.pullRequest.open || facts.ledger !== before;
    if (speaks && (posted || deservesComment(assess(facts, config), facts, config))) await record(context);
    return { wakeAt };
  } catch (error) {
    // Keeps the answers and verdicts that were paid for. The first error is the one worth reporting.
    if (hasComment && facts.ledger !== before) await record(context).catch(() => undefined);
    throw error;
  }
}

async function work(context: Context): Promise<number | null> {
  const { ports, facts, config } = context;
  let previous: Decision | null = null;
  for (let decisions = 0; decisions < MOST_DECISIONS; decisions++) {
    const decision = decide(facts, config, ports.now());
    if (decision.directive !== previous?.directive || decision.reason !== previous.reason) {
      ports.onDecision(decision, facts);
    }
    // A step that is planned again straight after it was taken is waiting for something.
    const taken = previous?.steps ?? [];
    const steps = decision.steps.filter((step) => !taken.some((done) => isDeepStrictEqual(done, step)));
    if (steps.length === 0) return decision.wakeAt;
    if ((await act(steps, context)) === "outdated") return ports.now();
    previous = decision;
  }
  throw new Error(`The work on this pull request did not settle after ${MOST_DECISIONS} decisions.`);
}

function record(context: Context): Promise<void> {
  const { ports, facts, config } = context;
  const red = failedChecks(facts.history.head).map(({ id }) => id);
  const { notice } = facts.ledger;
  const { sha, state } = facts.history.head;
  if (notice && notice.head !== sha && (state === "red" || state === "green"))
    updateLedger(context, { notice: null });
  if (red.length > 0) updateLedger(context, { redChecks: red.sort().slice(0, MOST_RED_CHECKS) });
  const room = ports.board.room.total - encodeLedger(facts.ledger).length;
  return ports.board.save(facts.ledger, renderComment(facts, config, room));
}
