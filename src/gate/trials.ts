import type { ReadFile } from "../core/change.ts";
import type { FinishedRun } from "../core/evidence.ts";
import type { Failure } from "../core/failure.ts";
import { failedChecks, failuresIn } from "../core/history.ts";
import { once } from "../core/memo.ts";
import { resolvePatch } from "../core/patch.ts";
import { isLocal } from "../core/ports.ts";
import type { Candidate, Round } from "../core/round.ts";
import { basisOf } from "../core/round.ts";
import { plural } from "../core/text.ts";
import { collectControls, readControl, repeatControls } from "./controls.ts";
import type { Gate } from "./gate.ts";
import { passesNeeded, planRuns } from "./luck.ts";
import type { Scene } from "./policy/analysis.ts";
import { ranked } from "./ranking.ts";
import { withoutRestored } from "./restored-names.ts";
import { advanceReview, isUnderReview } from "./review/review.ts";
import { pollRun, startRun } from "./runs.ts";
import type { PartsOf } from "./scene.ts";
import { partsFinder, sceneOf } from "./scene.ts";
import { extraRuns, runsEveryCheck, runsWholePatch, whyUnrunnable, withSplit } from "./split.ts";
import { afterRun, settle, wavers } from "./verdict.ts";

const NOT_APPLICABLE = "The patch does not apply to the tree that failed.";

/** What one move reads at most once. */
interface Reads {
  scene(): Promise<Scene>;
  partsOf: PartsOf;
  control(): Promise<FinishedRun | null>;
}

/** Judges the runs that have finished, starts those that are due, and gives the verdicts once all are in. */
export async function advanceTrials(gate: Gate): Promise<void> {
  const { round, rules } = gate;
  const scene = once(() => sceneOf(gate));
  const reads = { scene, partsOf: partsFinder(gate, scene), control: once(() => readControl(gate)) };
  const pending = (): Candidate[] => ranked(round.candidates.filter(({ verdict }) => verdict === null));
  for (const candidate of pending()) keep(await judge(candidate, gate, reads), gate);
  await collectControls(gate);

  // A patch that cannot be run is no chance for luck, so each is split before any is counted.
  for (const candidate of pending()) if (!candidate.split) keep(await readied(candidate, gate, reads), gate);
  const tried = round.candidates.filter(({ verdict }) => verdict?.kind !== "rejected");
  // Each persona that may still be at work is one more chance.
  const chances = tried.length + (gate.meter ? round.personas.length : 0);
  const needed = passesNeeded(round.target, round.steadiness, chances);
  const cap = rules.limits.trialsPerRound;
  // A run that cannot be started leaves room for another patch's, so the plan is made until it is empty.
  for (let due = true; due; ) {
    const { launch, giveUp } = planRuns(pending(), needed, cap - round.usage.trials);
    for (const candidate of launch) keep(await start(candidate, gate, reads), gate);
    for (const candidate of giveUp) keep(inconclusive(candidate, outOfRuns(needed, cap)), gate);
    due = launch.length > 0;
  }
  if (pending().some(({ passes }) => passes > 0)) await repeatControls(gate);
  for (const candidate of pending()) {
    const parts = candidate.passes > 0 && isUnderReview(candidate) && (await reads.partsOf(candidate));
    if (parts) keep(await advanceReview(candidate, parts, await scene(), gate), gate);
  }

  // Any run that is still going could show that the failure comes and goes, and so raise the bar.
  if (round.controls.length > 0 || pending().some((one) => one.trial !== null || isUnderReview(one))) return;
  const bar = passesNeeded(round.target, round.steadiness, chances);
  if (pending().some((one) => one.passes < bar + extraRuns(one))) return advanceTrials(gate);
  for (const candidate of pending()) keep(verified(candidate, round), gate);
}

async function judge(candidate: Candidate, gate: Gate, reads: Reads): Promise<Candidate> {
  // The runs of a ledger from before patches were split prove nothing about the product alone.
  if (!candidate.split) return { ...candidate, passes: 0, trial: null };
  if (!candidate.trial) return candidate;
  const { baseline, target, steadiness } = gate.round;
  if (!baseline) return inconclusive(candidate, "There was no control run to compare with.");
  const about = { checks: baseline.jobs.map(({ name }) => name), tests: baseline.tests };
  const { diff } = await reads.scene();
  const { usage } = gate.round;
  const polled = await pollRun(gate, candidate.trial, about);
  if (polled === null) return candidate;
  if ("problem" in polled) return inconclusive(candidate, polled.problem);

  const needsControl = baseline.control && polled.run.jobs.every(({ result }) => result !== "failed");
  const control = needsControl
    ? await reads.control().catch((error: unknown) => {
        // The resumed round polls this run again, and would count its minutes twice.
        gate.round.usage = usage;
        throw error;
      })
    : undefined;
  if (control === null)
    return inconclusive(candidate, "The control's log, which says what must pass, is gone.");
  steadiness.wavered ||= wavers(candidate, polled.run, target);
  const ciChecks = gate.task.history.head.checks
    .filter(({ result, elsewhere }) => (elsewhere ? result === "failed" : result !== "silent"))
    .map(({ name }) => name);
  const owed = control ? withoutRestored(baseline, control, polled.run, diff) : { baseline };
  return afterRun(candidate, polled.run, { ...owed, ciChecks });
}

async function readied(candidate: Candidate, gate: Gate, { partsOf }: Reads): Promise<Candidate> {
  const { task, reader, checks } = gate;
  const parts = await partsOf(candidate);
  if (!parts) return inconclusive(candidate, NOT_APPLICABLE);
  const objection = whyUnrunnable(parts);
  if (objection) return settle(candidate, { ...objection, url: null });
  const [blindSpot] = isLocal(checks) ? checks.blindSpots(parts.whole.map(({ path }) => path)) : [];
  if (blindSpot) return inconclusive(candidate, blindSpot);

  const onHead: ReadFile = (path) => reader.read(task.history.head.sha, path);
  const needsMerge = task.tree.merged && !(await resolvePatch(candidate.patch ?? "", onHead));
  const caveats = needsMerge ? [`It applies only after \`${task.baseName}\` is merged into the branch.`] : [];
  return withSplit({ ...candidate, caveats: [...candidate.caveats, ...caveats] }, parts);
}

async function start(waiting: Candidate, gate: Gate, { partsOf }: Reads): Promise<Candidate> {
  const parts = await partsOf(waiting);
  if (!parts) return inconclusive(waiting, NOT_APPLICABLE);
  const candidate = waiting.passes === 0 ? withSplit(waiting, parts) : waiting;
  const { key, title, passes, split } = candidate;
  const part = split?.part ?? "product";
  const started = await startRun(gate, `${key}-${part}-${passes + 1}`, {
    changes: runsWholePatch(candidate) ? parts.whole : parts[part],
    checks: runsEveryCheck(candidate) ? null : gate.round.target.checks,
    lookFirstFor: likelyFailures(candidate, gate),
  });
  if ("problem" in started) return inconclusive(candidate, started.problem);
  gate.onEvent({ type: "trial", title, number: passes + 1 });
  return { ...candidate, trial: started.trial };
}

/** Most first runs fail. A removal has been seen to pass already, and a suite that all fails has no shorter form. */
function likelyFailures({ passes, dropsChange }: Candidate, { round, task }: Gate): Failure[] {
  const failures = failuresIn(failedChecks(task.history.head));
  const hasOthers = round.baseline?.jobs.some(({ tests }) => (tests?.run ?? Infinity) > failures.length);
  return passes === 0 && !dropsChange && hasOthers ? failures : [];
}

function outOfRuns(needed: number, cap: number): string {
  const why = needed > 2 ? `The failure comes and goes, so a patch needs ${needed} passes in a row. ` : "";
  return `${why}The round's limit of ${plural(cap, "trial")} left no room to confirm it.`;
}

/** The one place where a patch is verified. */
function verified(candidate: Candidate, { steadiness, target }: Round): Candidate {
  const red = steadiness.red + (target.seen ?? 1);
  const without = `${red} of ${red + steadiness.other} runs failed the same way without it`;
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
  const changesTests = basisOf(candidate) === "changed-tests";
  if (isNews)
    onEvent({ type: "verdict", title, verdict: verdict.kind, reason: verdict.reason, changesTests });
}
