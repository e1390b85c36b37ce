import type { FileChange } from "../core/change.ts";
import type { Sha } from "../core/history.ts";
import { resolvePatch } from "../core/patch.ts";
import type { Candidate, RunningTrial, Steadiness } from "../core/round.ts";
import { plural } from "../core/text.ts";
import { collectControls, repeatControls } from "./controls.ts";
import type { Gate } from "./gate.ts";
import { passesNeeded, planRuns } from "./luck.ts";
import { ranked } from "./ranking.ts";
import { pollRun, startRun } from "./runs.ts";
import { afterRun, runsEveryCheck, settle, wavers } from "./verdict.ts";

/** Judges the runs that have finished, starts those that are due, and gives the verdicts once all are in. */
export async function advanceTrials(gate: Gate): Promise<void> {
  const { round, rules } = gate;
  const pending = (): Candidate[] => ranked(round.candidates.filter(({ verdict }) => verdict === null));
  for (const candidate of pending()) {
    if (candidate.trial) keep(await judge(candidate, candidate.trial, gate), gate);
  }
  await collectControls(gate);

  const tried = round.candidates.filter(({ verdict }) => verdict?.kind !== "rejected");
  const needed = passesNeeded(round.target, round.steadiness, tried.length);
  const cap = rules.limits.trialsPerRound;
  // A run that cannot be started leaves room for another patch's, so the plan is made until it is empty.
  for (let due = true; due; ) {
    const { launch, giveUp } = planRuns(pending(), needed, cap - round.usage.trials);
    for (const candidate of launch) keep(await start(candidate, gate), gate);
    for (const candidate of giveUp) keep(inconclusive(candidate, outOfRuns(needed, cap)), gate);
    due = launch.length > 0;
  }
  if (pending().some(({ passes }) => passes > 0)) await repeatControls(gate);

  // Any run that is still going could show that the failure comes and goes, and so raise the bar.
  if (round.controls.length > 0 || pending().some(({ trial }) => trial !== null)) return;
  if (passesNeeded(round.target, round.steadiness, tried.length) > needed) return advanceTrials(gate);
  for (const candidate of pending()) keep(verified(candidate, round.steadiness), gate);
}

async function judge(candidate: Candidate, trial: RunningTrial, gate: Gate): Promise<Candidate> {
  const { baseline, target, steadiness } = gate.round;
  if (!baseline) return inconclusive(candidate, "There was no control run to compare with.");
  const about = { checks: baseline.jobs.map(({ name }) => name), tests: baseline.tests };
  const polled = await pollRun(gate, trial, about);
  if (polled === null) return candidate;
  if ("problem" in polled) return inconclusive(candidate, polled.problem);
  steadiness.wavered ||= wavers(candidate.passes, polled.run, target);
  const ciChecks = gate.task.history.head.checks
    .filter(({ result }) => result !== "silent")
    .map(({ name }) => name);
  return afterRun(candidate, polled.run, baseline, ciChecks);
}

/** The patch's own text is what runs, so a suggestion cannot differ from what passed. */
async function start(candidate: Candidate, gate: Gate): Promise<Candidate> {
  const { key, title, patch, passes } = candidate;
  const { tree, history, baseName } = gate.task;
  const changesAt = async (commit: Sha): Promise<FileChange[] | null | undefined> =>
    patch === null ? gate.supplied : resolvePatch(patch, (path) => gate.reader.read(commit, path));
  const changes = await changesAt(tree.commit);
  if (!changes?.length) return inconclusive(candidate, "The patch does not apply to the tree that failed.");
  const needsMerge = passes === 0 && tree.merged && !(await changesAt(history.head.sha));

  const checks = runsEveryCheck(candidate) ? null : gate.round.target.checks;
  const started = await startRun(gate, `${key}-${passes + 1}`, { changes, checks });
  if ("problem" in started) return inconclusive(candidate, started.problem);
  gate.onEvent({ type: "trial", title, number: passes + 1 });
  const caveats = needsMerge ? [`It applies only after \`${baseName}\` is merged into the branch.`] : [];
  return { ...candidate, trial: started.trial, caveats: [...candidate.caveats, ...caveats] };
}

function outOfRuns(needed: number, cap: number): string {
  const why = needed > 2 ? `The failure comes and goes, so a patch needs ${needed} passes in a row. ` : "";
  return `${why}The round's limit of ${plural(cap, "trial")} left no room to confirm it.`;
}

/** The one place where a patch is verified. The check's own failure counts among the runs without it. */
function verified(candidate: Candidate, { red, other }: Steadiness): Candidate {
  const without = `${red + 1} of ${red + other + 1} runs failed the same way without it`;
  const reason = `It passed ${candidate.passes} runs in a row, and ${without}.`;
  return settle(candidate, { kind: "verified", reason, url: candidate.greenUrl });
}

function inconclusive(candidate: Candidate, reason: string): Candidate {
  return settle(candidate, { kind: "inconclusive", reason, url: null });
}

/** Puts a candidate in the round, in the place of its earlier state. */
export function keep(candidate: Candidate, { round, onEvent }: Gate): void {
  const { key, title, verdict } = candidate;
  const at = round.candidates.findIndex((other) => other.key === key);
  const isNews = verdict && !round.candidates[at]?.verdict;
  round.candidates[at === -1 ? round.candidates.length : at] = candidate;
  if (isNews) onEvent({ type: "verdict", title, verdict: verdict.kind, reason: verdict.reason });
}
