import type { TestOutcome } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";

const OUTCOMES: Record<string, TestOutcome> = { p: "passed", f: "failed", s: "skipped" };
/** VSTest, then Microsoft.Testing.Platform. */
const RESULT =
  /^ {2}(Passed|Failed|Skipped) (.+) \[(?:< )?\d[\d hms]*\]$|^(passed|failed|skipped) (.+) \((?:\d+[hms] )*\d+ms\)$|^ {2}(Skipped|Failed) ([\w.+]+(?:\(.*\))?)$/;
const FRAME = /^at ([^\s(]+)\(.*\) in (.+):(?:line )?(\d{1,9})$/;
const ONE_LINE_SUMMARY = /^(?:(?:Passed|Failed|Skipped)! +- Failed: |Test summary: total: )/;
const SUMMARY_START = /^(?:Total tests: \d+$|Test run summary: )/;
const MAX_DETAIL_LINES = 60;

export const dotnetTest: Reader = {
  tool: "dotnet-test",
  starts: [
    "Passed",
    "Failed",
    "Skipped",
    "passed ",
    "failed ",
    "skipped ",
    "Total tests: ",
    "Test run summary: ",
    "Test summary: ",
  ],
  open: (report) => new DotnetTestReader(report),
};

class DotnetTestReader implements OpenReader {
  readonly #report: Report;
  /** `confirmed` is false for a line without a duration, which any tool might print. */
  #open: { failure: FoundFailure; confirmed: boolean; lines: number } | null = null;
  #summary: string | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    if (this.#summary !== null && (indent > 0 || text === "") && this.#summary.length < 2000) {
      this.#summary += ` ${text}`;
      return true;
    }
    const result = RESULT.exec(text);
    const isSummary = ONE_LINE_SUMMARY.test(text) || SUMMARY_START.test(text);
    if (result || isSummary || this.#summary !== null) this.close();
    if (result) this.#readResult(result);
    else if (isSummary) {
      this.#summary = text;
      if (ONE_LINE_SUMMARY.test(text)) this.close();
      this.#report.highlight("summary");
    } else this.#readDetail(text.slice(indent));
    return this.#open !== null || this.#summary !== null;
  }

  close(): void {
    if (this.#open?.confirmed) this.#report.failure(this.#open.failure);
    const total = /total(?: tests)?: +(\d{1,9})/i.exec(this.#summary ?? "")?.[1];
    const skipped = Number(/skipped: +(\d{1,9})/i.exec(this.#summary ?? "")?.[1] ?? 0);
    if (total !== undefined) this.#report.count({ run: Math.max(0, Number(total) - skipped), skipped });
    this.#open = this.#summary = null;
  }

  #readResult(result: RegExpExecArray): void {
    const verdict = result[1] ?? result[3] ?? result[5] ?? "";
    const test = result[2] ?? result[4] ?? result[6] ?? "";
    const outcome = OUTCOMES[verdict.charAt(0).toLowerCase()];
    if (outcome === "failed") {
      this.#open = { failure: failedTest(test), confirmed: result[5] === undefined, lines: 0 };
      this.#report.highlight("failure");
    } else if (outcome) this.#report.outcome(test, outcome);
  }

  #readDetail(body: string): void {
    const open = this.#open;
    if (!open) return;
    const { failure } = open;
    const [, method, path = "", line] = FRAME.exec(body) ?? [];
    if (body === "Error Message:") open.confirmed = true;
    else if (method === undefined) failure.message ||= detach(body);
    else {
      const name = failure.identity.replace(/ ?\(.*/, "");
      const isTest = `.${method}`.endsWith(`.${name}`);
      if (isTest || !failure.location) failure.location = locationOf(detach(path), line);
      // NUnit and MSTest print only the method's name, which two classes may share.
      if (isTest) failure.identity = method.slice(0, -name.length) + failure.identity;
      if (isTest) open.lines = MAX_DETAIL_LINES;
    }
    if (++open.lines > MAX_DETAIL_LINES) this.close();
  }
}
