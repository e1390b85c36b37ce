import type { Line } from "./line.ts";

/** `failed` is a command's own exit status; `errored` is an action, or the runner, reporting an error. */
export type StepEnd = "failed" | "errored" | "passed" | "unmarked";

export interface StepListener {
  output(line: Line): void;
  /** Always followed by the next step's output, if there is any. */
  endStep(end: StepEnd): void;
}

const EXIT_STATUS = /^Process completed with exit code /;
const STOPPED_BY_RUNNER =
  /operation was canceled|has timed out|exceeded the maximum execution time|shutdown signal|lost communication|container implementation failed/;
const ECHO_START = /^(?:with:$|env:$|shell: )/;
const MAX_ECHO_LINES = 5000;

/** Cuts a GitHub Actions log into steps, and drops the command and settings that the runner echoes before each. */
export class StepBoundaries {
  readonly #listener: StepListener;
  /** The text after `##[group]Run `, until the next line shows whether the runner or a script wrote it. */
  #announced: string | null = null;
  #echoLinesLeft = 0;
  #hasSteps = false;
  #isCommand = false;
  #errored = false;

  constructor(listener: StepListener) {
    this.#listener = listener;
  }

  read(line: Line): void {
    const { text, marker } = line;
    if (this.#announced !== null) {
      if (text === "" && marker === null) return;
      if (marker === "endgroup" || text.trim().startsWith(this.#announced) || ECHO_START.test(text)) {
        this.#startStep();
        this.#echoLinesLeft = MAX_ECHO_LINES;
      }
      this.#announced = null;
    }

    if (this.#echoLinesLeft > 0 && marker !== "error") {
      this.#echoLinesLeft = marker === "endgroup" ? 0 : this.#echoLinesLeft - 1;
      if (text.startsWith("shell: ")) this.#isCommand = true;
    } else if (marker === "group" && text.startsWith("Run "))
      this.#announced = text.slice("Run ".length).trim();
    else if (marker === "error") this.#readError(line);
    else if (text === "Post job cleanup." || text === "Cleaning up orphan processes") this.#startStep();
    else if (marker !== "endgroup" && marker !== "debug") this.#listener.output(line);
  }

  end(): void {
    this.#endStep(this.#errored ? "errored" : this.#hasSteps ? "passed" : "unmarked");
  }

  #readError(line: Line): void {
    this.#echoLinesLeft = 0;
    this.#listener.output(line);
    if (EXIT_STATUS.test(line.text)) {
      this.#hasSteps = true;
      this.#endStep("failed");
    }
    // A problem matcher can mark errors in the output of a command that goes on to succeed.
    else if (!this.#isCommand || STOPPED_BY_RUNNER.test(line.text)) this.#errored = true;
  }

  #startStep(): void {
    this.#hasSteps = true;
    this.end();
  }

  #endStep(end: StepEnd): void {
    this.#listener.endStep(end);
    this.#isCommand = false;
    this.#errored = false;
  }
}
