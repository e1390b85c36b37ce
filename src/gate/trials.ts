import type { Candidate, RunningTrial } from "../core/ledger.ts";
import { resolvePatch } from "../core/patch.ts";
import { plural } from "../core/text.ts";
import { type Context, currentRound, updateLedger, updateRound } from "../triage/context.ts";
import { candidatesOf } from "../triage/rounds.ts";
import { collectControls, repeatControls } from "./controls.ts";
import { passesNeeded, planRuns } from "./luck.ts";
import { ranked } from "./ranking.ts";
import { pollRun, startRun } from "./runs.ts";
import { afterRun, runsEveryCheck, settle, wavers } from "./verdict.ts";

/** Judges the runs that have finished, starts those that are due, and gives the verdicts once all are in. */
export async function advanceTrials(context: Context): Promise<void> {
  const pending = (): Candidate[] =>
    ranked(context.facts.ledger.candidates.filter(({ verdict }) => verdict === null));
  for (const candidate of pending()) {
    if (candidate.trial) replace(context, await judge(candidate, candidate.trial, context));
  }
  await collectControls(context);

  const round = currentRound(context);
  const tried = candidatesOf(context.facts.ledger, round).filter(
    ({ verdict }) => verdict?.kind !== "rejected",
  );
  const needed = passesNeeded(round.target, round.steadiness, tried.length);
  const cap = context.config.limits.trialsPerRound;
  // A run that cannot be started leaves room for another patch's, so the plan is made until it is empty.
  for (let due = true; due; ) {
    const { launch, giveUp } = planRuns(pending(), needed, cap - currentRound(context).usage.trials);
    for (const candidate of launch) replace(context, await start(candidate, context));
    for (const candidate of giveUp) replace(context, inconclusive(candidate, outOfRuns(needed, cap)));
    due = launch.length > 0;
  }
  if (pending().some(({ passes }) => passes > 0)) await repeatControls(context);

  // Any run that is still going could show that the failure comes and goes, and so raise the bar.
  const { controls, steadiness } = currentRound(context);
  if (controls.length > 0 || pending().some(({ trial }) => trial !== null)) return;
  if (steadiness !== round.steadiness) return advanceTrials(context);
  for (const candidate of pending()) verify(candidate, context);
}

async function judge(candidate: Candidate, trial: RunningTrial, context: Context): Promise<Candidate> {
  const { baseline, target, steadiness } = currentRound(context);
  if (!baseline) return inconclusive(candidate, "There was no control run to compare with.");
  const polled = await pollRun(context, trial, {
    checks: baseline.jobs.map(({ name }) => name),
    tests: baseline.tests,
  });
  if (polled === null) return candidate;
  if ("problem" in polled) return inconclusive(candidate, polled.problem);
  if (wavers(candidate.passes, polled.run, target))
    updateRound(context, { steadiness: { ...steadiness, wavered: true } });
  const ciChecks = context.facts.history.head.checks
    .filter(({ result }) => result !== "silent")
    .map(({ name }) => name);
  return afterRun(candidate, polled.run, baseline, ciChecks);
}

async function start(candidate: Candidate, context: Context): Promise<Candidate> {
  const { reader } = context.ports;
  const changes = await resolvePatch(candidate.patch ?? "", (path) =>
    reader.read(candidate.tree.commit, path),
  );
  if (!changes?.length) return inconclusive(candidate, "The patch does not apply to the tree that failed.");
  const caveats = candidate.passes === 0 ? await caveatsOnHead(candidate, context) : [];
  const checks = runsEveryCheck(candidate) ? null : currentRound(context).target.checks;
  const started = await startRun(context, `${candidate.key}-${candidate.passes + 1}`, { changes, checks });
  return "problem" in started
    ? inconclusive(candidate, started.problem)
    : { ...candidate, trial: started.trial, caveats: [...candidate.caveats, ...caveats] };
}

async function caveatsOnHead({ patch, head, baseBranch }: Candidate, { ports }: Context): Promise<string[]> {
  const changes = await resolvePatch(patch ?? "", (path) => ports.reader.read(head, path));
  return changes ? [] : [`It applies only after \`${baseBranch}\` is merged into the branch.`];
}

function outOfRuns(needed: number, cap: number): string {
  const why = needed > 2 ? `The failure comes and goes, so a patch needs ${needed} passes in a row. ` : "";
  return `${why}The round's limit of ${plural(cap, "trial")} left no room to confirm it.`;
}

function verify(candidate: Candidate, context: Context): void {
  const number = context.facts.ledger.nextIdeaNumber;
  const reason = `It passed ${candidate.passes} runs in a row.`;
  replace(context, { ...settle(candidate, { kind: "verified", reason, url: candidate.greenUrl }), number });
  updateLedger(context, { nextIdeaNumber: number + 1 });
}

function inconclusive(candidate: Candidate, reason: string): Candidate {
  return settle(candidate, { kind: "inconclusive", reason, url: null });
}

function replace(context: Context, candidate: Candidate): void {
  const { candidates } = context.facts.ledger;
  updateLedger(context, {
    candidates: candidates.map((other) => (other.key === candidate.key ? candidate : other)),
  });
}
