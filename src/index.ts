import type { GateResult, RunResult, TriageResult } from "./core/results.ts";
import { prepareNode } from "./library/node.ts";
import type { GateOptions, RunOptions, TriageOptions } from "./library/options.ts";

export type { RoundEvent } from "./core/events.ts";
export type { Failure } from "./core/failure.ts";
export type { Basis, Expectation, GateResult, RunResult, Suggestion, TriageResult } from "./core/results.ts";
export { SetupError } from "./core/setup-error.ts";
export type { GateOptions, RunOptions, TriageOptions } from "./library/options.ts";

// Each function loads its own code, so that an import costs little and an older Node is prepared first.

/** Reads the logs of failed pushes, and tells bad luck from a dead end. It uses no network. */
export async function triage(options: TriageOptions): Promise<TriageResult> {
  await prepareNode();
  return (await import("./library/triage.ts")).triageTexts(options);
}

/** Checks that a patch turns a failing command green, and that it does not cheat. Your files never change. */
export async function gate(options: GateOptions): Promise<GateResult> {
  await prepareNode();
  return (await import("./library/gate.ts")).gatePatch(options);
}

/** Looks for ways to turn a failing command green, and returns only those that passed the gate. */
export async function run(options: RunOptions): Promise<RunResult> {
  await prepareNode();
  return (await import("./library/run.ts")).findFixes(options);
}
