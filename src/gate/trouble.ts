import { z } from "zod";
import { messageOf } from "../core/text.ts";
import { redactedLine } from "../redact/redact.ts";
import { type Context, currentRound } from "../triage/context.ts";

/** An answer that is no refusal, or a connection that broke in the middle of a download. */
const passingTrouble = z.union([
  z.object({ refusal: z.literal(false) }),
  z.object({ cause: z.object({ code: z.string() }) }),
]);

/**
 * Describes an error that the round has to live with. Passing trouble is thrown again, so that the next tick repeats
 * the work. A lab's round has no next tick, and trouble that outlasts `gateRuns` runs of the gate is not passing.
 */
export function lastingTrouble(error: unknown, context: Context, gateRuns = 1): string {
  const { ports, config } = context;
  const age = ports.now() - currentRound(context).startedAt;
  const hasTime = ports.lab === null && age < gateRuns * config.limits.trialMinutes * 60_000;
  if (hasTime && passingTrouble.safeParse(error).success) throw error;
  return redactedLine(messageOf(error), 300);
}
