import { z } from "zod";
import { isLocal } from "../core/ports.ts";
import { messageOf } from "../core/text.ts";
import { redactedLine } from "../redact/redact.ts";
import type { Gate } from "./gate.ts";

/** An answer that is no refusal, or a connection that broke in the middle of a download. */
const transientTrouble = z.union([
  z.object({ refusal: z.literal(false) }),
  z.object({ cause: z.object({ code: z.string() }) }),
]);

/**
 * Describes an error that the round has to live with. Transient trouble is thrown again, so that the work is repeated
 * when the round resumes. A local round is never resumed, and trouble that outlasts `gateRuns` runs is not transient.
 */
export function lastingTrouble(error: unknown, gate: Gate, gateRuns = 1): string {
  const { round, rules, checks, signal, now } = gate;
  signal?.throwIfAborted();
  const hasTime = !isLocal(checks) && now() - round.startedAt < gateRuns * rules.limits.trialMinutes * 60_000;
  if (hasTime && transientTrouble.safeParse(error).success) throw error;
  return redactedLine(messageOf(error), 300);
}
