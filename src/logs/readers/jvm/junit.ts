import type { Line } from "../../line.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { StackTrace } from "./stack-trace.ts";
import { testName } from "./surefire-names.ts";

const ANT_TASK = /^ *\[(?:junit|junitlauncher|java)\] ?/;
/** Ant's brief formatter gives the verdict on the same line, its plain one on the next. */
const TESTCASE = /^Testcase: (.+?)(?::\s(FAILED|Caused an ERROR)| took [\d.,]+ sec)$/;
const SUITE_TOTAL =
  /^Tests run: (\d{1,9}), Failures: \d+, Errors: \d+(?:, Skipped: (\d{1,9}))?, Time elapsed/;
const METHOD_SOURCE = /^(?:Method|Class)Source \[className = '([^']+)'(?:, methodName = '([^']+)')?/;
const LAUNCHER_COUNT = /^\[ +(\d{1,9}) tests (started|skipped) +\]$/;

/** JUnit under Ant, and the JUnit 5 console launcher. */
export const junit: Reader = {
  tool: "junit",
  starts: [
    "[junit]",
    "[junitlauncher]",
    "[java]",
    "Testsuite: ",
    "Testcase: ",
    "MethodSource [",
    "ClassSource [",
    "[   ",
  ],
  open: (report) => new JunitReader(report),
};

class JunitReader implements OpenReader {
  readonly #report: Report;
  #suite = "";
  /** With `printsummary` Ant gives a suite's total twice. */
  #awaitsTotal = false;
  #awaitsVerdict: string | null = null;
  #trace: StackTrace | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text }: Line): boolean {
    const body = text.replace(ANT_TASK, "").trimStart();
    const [, testcase, verdict] = TESTCASE.exec(body) ?? [];
    const [, className, method] = METHOD_SOURCE.exec(body) ?? [];
    const previous = this.#awaitsVerdict;
    this.#awaitsVerdict = null;

    if (previous !== null && (body === "FAILED" || body === "Caused an ERROR")) this.#fail(previous);
    else if (previous !== null)
      this.#report.outcome(previous, body.startsWith("SKIPPED") ? "skipped" : "passed");

    if (testcase !== undefined) {
      this.close();
      if (verdict) this.#fail(testName(testcase, this.#suite));
      else this.#awaitsVerdict = testName(testcase, this.#suite);
    } else if (className !== undefined) this.#fail(method ? `${className}.${method}` : className);
    else if (body.startsWith("Testsuite: ")) {
      this.close();
      this.#suite = body.slice("Testsuite: ".length);
      this.#awaitsTotal = true;
    } else if (
      !this.#readCount(body) &&
      previous === null &&
      this.#trace?.read(body.replace(/^=> /, "")) === false
    )
      this.close();
    return this.#trace !== null || this.#awaitsVerdict !== null || this.#awaitsTotal;
  }

  close(): void {
    if (this.#trace) this.#report.failure(this.#trace.failure);
    this.#trace = null;
  }

  #fail(test: string): void {
    this.close();
    this.#trace = new StackTrace(test, this.#report);
    this.#report.highlight("failure");
  }

  #readCount(body: string): boolean {
    const [, total, skipped = "0"] = (this.#awaitsTotal && SUITE_TOTAL.exec(body)) || [];
    const [, count, state] = LAUNCHER_COUNT.exec(body) ?? [];
    if (total !== undefined) {
      this.#awaitsTotal = false;
      this.#report.count({ run: Math.max(0, Number(total) - Number(skipped)), skipped: Number(skipped) });
    } else if (state === "started") this.#report.count({ run: Number(count), skipped: 0 });
    else if (state === "skipped") this.#report.count({ run: 0, skipped: Number(count) });
    return total !== undefined || count !== undefined;
  }
}
