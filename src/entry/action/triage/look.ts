import { type Config, DEFAULT_CONFIG } from "../../../core/config.ts";
import type { Decision, Facts } from "../../../triage/plan.ts";
import { tick } from "../../../triage/tick.ts";
import type { ActionEnvironment } from "../environment.ts";
import { withPermissionAdvice } from "../permissions.ts";

/** Shorter than the App's, since a runner is waiting. */
const OUTAGE_PAUSES_MS = [30_000, 2 * 60_000, 10 * 60_000];

/** What one tick saw and did. */
export interface Look {
  facts: Facts;
  config: Config;
  decision: Decision;
  wakeAt: number | null;
  /** The comment's text. Empty when there is no comment. */
  report: string;
  /** The runs that were started again, each with the attempt that had failed. */
  reruns: Map<number, number>;
}

export async function look(
  environment: ActionEnvironment,
  number: number,
  onDecision: (decision: Decision) => void,
): Promise<Look> {
  const { github, api, self, model, personas, now, log } = environment;
  const ports = github.ports(api, number, self);
  const { subject, runner, board } = ports;
  const decided: { decision: Decision; facts: Facts }[] = [];
  const reruns = new Map<number, number>();
  let report = "";

  const save = board.save.bind(board);
  board.save = (ledger, text) => {
    report = text;
    return save(ledger, text);
  };
  const { wakeAt } = await tick({
    ...ports,
    subject: {
      ...subject,
      async retry(runId) {
        const outcome = (await subject.retry?.(runId)) ?? { ok: true };
        const check = decided.at(-1)?.facts.history.head.checks.find((other) => other.runId === runId);
        if (outcome.ok && check) reruns.set(runId, check.retries + 1);
        return outcome;
      },
    },
    runner: {
      ...runner,
      async start(trial, since) {
        const outcome = await runner.start(trial, since);
        if (outcome.ok) return outcome;
        log.warning(outcome.reason);
        return { ok: false, reason: withPermissionAdvice(outcome.reason) };
      },
    },
    lab: null,
    model,
    personas,
    experiments: true,
    outagePausesMs: OUTAGE_PAUSES_MS,
    now,
    onDecision(decision, facts) {
      decided.push({ decision, facts });
      onDecision(decision);
    },
    onWarning: (message) => log.warning(message),
  });

  const last = decided.at(-1);
  if (!last) throw new Error("A tick ended without a decision.");
  const parsed = await subject.config();
  return { ...last, config: parsed.ok ? parsed.config : DEFAULT_CONFIG, wakeAt, report, reruns };
}
