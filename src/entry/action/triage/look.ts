import type { Decision } from "../../../triage/plan.ts";
import type { Look } from "../../../triage/tick.ts";
import { tick } from "../../../triage/tick.ts";
import type { ActionEnvironment } from "../environment.ts";
import { withPermissionAdvice } from "../permissions.ts";

/** Shorter than the App's, since a runner is waiting. */
const OUTAGE_PAUSES_MS = [30_000, 2 * 60_000, 10 * 60_000];

export function look(
  { github, api, self, model, personas, now, log }: ActionEnvironment,
  number: number,
  onDecision: (decision: Decision) => void,
): Promise<Look> {
  const ports = github.ports(api, number, self);
  return tick({
    ...ports,
    checks: {
      ...ports.checks,
      async start(trial, since) {
        const outcome = await ports.checks.start(trial, since);
        if (outcome.ok) return outcome;
        log.warning(outcome.reason);
        return { ok: false, reason: withPermissionAdvice(outcome.reason) };
      },
    },
    workspace: null,
    model,
    personas,
    experiments: true,
    outagePausesMs: OUTAGE_PAUSES_MS,
    now,
    onDecision,
    onEvent: (event) => log.event(event),
  });
}
