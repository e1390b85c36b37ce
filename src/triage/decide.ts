import type { CommandRequest } from "../core/command.ts";
import type { Config } from "../core/config.ts";
import { type Check, failedChecks } from "../core/history.ts";
import { listSome, unique } from "../core/text.ts";
import { redact } from "../redact/redact.ts";
import { newRound } from "../round/round.ts";
import { answerCommands } from "./answers.ts";
import { byFit, nextUntried } from "./casting.ts";
import { needsCompacting } from "./compact.ts";
import { type Decision, decision, type Facts, type Step } from "./plan.ts";
import { isBare, worthRetrying } from "./pushes.ts";
import { directRound } from "./round-directive.ts";
import { isCurrent, openRound } from "./rounds.ts";
import { actsUnasked, assess, canVerify, currentTarget, type Hold, type Situation } from "./situation.ts";
import type { Stagnation } from "./stagnation.ts";

/** About what a round costs, so that one is never left half done for want of requests. */
const QUOTA_FOR_A_ROUND = 250;

/** Chooses what to do about a pull request. The same facts always give the same decision. */
export function decide(facts: Facts, config: Config, now: number): Decision {
  const answers = answerCommands(facts, config);
  const answered = { ...facts, ledger: { ...facts.ledger, off: answers.off } };
  const situation = assess(answered, config);

  const round = openRound(facts.ledger);
  const obstacle = round && obstacleTo(situation, isCurrent(round, facts.pullRequest));
  const active = obstacle ? null : round;
  const tidying: Step[] = [];
  if (obstacle) tidying.push({ do: "end-round", end: { kind: "overtaken", reason: obstacle, url: null } });
  if (!active && facts.ledger.scratch) tidying.push({ do: "cleanup" });

  const main =
    stopOrTidy(situation, answered) ??
    (active && directRound(active, answered, config, now)) ??
    commandedRound(answers.waiting[0], answered, config, now) ??
    triage(situation, answered, config, now);
  return { ...main, steps: [...answers.steps, ...tidying, ...main.steps] };
}

function obstacleTo(situation: Situation, current: boolean): string | null {
  if (situation.kind === "closed") return "The pull request was closed.";
  if (situation.kind === "off") return "Lateral was switched off.";
  if (!current) return "A new push came in.";
  return situation.kind === "green" ? "The checks passed." : null;
}

function stopOrTidy(situation: Situation, facts: Facts): Decision | null {
  if (situation.kind === "closed") return decision("CANCEL", "The pull request is closed.");
  if (situation.kind === "off") return decision("CANCEL", "Lateral is switched off for this pull request.");
  if (situation.kind === "green") return decision("CONVERGE", "The checks pass.");
  if (needsCompacting(facts.ledger)) {
    return decision("COMPACT", "Old rounds fold into a summary.", [{ do: "compact" }]);
  }
  if (situation.kind === "bad-config") {
    return decision("WAIT", `The settings are invalid. ${situation.problems.join(" ")}`);
  }
  return null;
}

function commandedRound(
  request: CommandRequest | undefined,
  facts: Facts,
  config: Config,
  now: number,
): Decision | null {
  if (request?.command.kind !== "think" || facts.history.head.state !== "red") return null;
  const { personas: named, hint } = request.command;
  const target = currentTarget(facts.history, config);
  const personas = named.length > 0 ? named : nextUntried(facts, config, target.fingerprint);
  return startRound("A maintainer asked.", { personas, hint, request }, facts, config, now);
}

function triage(situation: Situation, facts: Facts, config: Config, now: number): Decision {
  const { head } = facts.history;
  if (situation.kind === "base-broken") return decision("WAIT", "The base branch fails the same way.");
  if (situation.kind === "needs-person") return decision("WAIT", "A secret or a permission is missing.");
  if (situation.kind === "unproven") {
    return decision("CONTINUE", `Nothing is red, but ${listSome(situation.checks, 3)} has not passed.`);
  }
  if (situation.kind !== "red") {
    return decision("WAIT", head.unfinished ? "CI is still running." : "CI has no result for this push.");
  }
  const unlucky = worthRetrying(facts.history, config.retries);
  const here = unlucky.filter(({ elsewhere }) => !elsewhere);
  if (here.length > 0) {
    const runs = actsUnasked(facts, config) ? unique(here.map(({ runId }) => runId)) : [];
    return decision(
      "RETRY",
      describeBadLuck(here),
      runs.map((runId) => ({ do: "retry", runId })),
    );
  }
  if (situation.stagnation) return faceDeadEnd(situation.stagnation, situation.hold, facts, config, now);
  if (unlucky.length > 0)
    return decision(
      "RETRY",
      `${describeBadLuck(unlucky)} Lateral cannot re-run a check outside GitHub Actions.`,
    );
  const failed = failedChecks(head);
  return decision(
    "CONTINUE",
    failed.length > 0 && failed.every(isBare)
      ? `Red, but ${namesOf(failed)} names no failure, and Lateral cannot read a log outside GitHub Actions.`
      : "Red, but not stagnant.",
  );
}

function describeBadLuck(checks: Check[]): string {
  const isTransient = checks.some((check) => check.reading?.kind === "transient");
  return `${namesOf(checks)} failed on ${isTransient ? "a transient fault" : "a known flake"}.`;
}

function namesOf(checks: Check[]): string {
  return listSome(unique(checks.map(({ name }) => name)), 3);
}

function faceDeadEnd(
  { reason }: Stagnation,
  hold: Hold | null,
  facts: Facts,
  config: Config,
  now: number,
): Decision {
  switch (hold) {
    case null:
      return startRound(
        reason,
        { personas: byFit(facts.personas, facts.history, config), hint: null, request: null },
        facts,
        config,
        now,
      );
    case "had-round":
      return decision("WAIT", "This dead end has had its round. The next move is a person's.");
    case "budget":
    case "ledger-lost":
      return decision("CANCEL", `${reason} No automatic round is left.`);
    case "no-gate":
      // A round that asks nobody still brings the findings that need neither a model nor a run.
      return startRound(reason, { personas: [], hint: null, request: null }, facts, config, now);
    case "on-command":
    case "stranger":
      return decision("UNSTUCK", `${reason} A round needs a maintainer's /lateral.`);
  }
}

interface Asked {
  personas: string[];
  hint: string | null;
  request: CommandRequest | null;
}

function startRound(
  reason: string,
  { personas, hint, request }: Asked,
  facts: Facts,
  config: Config,
  now: number,
): Decision {
  const { quota } = facts;
  if (quota && quota.remaining < QUOTA_FOR_A_ROUND && quota.resetAt > now) {
    return decision("WAIT", `Only ${quota.remaining} GitHub requests are left this hour.`, [], quota.resetAt);
  }
  const { ledger, pullRequest } = facts;
  const { candidates: _, ...state } = newRound({
    number: ledger.folded.rounds + ledger.rounds.length + 1,
    startedAt: now,
    personas: facts.model === null ? [] : personas,
    hint: hint && redact(hint),
    target: currentTarget(facts.history, config),
    gated: canVerify(facts),
  });
  const { head, baseBranch } = pullRequest;
  const round = { ...state, automatic: request === null, head, baseBranch, tree: null };
  return decision("UNSTUCK", reason, [{ do: "open-round", round, request }]);
}
