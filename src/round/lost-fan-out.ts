import { estimateTokens } from "../personas/meter.ts";
import { addUsage, type Context, currentRound, updateRound } from "../triage/context.ts";
import { allowance } from "../triage/rounds.ts";

/**
 * The context for a fan-out. The ledger that is written before it is all that a crash leaves, so that copy is
 * charged one full request for each persona. The true spend replaces the charge once the answers are in.
 */
export function chargingInAdvance(personas: string[], context: Context): Context {
  const { limits } = context.config;
  const { unrecordedFanOuts } = currentRound(context);
  return {
    ...context,
    async record() {
      const round = currentRound(context);
      const left = allowance(context.facts.ledger, round, limits);
      const each = estimateTokens([{ content: " ".repeat(limits.briefingChars) }]) + limits.replyTokens;
      addUsage(context, {
        requests: Math.max(0, Math.min(personas.length, left.requests)),
        inputTokens: Math.max(0, Math.min(personas.length * each, left.tokens)),
      });
      try {
        await context.record();
      } catch (error) {
        // Nobody will be asked now, so this must not count as a fan-out that was lost.
        updateRound(context, { unrecordedFanOuts });
        throw error;
      } finally {
        updateRound(context, { usage: round.usage });
      }
    },
  };
}
