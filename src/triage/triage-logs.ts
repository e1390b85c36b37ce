import { DEFAULT_CONFIG } from "../core/config.ts";
import type { LogReading } from "../core/failure.ts";
import type { History, Push } from "../core/history.ts";
import type { TriageResult } from "../core/results.ts";
import { SetupError } from "../core/setup-error.ts";
import { plural } from "../core/text.ts";
import type { Tally } from "./pushes.ts";
import { worthRetrying } from "./pushes.ts";
import { assessFailures } from "./situation.ts";
import { idsOf } from "./stagnation.ts";

/** What Lateral would decide about pushes that failed with these logs, oldest first. */
export function triageLogs(readings: LogReading[]): TriageResult {
  const pushes = readings.map(pushOf);
  const head = pushes.pop();
  if (!head) throw new SetupError("no log was given. Give one failed log for each push, oldest first.");
  return {
    ...judge({ earlier: pushes, head, flakes: [], base: null }),
    pushes: readings.map(({ kind, fingerprint, failures, tests, excerpt }) => ({
      kind,
      fingerprint,
      failures,
      tests,
      excerpt,
    })),
  };
}

function judge(history: History): Omit<TriageResult, "pushes"> {
  const situation = assessFailures(history, DEFAULT_CONFIG);
  if (situation.kind !== "red") {
    const reason =
      "A secret or a permission is missing. No push or re-run will help until someone changes the repository's settings.";
    return { directive: "WAIT", pattern: null, reason };
  }
  if (worthRetrying(history, DEFAULT_CONFIG.retries).length > 0) {
    const reason =
      "The latest push failed on bad luck, such as a network error or a lost runner. Run it again.";
    return { directive: "RETRY", pattern: null, reason };
  }
  const { stagnation, streak } = situation;
  if (!stagnation) return { directive: "CONTINUE", pattern: null, reason: whyContinue(streak) };
  const reason = `${stagnation.reason} Another small variation is unlikely to help.`;
  return { directive: "UNSTUCK", pattern: stagnation.pattern, reason };
}

function whyContinue(streak: Tally[]): string {
  const [latest, before = new Set<string>()] = idsOf(streak.slice(-2)).reverse();
  if (!latest) {
    return "The latest log shows no failure that could be recognised again, so it is no evidence of a dead end.";
  }
  if (streak.length < DEFAULT_CONFIG.stuckAfter) {
    const seen = plural(streak.length, "push", "pushes");
    return `It is too early to call this a dead end: that takes ${DEFAULT_CONFIG.stuckAfter} pushes in a row with real failures, and the logs end in ${seen}.`;
  }
  const fixed = before.difference(latest).size;
  const added = latest.difference(before).size;
  return fixed + added === 0
    ? "The latest push changed nothing, but the one before it did, so this is not a dead end yet."
    : `The failures are still changing: the latest push fixed ${fixed} and brought ${added} new.`;
}

function pushOf(reading: LogReading, index: number): Push {
  return {
    sha: String(index + 1),
    title: "",
    diffId: null,
    state: "red",
    unfinished: false,
    checks: [
      { id: "ci", name: "CI", result: "failed", url: null, logId: "", runId: index, retries: 0, reading },
    ],
  };
}
