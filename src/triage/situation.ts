import type { Config } from "../core/config.ts";
import type { Failure } from "../core/failure.ts";
import type { History } from "../core/history.ts";
import { failedChecks, failsOnBase, failuresIn } from "../core/history.ts";
import type { Target } from "../core/round.ts";
import { targetOf } from "../gate/baseline.ts";
import type { Facts } from "./plan.ts";
import { isBare, realChecks, redStreak, type Tally } from "./pushes.ts";
import { automaticFingerprints, isCurrent, tokensLeftForPullRequest } from "./rounds.ts";
import { findStagnation, type Stagnation } from "./stagnation.ts";

/** Why a dead end gets no automatic round. */
export type Hold = "had-round" | "on-command" | "ledger-lost" | "no-gate" | "stranger" | "budget";

export interface RedSituation {
  kind: "red";
  streak: Tally[];
  stagnation: Stagnation | null;
  hold: Hold | null;
}

/** No push can fix these failures. */
export interface Blocked {
  kind: "base-broken" | "needs-person";
  url: string | null;
  failures: Failure[];
}

/** Where the pull request stands, whatever Lateral is doing about it. */
export type Situation =
  | { kind: "closed" | "off" | "pending" | "green" }
  | { kind: "bad-config"; problems: string[] }
  /** Nothing is red, but checks that were have not passed: they were skipped, cancelled or removed. */
  | { kind: "unproven"; checks: string[] }
  | Blocked
  | RedSituation;

export function assess(facts: Facts, config: Config): Situation {
  const { pullRequest, history, ledger } = facts;
  if (!pullRequest.open) return { kind: "closed" };
  if (ledger.off) return { kind: "off" };

  const passed = new Set(
    history.head.checks.filter((check) => check.result === "passed").map(({ id }) => id),
  );
  const owed = ledger.redChecks.filter((id) => !passed.has(id));
  const recovered = ledger.redChecks.length > 0 && owed.length === 0;
  if (history.head.state === "green" ? owed.length === 0 : history.head.state !== "red" && recovered) {
    return { kind: "green" };
  }
  if (facts.configProblems.length > 0) return { kind: "bad-config", problems: facts.configProblems };
  if (history.head.state === "green") return { kind: "unproven", checks: owed };
  if (history.head.state !== "red" || history.head.unfinished) return { kind: "pending" };

  const red = assessFailures(history, config);
  return red.kind === "red" && red.stagnation ? { ...red, hold: holdOn(facts, config) } : red;
}

/** What the failures of a red head say by themselves. */
export function assessFailures(history: History, config: Config): Blocked | RedSituation {
  const read = failedChecks(history.head).filter((check) => check.reading !== null && !isBare(check));
  const unfixable = read.filter((check) => check.reading?.kind === "config");
  const inherited = read.filter((check) => failsOnBase(check, history.base));
  if (read.length > 0 && read.every((check) => unfixable.includes(check) || inherited.includes(check))) {
    return history.base && inherited.length > 0
      ? { kind: "base-broken", url: history.base.url, failures: failuresIn(inherited) }
      : { kind: "needs-person", url: unfixable[0]?.url ?? null, failures: failuresIn(unfixable) };
  }
  const streak = redStreak(history, config.retries);
  const stagnation = findStagnation(streak, config.stuckAfter);
  return { kind: "red", streak, stagnation, hold: null };
}

/** What a round on this head would have to turn green. */
export function currentTarget(history: History, config: Config): Target {
  const real = realChecks(history.head, history.flakes, config.retries);
  // The gate mirrors this platform's jobs, so it could not show another CI system's failures beside theirs.
  const [here, all] = [real.filter(({ elsewhere }) => !elsewhere), failedChecks(history.head)];
  const failed = here.length > 0 ? here : real.length > 0 ? real : all;
  const ids = failuresIn(failed).map(({ id }) => id);
  const lacksSome = ({ failures }: Tally): boolean =>
    !ids.every((id) => failures.some((one) => one.id === id));
  const streak = redStreak(history, config.retries);
  const seen = Math.max(1, streak.length - 1 - streak.findLastIndex(lacksSome));
  return { ...targetOf(failed, history.flakes), seen };
}

export function actsUnasked(facts: Facts, config: Config): boolean {
  return config.mode !== "on-command" && (config.drafts || !facts.pullRequest.draft);
}

/** Whether this pull request's code may run in the gate at all. */
export function canVerify({ gate, pullRequest }: Facts): boolean {
  return gate?.state === "ready" && !(pullRequest.fromStranger && gate.unsafeForStrangers.length > 0);
}

/** Whether there is cause to have a comment at all. */
export function deservesComment(situation: Situation, facts: Facts, config: Config): boolean {
  const { ledger, commands } = facts;
  if (ledger.rounds.length > 0 || ledger.handledCommands.length > 0) return true;
  if (situation.kind === "bad-config" && commands.some(({ permitted }) => permitted)) return true;
  if (ledger.replacesLost || !actsUnasked(facts, config)) return false;
  if (situation.kind === "bad-config") return facts.history.head.state === "red";
  if (situation.kind === "red") return situation.hold !== null;
  return situation.kind === "base-broken" || situation.kind === "needs-person";
}

function holdOn(facts: Facts, config: Config): Hold | null {
  const { ledger, pullRequest } = facts;
  const used = automaticFingerprints(ledger);
  const triedHead = ledger.rounds.some(
    (round) => isCurrent(round, pullRequest) && round.end?.kind !== "overtaken",
  );
  if (triedHead || used.includes(currentTarget(facts.history, config).fingerprint)) return "had-round";
  if (!actsUnasked(facts, config)) return "on-command";
  if (ledger.replacesLost) return "ledger-lost";
  if (!canVerify(facts)) return "no-gate";
  if (pullRequest.fromStranger) return "stranger";
  const overBudget =
    used.length >= config.limits.automaticRounds || tokensLeftForPullRequest(ledger, config.limits) <= 0;
  return overBudget ? "budget" : null;
}
