import type { Line } from "../../line.ts";
import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { Attempts } from "./attempts.ts";
import { HeldFailures } from "./held-failures.ts";
import { StackTrace, stableName } from "./stack-trace.ts";

/** The time comes from the test-logger plugin. */
const EVENT = / (PASSED|FAILED|SKIPPED)(?: \([\d.ms ]+\))?$/;
const WORKER = /^(?:Gradle (?:Test Run \S+|Test Executor \d+|suite|test) > )+/;
const EXCEPTION = /^(?:[a-z]\w*\.)+[A-Z][\w$]*(?::| at |$)/;
const SHORT_TRACE = /^(\S+) at ([\w$-]+\.\w+):(\d{1,9})$/;
/** A task that did not run has a word such as SKIPPED or NO-SOURCE after its name. */
const TEST_TASK = /:(?:test|(?!compile|process)[a-z]\w{0,80}Test)$/;
const TOTAL = /^\d+ tests? completed, \d+ failed/;

export const gradleTest: Reader = {
  tool: "gradle-test",
  starts: ["BUILD SUCCESSFUL", "BUILD FAILED", "> Task :"],
  contains: [" FAILED", " PASSED", " SKIPPED", " completed, "],
  open: (report) => new GradleTestReader(report),
};

class GradleTestReader implements OpenReader {
  readonly #report: Report;
  readonly #held: HeldFailures;
  readonly #attempts = new Attempts();
  #trace: StackTrace | null = null;
  #task = "";
  /** Other tools end lines with FAILED too, so nothing is reported without a line that only Gradle prints. */
  #isGradle = false;
  #ranTestTask = false;
  /** Gradle prints a total only when tests fail. Where it lists the passing tests, they are counted. */
  #events = { PASSED: 0, FAILED: 0, SKIPPED: 0 };
  #totals = { run: 0, skipped: 0 };

  constructor(report: Report) {
    this.#report = report;
    this.#held = new HeldFailures(report);
  }

  read({ text, indent }: Line): boolean {
    const event = this.#mayBeTest(text, indent) ? EVENT.exec(text) : null;
    if (
      this.#trace &&
      (event || (indent === 0 && text !== "") || !this.#readTrace(this.#trace, text.slice(indent)))
    )
      this.#endTrace();

    if (event) this.#readEvent(text.slice(indent, event.index), event[1] as "PASSED" | "FAILED" | "SKIPPED");
    else if (text.startsWith("> Task :")) {
      this.#isGradle = true;
      this.#task = detach(text.split(" ")[2] ?? "");
      if (text.endsWith(" FAILED")) this.#report.highlight("detail");
      this.#ranTestTask ||= TEST_TASK.test(text);
    } else if (/^BUILD \w+ in \d/.test(text)) {
      this.#isGradle = true;
      this.#held.endBuild(text.startsWith("BUILD SUCCESSFUL"));
      if (this.#ranTestTask && text.startsWith("BUILD SUCCESSFUL")) this.#report.suitePassed("");
    } else if (TOTAL.test(text)) {
      this.#isGradle = true;
      this.#totals.skipped += tally(text, "skipped");
      this.#totals.run += Math.max(0, tally(text, "test", "tests") - tally(text, "skipped"));
      this.#report.highlight("summary");
    }
    return this.#trace !== null;
  }

  close(): void {
    this.#endTrace();
    if (!this.#isGradle) return;
    this.#held.flush();
    for (const test of this.#attempts.overcome()) this.#report.passedOnRetry(test);
    const { PASSED, FAILED, SKIPPED } = this.#events;
    if (PASSED > 0) this.#report.count({ run: PASSED + FAILED, skipped: SKIPPED });
    else if (this.#totals.run > 0) this.#report.count(this.#totals);
  }

  #mayBeTest(text: string, indent: number): boolean {
    return (
      text[indent] !== ">" &&
      text[indent] !== ":" &&
      text[indent] !== "[" &&
      !text.startsWith("BUILD ") &&
      (this.#isGradle || text.includes(" > "))
    );
  }

  #readEvent(printed: string, verdict: "PASSED" | "FAILED" | "SKIPPED"): void {
    const test = stableName(printed.replace(WORKER, ""));
    if (verdict === "FAILED") this.#trace = new StackTrace(test, this.#report);
    if (!printed.includes(" > ")) return;
    this.#events[verdict]++;
    if (verdict === "PASSED") this.#attempts.passed(this.#task, test);
    if (verdict === "FAILED") this.#report.highlight("failure");
    else this.#report.outcome(test, verdict === "PASSED" ? "passed" : "skipped");
  }

  #readTrace(trace: StackTrace, body: string): boolean {
    const [, exception = "", file, line] = (trace.failure.message === "" && SHORT_TRACE.exec(body)) || [];
    if (file === undefined) return trace.read(body);
    trace.failure.message = detach(exception);
    trace.failure.location = locationOf(detach(file), line);
    return false;
  }

  #endTrace(): void {
    const failure = this.#trace?.failure;
    this.#trace = null;
    if (!failure || !(failure.identity.includes(" > ") || EXCEPTION.test(failure.message))) return;
    this.#held.add(failure);
    this.#attempts.failed(this.#task, failure);
  }
}
