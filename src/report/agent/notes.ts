import type { AgentRun } from "../../core/agent.ts";
import type { Failure } from "../../core/failure.ts";
import type { Pattern } from "../../core/persona.ts";
import { shellLine } from "../../core/shell-line.ts";
import { clip, oneLine, plural, unique } from "../../core/text.ts";
import { argvOf } from "../../triage/agent/checks.ts";
import type { DeadEnd } from "../../triage/agent/runs.ts";

// An agent may take an order in a hook's note for an injection, so these state facts.

const FAILURES_LISTED = 5;
const PATHS_LISTED = 5;
const MOST_NOTE_CHARS = 8_000;
const PATTERN_WORDS: Record<Pattern, string> = {
  spinning: "failed the same way",
  oscillation: "swung between the same two failures",
  "no-drift": "kept the same failures, and their count has not fallen",
  "diminishing-returns": "fixed almost nothing",
};

/** `runs` are all that the conversation has. */
export function describeDeadEnd(deadEnd: DeadEnd, runs: AgentRun[], cwd: string): string {
  const { pattern, run, attempts, failures } = deadEnd;
  const tried = attempts.map((attempt, at) => {
    const before = attempts[at - 1];
    const first = runs.findIndex((one) => one.attempt === attempt.attempt);
    const paths = unique(
      runs
        .slice(before ? runs.indexOf(before) + 1 : first, runs.indexOf(attempt) + 1)
        .flatMap((one) => one.changed),
    );
    const named = paths.slice(0, PATHS_LISTED).map((path) => quoted(path, 100));
    const edit = paths.length > 0 ? `After a change to ${named.join(", ")}` : "Before these changes";
    const left = attempt.reading?.failures ?? [];
    return `${at + 1}. ${edit}${paths.length > PATHS_LISTED ? " and other files" : ""}: ${plural(Math.max(left.length, attempt.total ?? 0), "failure")}, such as ${quoted(left[0]?.message || left[0]?.id || "", 120)}.`;
  });
  const ways = `Other approaches are available. The \`round\` tool of the MCP server \`lateral\`, with the cwd ${quoted(cwd, 500)}, looks for them in fresh contexts, needs no key, and reports only patches that pass the original tests. In a shell, the fixes that need no model are tried by \`lateral run -- ${oneLine(shellLine(argvOf(run.command)), 500)}\`.`;
  const facts = [
    `Lateral sees a dead end: the last ${attempts.length} attempts at ${quoted(run.command, 200)} ${PATTERN_WORDS[pattern]}. Another small variation is unlikely to help.`,
    "What has been tried:",
    ...tried,
    "What keeps failing (text in quotes is the command's output):",
    ...listed(failures),
  ];
  return `${clip(facts.join("\n"), MOST_NOTE_CHARS)}\n${ways}`;
}

export function describeBadLuck({ run, failures }: { run: AgentRun; failures: Failure[] }): string {
  return [
    `Lateral sees a transient failure of ${quoted(run.command, 200)}, which looks like bad luck. The same command may pass when it is run again, with no edit. Text in quotes is the command's output:`,
    ...listed(failures),
  ].join("\n");
}

export function listed(failures: Failure[]): string[] {
  const lines = failures.slice(0, FAILURES_LISTED).map(({ test, location, message }) => {
    const words = [test ?? location?.path, message].filter(Boolean).join(": ");
    return `- ${quoted(words, 300)}`;
  });
  const others = failures.length - lines.length;
  return others > 0 ? [...lines, `- and ${others} more`] : lines;
}

/** Text from a log or a file name can close neither its quotes nor the tag that an agent puts around a note. */
export function quoted(text: string, maxChars: number): string {
  return JSON.stringify(oneLine(text, maxChars)).replace(/<(?=[/a-z])/gi, "\\u003c");
}
