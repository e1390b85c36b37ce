import { DEFAULT_CONFIG } from "../core/config.ts";
import type { LogReading } from "../core/failure.ts";
import type { Push } from "../core/history.ts";
import { emptyLedger } from "../core/ledger.ts";
import type { Pattern } from "../core/persona.ts";
import { plural } from "../core/text.ts";
import { decide } from "./decide.ts";
import type { Directive, Facts } from "./plan.ts";
import type { Tally } from "./pushes.ts";
import { assess } from "./situation.ts";

export interface Triage {
  directive: Directive;
  /** Null unless the directive is UNSTUCK. */
  pattern: Pattern | null;
  reason: string;
}

/** What Lateral would decide about a pull request whose pushes failed with these logs, oldest first. */
export function triageLogs(readings: LogReading[]): Triage {
  const facts = factsOf(readings.map(pushOf));
  const { directive, reason } = decide(facts, DEFAULT_CONFIG, 0);
  const situation = assess(facts, DEFAULT_CONFIG);
  const red = situation.kind === "red" ? situation : null;
  const pattern = directive === "UNSTUCK" ? (red?.stagnation?.pattern ?? null) : null;
  const advice: Partial<Record<Directive, string>> = {
    RETRY: "The latest push failed on bad luck, such as a network error or a lost runner. Run it again.",
    WAIT: `${reason} No push or re-run will help until someone changes the repository's settings.`,
    UNSTUCK: `${reason} Another small variation is unlikely to help.`,
    CONTINUE: whyContinue(red?.streak ?? []),
  };
  return { directive, pattern, reason: advice[directive] ?? reason };
}

function whyContinue(streak: Tally[]): string {
  const [before, latest] = [streak.at(-2), streak.at(-1)].map(
    (tally) => new Set(tally?.failures.map(({ id }) => id)),
  );
  if (!before || !latest?.size) {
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

/** A pull request with nothing to hold Lateral back, so that the logs alone decide. */
function factsOf(pushes: Push[]): Facts {
  const head = pushes.at(-1);
  if (!head) throw new RangeError("Triage needs at least one log.");
  return {
    pullRequest: {
      number: 0,
      title: "",
      description: "",
      open: true,
      draft: false,
      head: head.sha,
      baseBranch: "",
      fromStranger: false,
    },
    history: { earlier: pushes.slice(0, -1), head, flakes: [], base: null },
    ledger: emptyLedger(),
    commands: [],
    configProblems: [],
    gate: { state: "ready", unsafeForStrangers: [] },
    canApply: false,
    personas: [],
    model: null,
    quota: null,
  };
}
