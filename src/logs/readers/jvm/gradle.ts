import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { normaliseMessage } from "../../normalise.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { kindOfBuildError } from "./download.ts";

/** These only say that something else failed. */
const WRAPPER =
  /There were failing tests|Compilation (?:failed|error)|finished with non-zero exit|violations were found|Analysis failed with|Lint found/;
/** Standard output, which Actions mixes into the report on standard error. */
const INTERLEAVED =
  /^(?:> Task |\d+ (?:actionable|tests? completed)|Deprecated Gradle|You can use|See https|For more on|BUILD FAILED)/;
const UNRESOLVED = /Could not (?:find|resolve|download) (?:\S+ \()?([\w.-]+:[\w.-]+:[\w.+-]*[\w+])/;
const MAX_CAUSES = 12;
const CAUSES_IN_IDENTITY = 4;

/** The "What went wrong" report of a failed build. */
export const gradle: Reader = {
  tool: "gradle",
  starts: ["* What went wrong:", "BUILD SUCCESSFUL"],
  open: (report) => new GradleReader(report),
};

class GradleReader implements OpenReader {
  readonly #report: Report;
  #causes: string[] | null = null;
  /** Held back, because a later attempt may succeed. */
  #failures: FoundFailure[] = [];

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    if (text.startsWith("BUILD SUCCESSFUL")) this.#failures = [];
    else if (text.startsWith("* ")) {
      this.#endReport();
      if (text === "* What went wrong:") {
        this.#causes = [];
        this.#report.highlight("failure");
      }
    } else if (this.#causes && text !== "" && !INTERLEAVED.test(text)) {
      const isCause = this.#causes.length === 0 || indent > 0 || text.startsWith("> ");
      if (!isCause) return true;
      if (this.#causes.length < 2) this.#report.highlight("summary");
      if (this.#causes.push(text.slice(indent).replace(/^> /, "")) === MAX_CAUSES) this.#endReport();
    }
    return this.#causes !== null;
  }

  close(): void {
    this.#endReport();
    for (const failure of this.#failures) this.#report.failure(failure);
  }

  #endReport(): void {
    const causes = this.#causes;
    this.#causes = null;
    if (!causes?.length || this.#failures.length === MAX_FAILURES) return;
    const message = causes.join(" ");
    const artifact = UNRESOLVED.exec(message)?.[1];
    const subject = causes.slice(0, CAUSES_IN_IDENTITY).join(" ").replace("Execution failed for task ", "");
    this.#failures.push({
      identity: artifact === undefined ? normaliseMessage(subject) : `cannot resolve ${artifact}`,
      message,
      test: null,
      location: null,
      kind: kindOfBuildError(message),
      ...(WRAPPER.test(message) && { summary: true }),
    });
  }
}
