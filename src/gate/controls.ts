import type { FinishedRun } from "../core/evidence.ts";
import type { Baseline, Tree } from "../core/ledger.ts";
import { readLog } from "../logs/read-log.ts";
import { explainControl } from "../round/experiment.ts";
import { type Context, currentRound, updateLedger, updateRound } from "../triage/context.ts";
import { failedChecks } from "../triage/pushes.ts";
import { endRound } from "../triage/rounds.ts";
import { judgeControl, ranItsTests, withGreenCount } from "./baseline.ts";
import { isIntermittent, REDS_NEEDED } from "./luck.ts";
import { pollRun, startRun, TIME_TO_APPEAR_MS } from "./runs.ts";
import { lastingTrouble } from "./trouble.ts";

/** Pins the tree, starts the first control and judges it, as far as each is possible now. */
export async function advanceControl(context: Context): Promise<void> {
  if (currentRound(context).tree === null) await pin(context);
  const { tree, gated, baseline, controls, target } = currentRound(context);
  if (!tree || !gated || baseline !== null) return;

  const [control] = controls;
  if (!control) {
    const started = await startRun(context, "control-1", { changes: [], checks: target.checks });
    return "problem" in started
      ? giveUp(context, started.problem)
      : updateRound(context, { controls: [started.trial] });
  }
  const { usage } = currentRound(context);
  const polled = await pollRun(context, control, { checks: target.checks, tests: [] });
  if (polled === null) return;
  if ("problem" in polled) return giveUp(context, polled.problem);
  await takeControl(polled.run, tree, context).catch((error: unknown) => {
    // The next tick polls this run again, and would count its minutes twice.
    updateRound(context, { usage });
    throw error;
  });
}

async function takeControl(run: FinishedRun, tree: Tree, context: Context): Promise<void> {
  const result = judgeControl(currentRound(context).target, run);
  if (!result.faithful) {
    await explainControl(run, context);
    return giveUp(context, result.reason, run.url);
  }
  try {
    const baseline = await withLastGreen(result.baseline, run, tree, context);
    updateRound(context, { controls: [], steadiness: { red: 1, other: 0, wavered: false }, baseline });
  } catch (error) {
    // The control itself may have taken the time of one gate run.
    const trouble = lastingTrouble(error, context, 2);
    giveUp(context, `The last green run shows how many tests must run, and it could not be read. ${trouble}`);
  }
}

/** Counts the repeated controls that have finished. One that ends in any other way speaks against steadiness. */
export async function collectControls(context: Context): Promise<void> {
  for (const control of currentRound(context).controls) {
    const { target, steadiness, controls } = currentRound(context);
    const polled = await pollRun(context, control, { checks: target.checks, tests: [] });
    if (polled === null) continue;
    const field = "run" in polled && judgeControl(target, polled.run).faithful ? "red" : "other";
    updateRound(context, {
      controls: controls.filter((other) => other !== control),
      steadiness: { ...steadiness, [field]: steadiness[field] + 1 },
    });
  }
}

/** Runs the control again beside the confirmations, to find out whether a pass could have been luck. */
export async function repeatControls(context: Context): Promise<void> {
  for (;;) {
    const { target, steadiness, controls } = currentRound(context);
    const number = steadiness.red + controls.length + 1;
    // The check's own failure was the first red.
    if (number >= REDS_NEEDED || isIntermittent(target, steadiness)) return;
    const started = await startRun(context, `control-${number}`, { changes: [], checks: target.checks });
    updateRound(
      context,
      "trial" in started
        ? { controls: [...controls, started.trial] }
        : { steadiness: { ...steadiness, other: steadiness.other + 1 } },
    );
  }
}

async function pin(context: Context): Promise<void> {
  const { ports, facts } = context;
  const round = currentRound(context);
  const pinning = await ports.subject.pinTree();
  if (pinning.state === "impossible") return giveUp(context, pinning.reason);
  if (pinning.state === "pending") {
    const waited = ports.now() - round.startedAt;
    // GitHub prepares the merge only when asked. After a longer gap than polling leaves, nobody has been asking.
    if (waited > 2 * TIME_TO_APPEAR_MS) updateRound(context, { startedAt: ports.now() });
    else if (waited > TIME_TO_APPEAR_MS)
      giveUp(context, "GitHub did not prepare the merge with the base branch.");
    return;
  }
  // Earlier controls on the same tree have shown all that new ones would.
  const earlier = facts.ledger.rounds.findLast(
    ({ tree, target }) =>
      tree?.commit === pinning.tree.commit && target.fingerprint === round.target.fingerprint,
  );
  const known =
    round.gated && earlier?.baseline ? { baseline: earlier.baseline, steadiness: earlier.steadiness } : {};
  updateRound(context, { tree: pinning.tree, ...known });
  // Were the tree pinned anew after a crash, a control that is already running would be of another tree.
  await context.record();
}

async function withLastGreen(
  baseline: Baseline,
  control: FinishedRun,
  tree: Tree,
  { ports, facts }: Context,
): Promise<Baseline> {
  let raised = baseline;
  for (const job of control.jobs.filter(
    (one) => one.result === "failed" && one.reading && !ranItsTests(one),
  )) {
    const check = failedChecks(facts.history.head).find(({ name }) => name === job.name);
    const green = check && (await ports.logs.lastGreen(check));
    const log = green && (await ports.logs.open(green.logId));
    const diff = log && (await ports.reader.diff(tree.base, tree.commit));
    if (log && diff) raised = withGreenCount(raised, job.name, (await readLog(log)).tests, diff);
  }
  return raised;
}

function giveUp(context: Context, reason: string, url: string | null = null): void {
  updateLedger(context, endRound(context.facts.ledger, { kind: "inconclusive", reason, url }));
}
