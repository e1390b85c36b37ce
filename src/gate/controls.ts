import type { FinishedRun } from "../core/evidence.ts";
import { failedChecks } from "../core/history.ts";
import { isLocal } from "../core/ports.ts";
import type { Baseline } from "../core/round.ts";
import { readLog } from "../logs/read-log.ts";
import { judgeControl, ranItsTests, withGreenCount } from "./baseline.ts";
import type { Gate } from "./gate.ts";
import { isIntermittent, REDS_NEEDED } from "./luck.ts";
import { pollRun, startRun } from "./runs.ts";
import { lastingTrouble } from "./trouble.ts";

/** Why no trial could prove anything, with the control that showed it. */
export interface NoBaseline {
  problem: string;
  control?: FinishedRun;
}

/** Starts the first control or judges it. Once it has failed in the right way, the round has its baseline. */
export async function advanceControl(gate: Gate): Promise<NoBaseline | null> {
  const { round } = gate;
  const [running] = round.controls;
  if (!running) return startControl(1, gate);
  const polled = await pollRun(gate, running, { checks: round.target.checks, tests: [] });
  if (polled === null || "problem" in polled) return polled;

  const result = judgeControl(round.target, polled.run);
  if (!result.faithful) return { problem: result.reason, control: polled.run };
  try {
    const control = {
      key: running.key,
      since: round.startedAt,
      ...(running.runIds && { runIds: running.runIds }),
    };
    round.baseline = { ...(await withLastGreen(result.baseline, polled.run, gate)), control };
  } catch (error) {
    // The control itself may have taken the time of one gate run.
    const trouble = lastingTrouble(error, gate, 2);
    return {
      problem: `The last green run shows how many tests must run, and it could not be read. ${trouble}`,
    };
  }
  round.controls = [];
  round.steadiness = { red: 1, other: 0, wavered: false };
  return null;
}

/** Counts the repeated controls that have finished. One that ends in any other way speaks against steadiness. */
export async function collectControls(gate: Gate): Promise<void> {
  const { round } = gate;
  for (const control of round.controls) {
    const polled = await pollRun(gate, control, { checks: round.target.checks, tests: [] });
    if (polled === null) continue;
    round.controls = round.controls.filter((other) => other !== control);
    round.steadiness["run" in polled && judgeControl(round.target, polled.run).faithful ? "red" : "other"] +=
      1;
  }
}

/** Runs the control again beside the confirmations, to find out whether a pass could have been luck. */
export async function repeatControls(gate: Gate): Promise<void> {
  const { target, steadiness, controls } = gate.round;
  // On this machine the check's own run only repeats a failure that a person or a job had seen already.
  const before = (target.seen ?? 1) + (isLocal(gate.checks) ? 1 : 0);
  for (let number = steadiness.red + controls.length + 1; before + number <= REDS_NEEDED; number++) {
    if (isIntermittent(target, steadiness)) return;
    if (await startControl(number, gate)) steadiness.other += 1;
  }
}

async function startControl(number: number, gate: Gate): Promise<NoBaseline | null> {
  const started = await startRun(gate, `control-${number}`, {
    changes: [],
    checks: gate.round.target.checks,
  });
  if ("problem" in started) return started;
  gate.round.controls.push(started.trial);
  gate.onEvent({ type: "control", number });
  return null;
}

async function withLastGreen(
  baseline: Baseline,
  control: FinishedRun,
  { task: { tree, history }, logs, reader }: Gate,
): Promise<Baseline> {
  let raised = baseline;
  for (const job of control.jobs.filter(
    (one) => one.result === "failed" && one.reading && !ranItsTests(one),
  )) {
    const check = failedChecks(history.head).find(({ name }) => name === job.name);
    const green = check && (await logs.lastGreen(check));
    const log = green && (await logs.openLog(green.logId));
    const diff = log && (await reader.diff(tree.base, tree.commit));
    if (log && diff) raised = withGreenCount(raised, job.name, (await readLog(log)).tests, diff);
  }
  return raised;
}

/** The first control's evidence, read again. Null where it is gone. */
export async function readControl({
  round: { baseline, target },
  checks,
}: Gate): Promise<FinishedRun | null> {
  const evidence =
    baseline?.control && (await checks.poll({ ...baseline.control, checks: target.checks, tests: [] }));
  const isWhole =
    evidence?.state === "finished" &&
    baseline?.jobs.every(({ name }) => evidence.jobs.some((job) => job.name === name && job.reading));
  return isWhole ? evidence : null;
}
