import type { LogLine } from "../line.ts";

/**
 * `failed` is a command's own exit status; `errored` is an action, or the runner, reporting an error;
 * `unmarked` is a step of which the log does not say how it ended; `tidied` is the runner's own clean-up.
 */
export type StepEnd = "failed" | "errored" | "passed" | "unmarked" | "tidied";

export interface StepListener {
  output(line: LogLine): void;
  /** A line for the excerpt that is no tool's output, such as a CI system's verdict on a command. */
  remark(line: LogLine): void;
  /** Always followed by the next step's output, if there is any. The runner's own set-up counts as an action. */
  endStep(end: StepEnd, isAction?: boolean): void;
}
