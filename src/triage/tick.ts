import { isDeepStrictEqual } from "node:util";
import type { Config } from "../core/config.ts";
import { failedChecks } from "../core/history.ts";
import { act } from "./act.ts";
import { type Context, updateLedger } from "./context.ts";
import { decide } from "./decide.ts";
import { gather } from "./gather.ts";
import type { Decision, Facts } from "./plan.ts";
import type { Ports } from "./ports.ts";
import { assess, deservesComment } from "./situation.ts";

const MOST_RED_CHECKS = 256;
/** Far above what a tick needs. It turns a fault in the planning into an error, not a loop of writes. */
const MOST_DECISIONS = 50;

/** What one tick saw and did. */
export interface Look {
  /** As the tick left them. */
  facts: Facts;
  config: Config;
  /** The last one that it took. */
  decision: Decision;
  /** When to look again if no event comes first. */
  wakeAt: number | null;
  /** Whether the board shows these facts. */
  reported: boolean;
  /** The runs that it started again. */
  retried: number[];
}

/**
 * Looks at one pull request, does all that can be done now, and says when to look again. It is safe to call at
 * any time and any number of times, but never twice at once for the same pull request.
 */
export async function tick(ports: Ports): Promise<Look> {
  const { facts, config, posted } = await gather(ports);
  const before = facts.ledger;
  let saved = before;
  let reported = false;
  const context: Context = {
    ports,
    config,
    facts,
    retried: [],
    async record() {
      noteHead(context);
      await ports.board.save(facts, config);
      ports.onSaved?.(saved, facts.ledger);
      saved = facts.ledger;
      reported = true;
    },
  };
  try {
    const done = await work(context);
    // A closed pull request is left as it was, unless work had to be stopped.
    const speaks = config.mode !== "dry-run" && (facts.pullRequest.open || facts.ledger !== before);
    if (speaks && (posted || deservesComment(assess(facts, config), facts, config))) await context.record();
    return { ...done, facts, config, reported, retried: context.retried };
  } catch (error) {
    // Keeps the answers and verdicts that were paid for. The first error is the one worth reporting.
    if ((posted || reported) && facts.ledger !== before) await context.record().catch(() => undefined);
    throw error;
  }
}

async function work(context: Context): Promise<Pick<Look, "decision" | "wakeAt">> {
  const { ports, facts, config } = context;
  let previous: Decision | null = null;
  for (let decisions = 0; decisions < MOST_DECISIONS; decisions++) {
    const decision = decide(facts, config, ports.now());
    if (decision.directive !== previous?.directive || decision.reason !== previous.reason) {
      ports.onDecision(decision, facts);
    }
    if (config.mode === "dry-run") return { decision, wakeAt: null };
    // A step that is planned again straight after it was taken is waiting for something.
    const taken = previous?.steps ?? [];
    const steps = decision.steps.filter((step) => !taken.some((done) => isDeepStrictEqual(done, step)));
    if (steps.length === 0) return { decision, wakeAt: decision.wakeAt };
    if ((await act(steps, context)) === "outdated") return { decision, wakeAt: ports.now() };
    previous = decision;
  }
  throw new Error(`The work on this pull request did not settle after ${MOST_DECISIONS} decisions.`);
}

function noteHead(context: Context): void {
  const { facts } = context;
  const red = failedChecks(facts.history.head).map(({ id }) => id);
  const { notice } = facts.ledger;
  const { sha, state } = facts.history.head;
  if (notice && notice.head !== sha && (state === "red" || state === "green"))
    updateLedger(context, { notice: null });
  if (red.length > 0) updateLedger(context, { redChecks: red.sort().slice(0, MOST_RED_CHECKS) });
}
