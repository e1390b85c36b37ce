import type { AgentRun } from "../../core/agent.ts";
import type { Failure, LogReading } from "../../core/failure.ts";
import type { Push } from "../../core/history.ts";
import type { Pattern } from "../../core/persona.ts";
import { redStreak } from "../pushes.ts";
import { findStagnation } from "../stagnation.ts";

/** What a coding agent's latest run calls for. */
export type AgentSituation =
  | { directive: "CONVERGE" | "CONTINUE" }
  | { directive: "RETRY" | "WAIT"; run: AgentRun; failures: Failure[] }
  | DeadEnd;

export interface DeadEnd {
  directive: "UNSTUCK";
  pattern: Pattern;
  run: AgentRun;
  /** Oldest first. The last is `run`. */
  attempts: AgentRun[];
  /** Those that came more than once. */
  failures: Failure[];
}

const NONE_FAILED = /\b(?:0 (?:fail\w*|errors?)|(?:fail\w*|errors?)[:=]? ?0\b|failing tests: none)/gi;
const SOME_FAILED =
  /(?<!attempt )\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:\S )?fail +[1-9]|^FAIL(?:ED)?\b|BUILD FAIL/m;

/** Whether the output of a command that exited with 0 could tell another story. Most does not, and is not read. */
export function mayHideFailure(output: string): boolean {
  return /fail|error|not ok|\bfault|abort|panic|[✖✕✗×]/i.test(output.replace(NONE_FAILED, ""));
}

/** `status` is null where the agent gives none, and where a pipe or a later command has replaced it. */
export function resultOf(
  status: number | null,
  output: string,
  { kind, failures, tests }: LogReading,
): Pick<AgentRun, "passed" | "reading"> {
  // Tests that pass may print errors, so after a runner's summary those alone prove nothing.
  const hasError = kind !== "unknown" && failures.some(({ message }) => !/^\W*warn/i.test(message));
  const looksRed = SOME_FAILED.test(output) || (hasError && tests === null);
  const hasFailed = failures.some(({ test }) => test !== null) || (status === null ? looksRed : status !== 0);
  return { passed: !hasFailed, reading: hasFailed && failures.length > 0 ? { kind, failures } : null };
}

/** Applies CI's rules, with each run as a push. `runs` are oldest first. */
export function assessRuns(runs: AgentRun[], stuckAfter: number): AgentSituation {
  const run = runs.at(-1);
  if (!run?.reading) return { directive: run?.passed ? "CONVERGE" : "CONTINUE" };
  const { kind, failures } = run.reading;
  if (kind === "transient" || kind === "config")
    return { directive: kind === "transient" ? "RETRY" : "WAIT", run, failures };
  const streak = streakOf(runs);
  const stagnation = findStagnation(streak, stuckAfter);
  if (!stagnation) return { directive: "CONTINUE" };
  const window = streak.slice(-stagnation.pushes);
  const seen = Map.groupBy(
    window.flatMap((tally) => tally.failures),
    ({ id }) => id,
  );
  return {
    directive: "UNSTUCK",
    pattern: stagnation.pattern,
    run,
    attempts: window.map((tally) => tally.run),
    failures: [...seen.values()].flatMap((same) => same.slice(1).slice(-1)),
  };
}

/** The failed attempts in a row that end in the last run. A passing linter says nothing about failing tests. */
export function streakOf(runs: AgentRun[]): (ReturnType<typeof redStreak>[number] & { run: AgentRun })[] {
  const last = runs.at(-1);
  if (!last) return [];
  const ids = new Set(runs.filter((run) => isSameCheck(run, last)).flatMap(idsOf));
  const spellings = runs.filter((run) => run === last || idsOf(run).some((id) => ids.has(id)));
  const related = runs.filter((run) => spellings.some((one) => isSameCheck(one, run)));
  const pushes = related.map((run) => pushOf(run, ""));
  const history = { earlier: pushes.slice(0, -1), head: pushes.at(-1) as Push, flakes: [], base: null };
  return redStreak(history, 0).map((tally) => ({
    ...tally,
    run: related[pushes.indexOf(tally.push)] as AgentRun,
  }));
}

/** The runs up to the latest one that failed for a reason in the code. */
export function untilLastRed(runs: AgentRun[]): AgentRun[] {
  return runs.slice(0, runs.findLastIndex(isRed) + 1);
}

/** The last red run of each check, latest first. Agents vary a check's spelling, so any later pass counts as its own. */
export function lastReds(runs: AgentRun[]): { run: AgentRun; hasPassed: boolean }[] {
  return runs
    .flatMap((run, at) => {
      const later = runs.slice(at + 1);
      const recurs = (one: AgentRun): boolean =>
        isRed(one) && (isSameCheck(one, run) || idsOf(one).some((id) => idsOf(run).includes(id)));
      return isRed(run) && !later.some(recurs) ? { run, hasPassed: later.some(({ passed }) => passed) } : [];
    })
    .reverse();
}

function isRed({ passed, reading }: AgentRun): boolean {
  return !passed && reading?.kind !== "transient" && reading?.kind !== "config";
}

export function isSameCheck(one: AgentRun, other: AgentRun): boolean {
  return one.command === other.command && one.folder === other.folder;
}

export function idsOf({ reading }: AgentRun): string[] {
  return reading?.failures.map(({ id }) => id) ?? [];
}

export function pushOf({ command, attempt, passed, reading }: AgentRun, sha: string): Push {
  const whole = reading && { ...reading, fingerprint: null, excerpt: "", tests: null, watched: [] };
  const check = { id: command, name: command, url: null, logId: "", runId: 0, retries: 0, reading: whole };
  return {
    sha,
    title: "An attempt in the working tree",
    diffId: attempt,
    state: passed ? "green" : "red",
    unfinished: false,
    checks: [{ ...check, result: passed ? "passed" : "failed" }],
  };
}
