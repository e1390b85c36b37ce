import type { CommandRequest } from "../core/command.ts";
import type { Candidate, Notice } from "../core/ledger.ts";
import { resolvePatch } from "../core/patch.ts";
import type { Outcome } from "../core/ports.ts";
import { advanceControl } from "../gate/controls.ts";
import { judgePatch } from "../gate/policy/judge.ts";
import { advanceTrials } from "../gate/trials.ts";
import { appliedReply, commitMessage } from "../report/notice.ts";
import { think } from "../round/ask-personas.ts";
import { chargingInAdvance } from "../round/lost-fan-out.ts";
import { staleReply } from "./answers.ts";
import { compact } from "./compact.ts";
import { type Context, updateLedger } from "./context.ts";
import type { Step } from "./plan.ts";
import { endRound, isCurrent } from "./rounds.ts";
import { suggest } from "./suggest.ts";

const COMMANDS_REMEMBERED = 50;

/** Carries out the steps in order. After a long wait or a commit, the facts are too old to decide on. */
export async function act(steps: Step[], context: Context): Promise<"fresh" | "outdated"> {
  for (const step of steps) {
    await perform(step, context);
    if (step.do === "think" || step.do === "apply") return "outdated";
  }
  return "fresh";
}

async function perform(step: Step, context: Context): Promise<void> {
  const { ports, facts } = context;
  switch (step.do) {
    case "answer":
      return markHandled(context, step.request, step.notice, step.off);
    case "apply":
      return markHandled(
        context,
        step.request,
        noticeOf(step.idea, await applyIdea(step.idea, context), context),
      );
    case "open-round":
      updateLedger(context, {
        rounds: [...facts.ledger.rounds, step.round],
        scratch: step.round.gated,
        notice: null,
      });
      return step.request ? markHandled(context, step.request, null) : context.record();
    case "control":
      return advanceControl(context);
    case "think":
      return think(step.personas, chargingInAdvance(step.personas, context));
    case "evaluate":
      return advanceTrials(context);
    case "end-round":
      return updateLedger(context, endRound(facts.ledger, step.end));
    case "retry": {
      const outcome = await ports.subject.retry?.(step.runId);
      if (outcome?.ok === false) ports.onWarning(outcome.reason);
      return;
    }
    case "suggest":
      return suggest(step.idea, context);
    case "compact":
      return updateLedger(context, compact(facts.ledger));
    case "cleanup":
      await ports.runner.cleanup();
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
  const outcome = await context.ports.board.acknowledge(request);
  if (!outcome.ok) context.ports.onWarning(outcome.reason);
  facts.commands = facts.commands.filter(({ id }) => id !== request.id);
}

/** The ledger can be edited and the config can change, so the policy judges the patch once more. */
async function applyIdea(idea: Candidate, { ports: { reader, subject }, config }: Context): Promise<Outcome> {
  if (!subject.apply) return { ok: false, reason: "Lateral cannot commit here. Use `git apply`." };
  const changes =
    idea.patch === null ? null : await resolvePatch(idea.patch, (path) => reader.read(idea.head, path));
  if (!changes)
    return {
      ok: false,
      reason: "It does not apply to the branch alone. Merge the base branch, then ask again.",
    };
  const pullRequest = (await reader.diff(idea.tree.base, idea.head)) ?? [];
  const policy = judgePatch({ changes, pullRequest, protectedPaths: config.protectedPaths });
  return policy.allowed
    ? subject.apply(idea.head, changes, commitMessage(idea))
    : { ok: false, reason: policy.reason };
}

function noticeOf(idea: Candidate, outcome: Outcome, { facts: { pullRequest }, ports }: Context): Notice {
  const text = appliedReply(idea, outcome, ports.subject.startsCi ?? true);
  if (outcome.ok) return { kind: "applied", head: idea.head, text };
  return {
    kind: "reply",
    head: pullRequest.head,
    text: isCurrent(idea, pullRequest) ? text : staleReply(idea),
  };
}
