import type { AgentRun } from "../../core/agent.ts";
import type { Failure } from "../../core/failure.ts";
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

/** Applies CI's rules, with each run as a push. `runs` are oldest first. */
export function assessRuns(runs: AgentRun[], stuckAfter: number): AgentSituation {
  const run = runs.at(-1);
  if (!run?.reading) return { directive: run?.passed ? "CONVERGE" : "CONTINUE" };
  const { kind, failures } = run.reading;
  if (kind === "config") return { directive: "WAIT", run, failures };
  const flakes = flakesIn(runs);
  if (kind === "transient" || failures.every(({ id }) => flakes.includes(id)))
    return { directive: "RETRY", run, failures };
  const streak = streakOf(runs);
  const stagnation = findStagnation(streak, stuckAfter);
  if (!stagnation) return { directive: "CONTINUE" };
  const window = streak.slice(-stagnation.pushes);
  // A pipe may show the same few failures while their number falls.
  const isFalling = (run.total ?? Infinity) < (window[0]?.run.total ?? 0);
  if (isFalling && ["spinning", "no-drift"].includes(stagnation.pattern)) return { directive: "CONTINUE" };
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

/** The failed attempts in a row that end in the last run. */
export function streakOf(runs: AgentRun[]): (ReturnType<typeof redStreak>[number] & { run: AgentRun })[] {
  const last = runs.at(-1);
  if (!last) return [];
  const related = relatedTo(last, runs);
  const pushes = related.map((run) => pushOf(run, ""));
  const history = {
    earlier: pushes.slice(0, -1),
    head: pushes.at(-1) as Push,
    flakes: flakesIn(runs),
    base: null,
  };
  return redStreak(history, 0).map((tally) => ({
    ...tally,
    run: related[pushes.indexOf(tally.push)] as AgentRun,
  }));
}

/** The runs of one check, in any spelling that has shown the same failures. A passing linter says nothing of the tests. */
export function relatedTo(run: AgentRun, runs: AgentRun[]): AgentRun[] {
  const ids = new Set(runs.filter((one) => isSameCheck(one, run)).flatMap(idsOf));
  // Packages side by side may give their tests the same names.
  const isAround = (outer: string, inner: string): boolean =>
    outer === "" || `${inner}/`.startsWith(`${outer}/`);
  const spellings = runs
    .filter((one) => one === run || idsOf(one).some((id) => ids.has(id)))
    .filter(({ folder }) => isAround(folder, run.folder) || isAround(run.folder, folder));
  return runs.filter((one) => spellings.some((spelling) => isSameCheck(spelling, one)));
}

/**
 * Tests that have both failed and passed on one tree; any other failure may have been mended by an install. As in
 * CI, one that goes on failing is real.
 */
function flakesIn(runs: AgentRun[]): string[] {
  const hasSurvived = (id: string): boolean => {
    const last = runs.findLast((run) => idsOf(run).includes(id)) as AgentRun;
    return relatedTo(last, runs)
      .slice(-3)
      .every((run) => idsOf(run).includes(id));
  };
  return runs
    .filter((run) => runs.some((one) => one.passed && one.attempt === run.attempt && isSameCheck(one, run)))
    .flatMap(
      ({ reading }) =>
        reading?.failures.flatMap(({ id, test }) => (test === null || hasSurvived(id) ? [] : id)) ?? [],
    );
}

/** The runs up to the latest one that failed for a reason in the code. */
export function untilLastRed(runs: AgentRun[]): AgentRun[] {
  return runs.slice(0, runs.findLastIndex(isRed) + 1);
}

export function isRed({ passed, reading }: AgentRun): boolean {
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
