import type { Config } from "../core/config.ts";
import type { LocalCheckRunner } from "../core/ports.ts";
import type { Task } from "../core/task.ts";
import { redact } from "../redact/redact.ts";
import type { RoundContext } from "../round/context.ts";
import { NO_JOURNAL } from "../round/context.ts";
import { newRound } from "../round/round.ts";
import { byFit } from "../triage/casting.ts";
import { rulesFor } from "../triage/rounds.ts";
import { currentTarget } from "../triage/situation.ts";

/** What a round needs of this machine. */
export interface LocalRoundPorts
  extends Pick<RoundContext, "reader" | "logs" | "workspace" | "mergeBase" | "signal" | "onEvent"> {
  checks: LocalCheckRunner;
}

/** Who proposes patches. */
export interface Proposers extends Pick<RoundContext, "supplied" | "experiments" | "model" | "personas"> {
  /** The personas to ask. None means the best fit. */
  asked: string[];
  hint: string | null;
}

export const NO_PROPOSERS: Proposers = {
  experiments: false,
  model: null,
  personas: [],
  asked: [],
  hint: null,
};

/** A round that someone asked for and that no ledger holds, ready for `completeRound`. */
export function localRound(
  task: Task,
  config: Config,
  ports: LocalRoundPorts,
  { asked, hint, ...proposers }: Proposers,
): RoundContext & LocalRoundPorts {
  const personas = asked.length > 0 ? asked : byFit(proposers.personas, task.history, config).slice(0, 1);
  const round = newRound({
    number: 1,
    startedAt: Date.now(),
    personas: proposers.model ? personas : [],
    hint: hint && redact(hint),
    target: currentTarget(task.history, config),
    gated: true,
  });
  return { ...ports, ...proposers, round, task, rules: rulesFor(config), journal: NO_JOURNAL, now: Date.now };
}
