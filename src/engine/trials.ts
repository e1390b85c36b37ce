import type { Evidence, FinishedRun, Trial } from "../core/evidence.ts";
import { type Candidate, type RunningTrial, totalUsage, type Usage } from "../core/ledger.ts";
import { resolvePatch } from "../core/patch.ts";
import { plural } from "../core/text.ts";
import { judgeControl } from "../gate/control.ts";
import { ranked } from "../gate/ranking.ts";
import { afterRun, passesNeeded, runsEveryCheck, settle } from "../gate/trial.ts";
import { candidatesOf, endRound, isVerified } from "../loop/rounds.ts";
import { canVerify } from "../loop/situation.ts";
import { type Context, currentRound, updateLedger, updateRound } from "./context.ts";

const MINUTE = 60_000;
const TIME_TO_APPEAR = 5 * MINUTE;

type Started = { trial: RunningTrial } | { problem: string };
type Polled = { run: FinishedRun } | { problem: string } | null;

/** Pins the tree, starts the control and judges it, as far as each is possible now. */
export async function advanceControl(context: Context): Promise<void> {
  const { ports, facts } = context;
  const giveUp = (reason: string, url: string | null = null): void =>
    updateLedger(context, endRound(facts.ledger, { kind: "inconclusive", reason, url }));
  const round = currentRound(context);

  if (round.tree === null) {
    const pinning = await ports.subject.pinTree();
    if (pinning.state === "impossible") return giveUp(pinning.reason);
    if (pinning.state === "pending") {
      if (ports.now() - round.startedAt > TIME_TO_APPEAR)
        giveUp("GitHub did not prepare the merge with the base branch.");
      return;
    }
    // An earlier control on the same tree has shown all that a new one would.
    const earlier = facts.ledger.rounds.findLast(
      ({ tree, target }) =>
        tree?.commit === pinning.tree.commit && target.fingerprint === round.target.fingerprint,
    );
    updateRound(context, { tree: pinning.tree, baseline: round.gated ? (earlier?.baseline ?? null) : null });
    // Were the tree pinned anew after a crash, a control that is already running would be of another tree.
    await context.record();
  }
  const { gated, baseline, control, target } = currentRound(context);
  if (!gated || baseline !== null) return;

  if (control === null) {
    const started = await start(context, "control", { changes: [], checks: target.checks });
    return "problem" in started ? giveUp(started.problem) : updateRound(context, { control: started.trial });
  }
  const polled = await poll(context, control, target.checks, []);
  if (polled === null) return;
  if ("problem" in polled) return giveUp(polled.problem);
  const result = judgeControl(target, polled.run);
  if (!result.faithful) return giveUp(result.reason, polled.run.url);
  updateRound(context, { control: null, baseline: result.baseline });
}

/** Judges the runs that have finished, then starts those that are due. */
export async function advanceTrials(context: Context): Promise<void> {
  const pending = (): Candidate[] =>
    ranked(context.facts.ledger.candidates.filter(({ verdict }) => verdict === null));
  for (const candidate of pending()) {
    if (candidate.trial) replace(context, await judge(candidate, candidate.trial, context));
  }
  // Confirmations go first, so that the cap on runs never leaves a winner unconfirmed for a newcomer's sake.
  for (const candidate of pending().sort((a, b) => b.passes - a.passes)) {
    if (!candidate.trial) replace(context, await launch(candidate, context));
  }
}

async function judge(candidate: Candidate, trial: RunningTrial, context: Context): Promise<Candidate> {
  const round = currentRound(context);
  const { baseline } = round;
  if (!baseline) return inconclusive(candidate, "There was no control run to compare with.");
  const polled = await poll(
    context,
    trial,
    baseline.jobs.map(({ name }) => name),
    baseline.tests,
  );
  if (polled === null) return candidate;
  if ("problem" in polled) return inconclusive(candidate, polled.problem);
  return afterRun(candidate, polled.run, {
    baseline,
    passesNeeded: passesNeeded(round.target, candidatesOf(context.facts.ledger, round).length),
    ciChecks: context.facts.history.head.checks
      .filter(({ result }) => result !== "silent")
      .map(({ name }) => name),
  });
}

async function launch(candidate: Candidate, context: Context): Promise<Candidate> {
  const { usage, target } = currentRound(context);
  const { trialsPerRound } = context.config.limits;
  // A first run is of no use without room for the one that confirms it.
  if (usage.trials + (candidate.passes === 0 ? 2 : 1) > trialsPerRound) {
    return inconclusive(candidate, `The round reached its limit of ${plural(trialsPerRound, "gate run")}.`);
  }
  const { source } = context.ports;
  const changes = await resolvePatch(candidate.patch ?? "", (path) =>
    source.read(candidate.tree.commit, path),
  );
  if (!changes?.length) return inconclusive(candidate, "The patch does not apply to the tree that failed.");
  const checks = runsEveryCheck(candidate) ? null : target.checks;
  const started = await start(context, `${candidate.key}-${candidate.passes + 1}`, { changes, checks });
  return "problem" in started
    ? inconclusive(candidate, started.problem)
    : { ...candidate, trial: started.trial };
}

async function start(
  context: Context,
  name: string,
  what: Pick<Trial, "changes" | "checks">,
): Promise<Started> {
  const { tree, number, startedAt } = currentRound(context);
  if (!tree || !canVerify(context.facts)) return { problem: "The gate workflow is no longer safe to run." };
  // The start time keeps keys apart even when a deleted comment has reset the round numbers.
  const key = `${number}.${startedAt.toString(36)}-${name}`;
  const outcome = await context.ports.runner.start({ key, commit: tree.commit, ...what }, startedAt);
  if (!outcome.ok) return { problem: outcome.reason };
  addUsage(context, { trials: 1 });
  return { trial: { key, startedAt: context.ports.now() } };
}

/** Null while there is still hope of a result. */
async function poll(
  context: Context,
  trial: RunningTrial,
  checks: string[],
  tests: string[],
): Promise<Polled> {
  const since = currentRound(context).startedAt;
  const evidence: Evidence = await context.ports.runner.poll({ key: trial.key, since, checks, tests });
  if (evidence.state === "finished") {
    addUsage(context, { runnerSeconds: evidence.seconds });
    return { run: evidence };
  }
  const waited = context.ports.now() - trial.startedAt;
  const { trialMinutes } = context.config.limits;
  if (evidence.state === "absent" && waited > TIME_TO_APPEAR) {
    return { problem: "The gate's run never appeared. Check that Actions may run the gate workflow." };
  }
  return waited > trialMinutes * MINUTE
    ? { problem: `The gate's run took over ${plural(trialMinutes, "minute")}.` }
    : null;
}

function inconclusive(candidate: Candidate, reason: string): Candidate {
  return settle(candidate, { kind: "inconclusive", reason, url: null });
}

function replace(context: Context, candidate: Candidate): void {
  const { candidates, nextIdeaNumber } = context.facts.ledger;
  const numbered = isVerified(candidate) ? { ...candidate, number: nextIdeaNumber } : candidate;
  updateLedger(context, {
    candidates: candidates.map((other) => (other.key === candidate.key ? numbered : other)),
    nextIdeaNumber: nextIdeaNumber + Number(isVerified(candidate)),
  });
}

function addUsage(context: Context, usage: Partial<Usage>): void {
  updateRound(context, { usage: totalUsage([currentRound(context).usage, usage]) });
}
