import { type LogLine, MARK } from "../line.ts";
import type { StepEnd, StepListener } from "./listener.ts";
import { OtherSystems } from "./other-systems.ts";

const EXIT_STATUS = /^Process completed with exit code |^(?:Bash|Cmd\.exe|PowerShell) exited with code '/;
const STOPPED_BY_RUNNER =
  /operation was canceled|has timed out|exceeded the maximum execution time|shutdown signal|lost communication|container implementation failed/;
const ECHO_START = /^(?:with:$|env:$|shell: )/;
const MAX_ECHO_LINES = 5000;
const JOB_END = /^(?:Post job cleanup\.|Cleaning up orphan processes)$/;
const WEB_ACTION = /^Run [\w.-]+\/[\w./-]+@[\w.-]+$/;
/** A folded step shows only its first command. Advice such as "Run npm audit for details." has prose in it. */
const WEB_COMMAND = /^Run (?:\.\/|[a-z][\w.-]*(?: |$))(?!.*(?: (?:to|for|and|the|with|in) |\.$))/;

/**
 * Cuts a log into steps, and drops the command and settings that the runner echoes before each. Knows the logs
 * of GitHub Actions, downloaded or copied from the web page, and of Azure Pipelines, whose runner is its kin.
 */
export class StepBoundaries {
  readonly #listener: StepListener;
  readonly #others: OtherSystems;
  /** A line that starts with "Run ", until the next line shows whether the runner or a script wrote it. */
  #announcement: LogLine | null = null;
  #echoLinesLeft = 0;
  /** The web page has no mark for the end of the echo, but indents it. */
  #inWebEcho = false;
  #form: "download" | "web" | null = null;
  #isCommand = false;
  #errored = false;
  #isTidyingUp = false;

  constructor(listener: StepListener) {
    this.#listener = listener;
    this.#others = new OtherSystems(listener);
  }

  read(line: LogLine): void {
    const { text, marker } = line;
    if (this.#announcement !== null) {
      if (text === "" && marker === null) return;
      this.#settle(this.#announcement, line);
    }
    if (this.#inWebEcho && line.indent < 2 && text !== "") this.#echoLinesLeft = 0;

    if (this.#echoLinesLeft > 0 && marker !== "error") this.#readEcho(line);
    else if (marker !== null) this.#readMarked(line);
    else if (text[0] === "R" && this.#form !== "download" && text.startsWith("Run "))
      this.#announcement = line;
    else if (line.marks & MARK.stepBoundary && JOB_END.test(text)) this.#startStep(true);
    else if (this.#form !== null || !this.#others.read(line)) this.#listener.output(line);
  }

  /** True when a line without a marker, a keyword or a command in it would be passed on as it is. */
  isIdle(): boolean {
    return this.#announcement === null && this.#echoLinesLeft === 0 && this.#others.isIdle();
  }

  end(): void {
    if (this.#announcement?.marker === null) this.#listener.output(this.#announcement);
    // A log that stops in the middle of a step was cut short, by a lost runner or by whoever saved it.
    this.#endStep(this.#errored ? "errored" : this.#isTidyingUp ? "tidied" : "unmarked");
  }

  #settle(announcement: LogLine, next: LogLine): void {
    this.#announcement = null;
    const body = next.text.trim();
    const isEchoed = body.startsWith(announcement.text.slice("Run ".length).trim()) || ECHO_START.test(body);
    if (announcement.marker === "group") {
      if (!isEchoed && next.marker !== "endgroup") return;
      this.#form = "download";
    } else if (isEchoed && next.indent >= 2) this.#form = "web";
    else if (
      WEB_ACTION.test(announcement.text) ||
      (this.#form === "web" && WEB_COMMAND.test(announcement.text))
    ) {
      this.#form = "web";
      this.#startStep(false);
      this.#isCommand = !WEB_ACTION.test(announcement.text);
      return;
    } else {
      this.#listener.output(announcement);
      return;
    }
    this.#startStep(false);
    this.#echoLinesLeft = MAX_ECHO_LINES;
    this.#inWebEcho = this.#form === "web";
  }

  #readEcho({ text, indent, marker }: LogLine): void {
    this.#echoLinesLeft = marker === "endgroup" ? 0 : this.#echoLinesLeft - 1;
    if (text.startsWith("shell: ", this.#inWebEcho ? indent : 0)) this.#isCommand = true;
  }

  #readMarked(line: LogLine): void {
    const { text, marker } = line;
    if (marker === "error") this.#readError(line);
    else if (marker === "group" && text.startsWith("Run ")) this.#announcement = line;
    else if (marker === "section" && /^(?:Starting|Finishing): /.test(text)) {
      this.#form = "download";
      this.#startStep(text.startsWith("Finishing"));
    } else if (marker !== "endgroup" && marker !== "debug") this.#listener.output(line);
  }

  #readError(line: LogLine): void {
    this.#echoLinesLeft = 0;
    if (EXIT_STATUS.test(line.text)) {
      this.#listener.remark(line);
      this.#endStep("failed");
      return;
    }
    this.#listener.output(line);
    // A problem matcher can mark errors in the output of a command that goes on to succeed.
    if (!this.#isCommand || STOPPED_BY_RUNNER.test(line.text)) this.#errored = true;
  }

  #startStep(isTidyingUp: boolean): void {
    // On the web page, an action's error looks like any other line that starts with "Error: ".
    const withoutError = this.#form === "web" && !this.#isCommand ? "unmarked" : "passed";
    this.#endStep(this.#errored ? "errored" : this.#isTidyingUp ? "tidied" : withoutError);
    this.#isTidyingUp = isTidyingUp;
  }

  #endStep(end: StepEnd): void {
    this.#listener.endStep(end, end === "errored" && !this.#isCommand);
    this.#isCommand = false;
    this.#errored = false;
  }
}
