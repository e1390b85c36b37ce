import type { CommandRequest } from "../core/command.ts";
import type { Config } from "../core/config.ts";
import { shortSha } from "../core/text.ts";
import type { CandidateEntry, Notice } from "./ledger.ts";
import type { Facts, Step } from "./plan.ts";
import { tokensLeftForPullRequest } from "./rounds.ts";
import { canVerify } from "./situation.ts";

export interface Answers {
  steps: Step[];
  /** The switch as these answers leave it. */
  off: boolean;
  /** Requests for a round that can be granted, now or once CI has a result. */
  waiting: CommandRequest[];
}

/** Answers, in order, every command that needs no round. */
export function answerCommands(facts: Facts, config: Config): Answers {
  const answers: Answers = { steps: [], off: facts.ledger.off, waiting: [] };
  for (const request of facts.commands) {
    const { command } = request;
    const answer = (kind: Notice["kind"] | null, text = ""): void => {
      const notice = kind && { kind, text, head: facts.pullRequest.head };
      answers.steps.push({ do: "answer", request, notice, off: answers.off });
    };
    if (!request.permitted || facts.ledger.handledCommands.includes(request.id)) {
      answer(null);
    } else if (command.kind === "off" || command.kind === "on") {
      answers.off = command.kind === "off";
      answer("reply", answers.off ? "" : "Lateral is on again for this pull request.");
    } else if (command.kind === "status" || command.kind === "help") {
      answer(command.kind);
    } else if (command.kind === "invalid") {
      answer("reply", command.problem);
    } else if (!facts.pullRequest.open) {
      answer("reply", "This pull request is closed. Reopen it and ask again.");
    } else if (answers.off) {
      answer("reply", "Comment `/lateral on` first, then ask again.");
    } else if (command.kind === "apply") {
      const step = planApply(facts, request, command.number);
      if (typeof step === "string") answer("reply", step);
      else answers.steps.push(step);
    } else {
      const refusal = refuseRound(facts, config);
      if (refusal) answer("reply", refusal);
      else answers.waiting.push(request);
    }
  }
  return answers;
}

function planApply(facts: Facts, request: CommandRequest, number: number): Step | string {
  const { ledger, pullRequest } = facts;
  const suggestion = ledger.candidates.find((candidate) => candidate.number === number);
  if (facts.configProblems.length > 0) return "Nothing is applied while the configuration is invalid.";
  if (!suggestion) return `There is no verified idea ${number} for this commit.`;
  // A head that has moved may be this very command's commit, made just before a crash. Only the branch can tell.
  return suggestion.baseBranch === pullRequest.baseBranch
    ? { do: "apply", request, suggestion }
    : staleReply(suggestion);
}

export function staleReply({ number, head }: CandidateEntry): string {
  return `Idea ${number} was verified on ${shortSha(head)}, and the pull request has moved since. Comment \`/lateral\` for a new round.`;
}

function refuseRound(facts: Facts, config: Config): string | null {
  const { head } = facts.history;
  if (head.state === "green") return "Nothing is red, so there is nothing to rethink.";
  if (head.state === "silent") {
    return `CI has no result for ${shortSha(head.sha)}. Ask again once a check has failed.`;
  }
  if (head.state === "pending" || facts.configProblems.length > 0) return null;
  if (tokensLeftForPullRequest(facts.ledger, config.limits) <= 0) {
    return "This pull request has spent its tokens. Raise `limits.tokensPerPullRequest` to go on.";
  }
  if (facts.model === null && !canVerify(facts)) {
    return "With no model and no gate that may run this code, there is nothing to try. `/lateral status` says how to set them up.";
  }
  return null;
}
