import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { failedTest } from "../test-failure.ts";
import { readPanic } from "./panic.ts";

export const NEXTEST_START = /^ +Starting \d+ tests? across \d+ binar/;
export const NEXTEST_END = /^ +Summary \[ *[\d.]+s\] (\d{1,9})(?:\/\d+)? tests? run: /;
const STATUS =
  /^ *(?:TRY \d+ )?(PASS|LEAK|SKIP|FAIL|FAIL \+ LEAK|LEAK-FAIL|LKFAIL|FL\+LK|XFAIL|TIMEOUT|TMT|ABORT|SEGV|ABRT|SIG[A-Z]+) \[[ \d.s]+\] (?:\([ \d/─]+\) )?(\S+) +(\S.*)$/;

export const nextest: Reader = {
  tool: "nextest",
  starts: [
    "PASS [",
    "LEAK",
    "SKIP [",
    "FAIL [",
    "FAIL + ",
    "XFAIL [",
    "TIMEOUT [",
    "ABORT [",
    "SIG",
    "TRY ",
    "Summary [",
  ],
  open: (report) => new NextestReader(report),
};

class NextestReader implements OpenReader {
  readonly #report: Report;
  /** Null for a test that passed on a retry. */
  readonly #failed = new CappedMap<{ failure: FoundFailure; status: string } | null>(4 * MAX_FAILURES);
  #current: FoundFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const [, status, binary, name] = STATUS.exec(text) ?? [];
    const run = status === undefined ? NEXTEST_END.exec(text)?.[1] : undefined;
    if (status !== undefined) this.#readStatus(status, `${binary} ${name}`);
    else if (run !== undefined) {
      this.#current = null;
      this.#report.count({ run: Number(run), skipped: tally(text, "skipped") });
      this.#report.highlight("summary");
    } else if (this.#current) readPanic(this.#current, text.slice(indent), this.#report);
    return this.#current !== null;
  }

  close(): void {
    for (const entry of this.#failed.values()) {
      if (entry) this.#report.failure({ ...entry.failure, message: entry.failure.message || entry.status });
    }
  }

  #readStatus(status: string, test: string): void {
    const known = this.#failed.get(test);
    this.#current = null;
    if (status === "SKIP") this.#report.outcome(test, "skipped");
    else if (status === "PASS" || status === "LEAK") {
      if (known) this.#failed.set(detach(test), null);
      this.#report.outcome(test, "passed");
    } else {
      // The list after the summary repeats failures without their output.
      if (!known?.failure.message) this.#current = known?.failure ?? failedTest(test);
      if (this.#current) this.#failed.set(detach(test), { failure: this.#current, status });
      this.#report.highlight("detail");
    }
  }
}
