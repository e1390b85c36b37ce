import type { GateResult, RunResult, TriageResult } from "./core/results.js";
import type { GateOptions, RunOptions, TriageOptions } from "./library/options.js";
export type { RoundEvent } from "./core/events.js";
export type { Failure } from "./core/failure.js";
export type { Basis, Expectation, GateResult, RunResult, Suggestion, TriageResult } from "./core/results.js";
export { SetupError } from "./core/setup-error.js";
export type { GateOptions, RunOptions, TriageOptions } from "./library/options.js";
/** Reads the logs of failed pushes, and tells bad luck from a dead end. It uses no network. */
export declare function triage(options: TriageOptions): Promise<TriageResult>;
/** Checks that a patch turns a failing command green, and that it does not cheat. Your files never change. */
export declare function gate(options: GateOptions): Promise<GateResult>;
/** Looks for ways to turn a failing command green, and returns only those that passed the gate. */
export declare function run(options: RunOptions): Promise<RunResult>;
