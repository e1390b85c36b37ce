import type { TestOutcome } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf, normaliseTestName } from "../../normalise.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";

/** Rails prints it without the number. */
const HEADING = /^(?:\d{1,9}\) )?(?:Failure|Error):$/;
const NAME = /^(.+?)(?: \[([^[\]]+):(\d{1,9})\])?:$/;
const FRAME = /^([^\s:]+\.rb):(\d{1,9}):in /;
const LISTED = /^(.+) = [\d.]+ s = ([.FES])$/;
const SUMMARY = /^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips$/;
const OUTCOMES: Record<string, TestOutcome> = { ".": "passed", S: "skipped" };

export const minitest: Reader = {
  tool: "minitest",
  starts: ["Failure:", "Error:", "1) ", "1 "],
  contains: [" s = "],
  open: (report) => new MinitestReader(report),
};

class MinitestReader implements OpenReader {
  readonly #report: Report;
  #afterHeading = false;
  #open: FoundFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const afterHeading = this.#afterHeading;
    this.#afterHeading = body.endsWith(":") && HEADING.test(body);
    if (this.#afterHeading || body === "") this.close();
    else if (afterHeading) this.#readName(body);
    else if (body.endsWith(" skips") && SUMMARY.test(body)) {
      this.close();
      const skipped = tally(body, "skips");
      this.#report.count({ run: Math.max(0, tally(body, "runs", "tests") - skipped), skipped });
      this.#report.highlight("summary");
    } else if (this.#open) this.#readDetail(this.#open, body);
    else if (body.startsWith(" s = ", body.length - " s = .".length)) {
      const [, name, symbol = ""] = LISTED.exec(body) ?? [];
      if (name !== undefined) this.#report.outcome(testName(name), OUTCOMES[symbol] ?? "failed");
    }
    return this.#afterHeading || this.#open !== null;
  }

  close(): void {
    if (this.#open) this.#report.failure(this.#open);
    this.#open = null;
  }

  #readName(body: string): void {
    const [, name, path, line] = NAME.exec(body) ?? [];
    // Before version 5 the form was `test_name(Class)`.
    if (name === undefined || !(name.includes("#test_") || name.startsWith("test_"))) return;
    const test = testName(name);
    const location = path === undefined ? null : locationOf(path, line);
    this.#open = { identity: normaliseTestName(test), test, message: "", location };
    this.#report.highlight("failure");
  }

  #readDetail(open: FoundFailure, body: string): void {
    const [, path, line] = FRAME.exec(body) ?? [];
    if (open.message === "") open.message = body;
    else if (body.startsWith("Actual: ") && open.message.startsWith("Expected: ")) open.message += ` ${body}`;
    else if (path !== undefined && !path.includes("/gems/")) open.location ??= locationOf(path, line);
  }
}

/** A spec's method is numbered by its place in the file, which only an `it` without a description needs. */
function testName(printed: string): string {
  return printed.replace(/(?<=^|#)test_\d{4}_(?!anonymous)/, "");
}
