import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";
import { HeldFailures } from "./held-failures.ts";
import { parseMavenLine } from "./maven-line.ts";
import { StackTrace, stableName } from "./stack-trace.ts";
import { listedTest, testName } from "./surefire-names.ts";

const TOTAL = /^Tests run: (\d{1,9}), Failures: \d+, Errors: \d+, Skipped: (\d{1,9})(?:, Flakes: \d+)?$/;
const VERDICT = /Time elapsed: [\d.,]+ s(?:ec)? +<<< (?:FAILURE|ERROR)!(?: --? in (.+))?$/;
const LIST = /^(?:(Failures|Errors|Failed tests|Tests in error)|Flakes|Flaked tests):(?: +(.+))?$/;

/** Also Failsafe, which prints the same. */
export const surefire: Reader = {
  tool: "surefire",
  starts: ["Running ", "Failed tests:", "Tests in error:", "Flaked tests:"],
  contains: ["<<< ", "Tests run: ", "] Failures:", "] Errors:", "] Flakes:", "] BUILD ", "] Crashed tests:"],
  open: (report) => new SurefireReader(report),
};

class SurefireReader implements OpenReader {
  readonly #report: Report;
  readonly #held: HeldFailures;
  #className = "";
  #trace: StackTrace | null = null;
  #list: "failures" | "flakes" | "crashed" | null = null;
  /** Whether this module's failures were printed with their traces, which name them better than the list. */
  #sawTraces = false;
  #listed = new CappedMap<FoundFailure>(MAX_FAILURES);

  constructor(report: Report) {
    this.#report = report;
    this.#held = new HeldFailures(report);
  }

  read({ text }: Line): boolean {
    const { level, rest } = parseMavenLine(text);
    const verdict = rest.includes("<<< ") ? VERDICT.exec(rest) : null;
    if (
      this.#trace &&
      (verdict || level !== null || rest.startsWith("Running ") || !this.#trace.read(rest.trim()))
    )
      this.#endTrace();

    if (verdict) this.#readVerdict(rest.slice(0, verdict.index), verdict[1]);
    else if (rest.startsWith("Tests run: ")) this.#readTotal(rest);
    else if (rest.startsWith("Running ")) this.#className = rest.slice("Running ".length);
    else if (level !== null && rest.startsWith("BUILD ")) {
      this.#held.endBuild(rest === "BUILD SUCCESS");
      this.#list = null;
    } else if (!this.#trace) this.#readList(rest, level);
    return this.#trace !== null || this.#list !== null;
  }

  close(): void {
    this.#endTrace();
    this.#held.flush();
  }

  #readVerdict(head: string, className: string | undefined): void {
    if (head.startsWith("Tests run: ")) {
      this.#className = className ?? this.#className;
      this.#report.highlight("detail");
      return;
    }
    this.#trace = new StackTrace(testName(head.trim().replace(/ ?--$/, ""), this.#className), this.#report);
    this.#sawTraces = true;
    this.#report.highlight("failure");
  }

  #endTrace(): void {
    if (!this.#trace) return;
    const { failure, frame } = this.#trace;
    this.#trace = null;
    // Surefire 2 puts a test of a nested class under the outer one.
    const misplaced = frame && `${this.#className}.${frame.method}`;
    if (
      misplaced &&
      failure.identity.startsWith(misplaced) &&
      frame.className.startsWith(`${this.#className}$`)
    )
      failure.test = failure.identity = frame.className + failure.identity.slice(this.#className.length);
    this.#held.add(failure);
  }

  #readTotal(rest: string): void {
    const [, total, skipped] = rest.includes("Time elapsed") ? [] : (TOTAL.exec(rest) ?? []);
    if (total === undefined) return;
    this.#report.count({ run: Math.max(0, Number(total) - Number(skipped)), skipped: Number(skipped) });
    if (!rest.includes("Failures: 0, Errors: 0")) {
      this.#report.highlight("summary");
      if (!this.#sawTraces) for (const failure of this.#listed.values()) this.#held.add(failure);
    }
    this.#listed = new CappedMap(MAX_FAILURES);
    this.#sawTraces = false;
    this.#list = null;
  }

  #readList(rest: string, level: string | null): void {
    const heading = LIST.exec(rest);
    if (heading) this.#list = heading[1] ? "failures" : "flakes";
    const entry = (heading ? (heading[2] ?? "") : rest).trim();
    if (rest === "Crashed tests:") this.#list = "crashed";
    else if (this.#list === "crashed") {
      if (/^[\w.$]+$/.test(entry)) this.#held.add(failedTest(entry, "The test's JVM crashed or exited"));
      else this.#list = null;
    } else if (entry === "" || level === "info") return;
    else if (this.#list === "flakes") this.#held.passedOnRetry(stableName(testName(entry, "")));
    else if (this.#list === "failures") {
      const listed = listedTest(entry.replace(/^Run \d+: /, ""));
      if (!listed) return;
      if (!this.#sawTraces) this.#listed.set(detach(listed.test), failedTest(listed.test, listed.message));
      this.#report.highlight("failure");
    }
  }
}
