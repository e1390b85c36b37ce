import type { CommandRequest } from "../core/command.ts";
import type { Outcome } from "../core/ports.ts";
import { applySuggestion, offerSuggestion } from "./apply.ts";
import { compact } from "./compact.ts";
import { type Context, updateLedger } from "./context.ts";
import type { Notice } from "./ledger.ts";
import type { Step } from "./plan.ts";
import { moveRound, pinTree } from "./round-steps.ts";
import { endOpenRound } from "./rounds.ts";

const COMMANDS_REMEMBERED = 50;

/** Carries out the steps in order. After a long wait or a commit, the facts are too old to decide on. */
export async function act(steps: Step[], context: Context): Promise<"fresh" | "outdated"> {
  for (const step of steps) {
    await perform(step, context);
    if (step.do === "apply" || (step.do === "move" && step.move.do === "propose")) return "outdated";
  }
  return "fresh";
}

async function perform(step: Step, context: Context): Promise<void> {
  const { ports, facts } = context;
  switch (step.do) {
    case "answer":
      return markHandled(context, step.request, step.notice, step.off);
    case "apply":
      return markHandled(context, step.request, await applySuggestion(step.suggestion, context));
    case "open-round":
      updateLedger(context, {
        rounds: [...facts.ledger.rounds, step.round],
        scratch: step.round.gated,
        notice: null,
      });
      return step.request ? markHandled(context, step.request, null) : context.record();
    case "pin":
      return pinTree(context);
    case "move":
      return moveRound(step.move, context);
    case "end-round":
      return updateLedger(context, endOpenRound(facts.ledger, step.end));
    case "retry": {
      const outcome = await ports.ci.retry?.(step.runId);
      if (outcome?.ok) context.retried.push(step.runId);
      return warnOfRefusal(outcome, context);
    }
    case "offer":
      return warnOfRefusal(await offerSuggestion(step.suggestion, ports), context);
    case "compact":
      return updateLedger(context, compact(facts.ledger));
    case "cleanup":
      await ports.checks.cleanup();
      return updateLedger(context, { scratch: false });
  }
}

/** The ledger is written before the reaction, so a crash between them can neither lose a command nor repeat it. */
async function markHandled(
  context: Context,
  request: CommandRequest,
  notice: Notice | null,
  off = context.facts.ledger.off,
): Promise<void> {
  const { facts } = context;
  if (request.permitted && !facts.ledger.handledCommands.includes(request.id)) {
    const handledCommands = [...facts.ledger.handledCommands, request.id].slice(-COMMANDS_REMEMBERED);
    updateLedger(context, { handledCommands, notice, off });
    await context.record();
  }
  warnOfRefusal(await context.ports.board.acknowledge(request), context);
  facts.commands = facts.commands.filter(({ id }) => id !== request.id);
}

function warnOfRefusal(outcome: Outcome | undefined, { ports }: Context): void {
  if (outcome?.ok === false) ports.onEvent({ type: "warning", message: outcome.reason });
}
