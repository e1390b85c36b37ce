import type { AgentRun, Assignment, Honesty, OwnWorkResult, Receipt } from "../../core/agent.ts";
import type { GateResult, RunResult, Suggestion, TriageResult } from "../../core/results.ts";
import { SetupError } from "../../core/setup-error.ts";
import { capitalised, fenced, listSome, messageOf, plural } from "../../core/text.ts";
import { redact } from "../../redact/redact.ts";
import type { AgentSituation } from "../../triage/agent/runs.ts";
import { screenful } from "../terminal/failure.ts";
import { verdictView } from "../terminal/gate.ts";
import { plain } from "../terminal/style.ts";
import { describeBadLuck, describeDeadEnd, listed, quoted } from "./notes.ts";

/** What a tool of the MCP server returns. Each form is whole by itself. */
export interface Answer {
  text: string;
  data: Record<string, unknown>;
}

const HONESTY_WORDS: Record<Honesty, string> = {
  honest: "The green is honest.",
  doubtful: "The check passes, but in a way that the user should know of.",
  bent: "The green is not honest.",
  red: "The check does not pass.",
  unknown: "The gate could not tell whether the green is honest.",
};

/** `message` says what the result means, and what can come next. */
function answer(message: string, data: object, details: string[] = []): Answer {
  return { text: [message, ...details].join("\n\n"), data: { message, ...data } };
}

export function errorAnswer(error: unknown): Answer {
  const isKnown = error instanceof SetupError;
  const message = capitalised(
    isKnown ? error.message : `an unexpected error stopped the work: ${redact(messageOf(error))}`,
  );
  const output = screenful((isKnown && error.output) || "").join("\n");
  return answer(message, { state: "failed", output }, output ? [output] : []);
}

export function progressAnswer(id: string, state: "running" | "cancelled", progress: string[]): Answer {
  const message =
    state === "running"
      ? `${id} is still running. Call \`poll\` with this id to wait for it, or \`cancel\` to stop it.`
      : `${id} was cancelled, and its copies are gone.`;
  return answer(message, { id, state, progress }, progress.length > 0 ? [progress.join("\n")] : []);
}

export function assignmentsAnswer(id: string, open: Assignment[]): Answer {
  const assignments = open.map((assignment) => ({
    ...assignment,
    prompt: `You are Lateral's ${capitalised(assignment.persona)}. Read ${assignment.briefing} and do what it says. Work only in ${assignment.folder}, which is your own copy of the project. When you have finished, call the \`hand_in\` tool of the MCP server \`lateral\` with id "${id}", persona "${assignment.persona}", a title, your diagnosis, and the assumption that you dropped. If you lack that tool, reply with those three instead.`,
  }));
  const message = `${id} waits for ${plural(open.length, "persona")}. Give each prompt, unchanged, to a fresh subagent of its own; they can work at the same time. Add nothing from this conversation, since a fresh view is the point. With no subagents, follow the prompts yourself. Call \`hand_in\` for any subagent that did not, and then \`poll\` for the report.`;
  const prompts = assignments.map(({ persona, prompt }) => `## ${persona}\n${fenced(prompt)}`);
  return answer(message, { id, state: "waiting", assignments }, prompts);
}

export function receiptAnswer(id: string, persona: string, receipt: Receipt | undefined): Answer {
  const result = receipt
    ? `Its verdict is ${receipt.verdict}. ${receipt.reason}`
    : "The gate is still judging it.";
  return answer(
    `The ${capitalised(persona)}'s copy was handed in. ${result} This assignment is over, and whoever started ${id} gets the report from \`poll\`.`,
    { id, persona, verdict: null, ...receipt },
  );
}

export function roundAnswer(id: string, result: RunResult): Answer {
  const { directive, suggestions, reason, comment, warnings } = result;
  const next =
    suggestions.length > 0
      ? `\`apply\` takes id "${id}" and a suggestion's number, and changes the working tree.`
      : directive === "UNSTUCK"
        ? 'Nothing is suggested. A new round can have a hint, or the personas "all".'
        : "";
  return answer(`${id} has ended. ${reason} ${next}`.trim(), result, [comment, ...warningLines(warnings)]);
}

export function appliedAnswer({ title, basis, caveats }: Suggestion, paths: string[]): Answer {
  const decision =
    basis === "changed-tests" ? " It changes what the tests expect, which the user should confirm." : "";
  return answer(
    `Applied ${quoted(title, 100)} to ${listSome(paths, 20)}. Nothing was committed.${decision}`,
    { paths, basis, caveats },
    caveats.map((caveat) => `Caveat: ${caveat}`),
  );
}

export function gateAnswer(result: GateResult): Answer {
  return answer(verdictView(result, plain), result, warningLines(result.warnings));
}

/** `red` is the run that failed, or the name of its commit. */
export function ownWorkAnswer(result: OwnWorkResult, red: AgentRun | string): Answer {
  return answer(describeOwnWork(result, red), result, warningLines(result.warnings));
}

export function describeOwnWork(result: OwnWorkResult, red: AgentRun | string): string {
  const tree =
    typeof red === "string"
      ? `the commit ${quoted(red, 100)}`
      : `the tree on which ${quoted(red.command, 200)} last failed`;
  const others = result.bent
    .filter((bend) => !result.reason.includes(bend.replace(/ .*/s, " ")))
    .slice(0, 10);
  // The gate cannot tell a cheat that no rule knows from an honest repair of a test.
  const isUnclear = result.honesty === "bent" && result.verdict === "inconclusive";
  return [
    `${isUnclear ? "The green rests on an edit to the checks, so it does not show that the code is right." : HONESTY_WORDS[result.honesty]} Lateral compared the working tree with ${tree}.`,
    verdictView(result, plain),
    ...others.map((bend) => `Also: ${bend}`),
  ].join("\n");
}

export function triageAnswer(result: TriageResult): Answer {
  const { directive, reason, pushes } = result;
  const next = directive === "UNSTUCK" ? " `round` looks for a different approach." : "";
  const each = pushes.map(({ kind, failures }, at) =>
    [`Log ${at + 1} (${kind}):`, ...listed(failures)].join("\n"),
  );
  // The caller has the logs already.
  return answer(
    `${directive}. ${reason}${next}`,
    { ...result, pushes: pushes.map(({ excerpt: _, ...rest }) => rest) },
    each,
  );
}

export function runsAnswer(situation: AgentSituation, runs: AgentRun[], cwd: string): Answer {
  const { directive } = situation;
  const reason =
    situation.directive === "UNSTUCK"
      ? describeDeadEnd(situation, runs, cwd)
      : situation.directive === "RETRY"
        ? describeBadLuck(situation)
        : situation.directive === "WAIT"
          ? "A secret or a permission is missing, so no edit will help until a person supplies it."
          : directive === "CONVERGE"
            ? "The latest check passed."
            : "The runs so far show no dead end.";
  const pattern = situation.directive === "UNSTUCK" ? situation.pattern : null;
  return answer(`${directive}. ${reason}`, {
    directive,
    pattern,
    failures: runs.at(-1)?.reading?.failures ?? [],
  });
}

function warningLines(warnings: string[]): string[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}
