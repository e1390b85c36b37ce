import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";
import { GTEST_FAILED, gtestName } from "./googletest.ts";

const RESULT = /^ *(?:\d+\/\d+ )?Test +#\d+: (.+) \.+(?: {3}Passed|\*{3}(\S.*\S)) +[\d.]+ sec$/;
const SUMMARY = /^\d+% tests passed(?:, \d+ tests? failed)? out of (\d{1,9})$/;

export const ctest: Reader = {
  tool: "ctest",
  starts: [GTEST_FAILED, "The following tests FAILED"],
  contains: [".***", ".   Passed", "% tests passed"],
  open: (report) => new CtestReader(report),
};

class CtestReader implements OpenReader {
  readonly #report: Report;
  /** Null for a test that went on to pass under `--repeat`, or that GoogleTest reports under the same name. */
  readonly #failed = new CappedMap<FoundFailure | null>(4 * MAX_FAILURES);
  #disabled = 0;
  #skipped = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text }: Line): boolean {
    const total = SUMMARY.exec(text)?.[1];
    if (total !== undefined) {
      // The total leaves out disabled tests, but not skipped ones.
      this.#report.count({
        run: Math.max(0, Number(total) - this.#skipped),
        skipped: this.#skipped + this.#disabled,
      });
      this.#report.highlight("summary");
      this.#skipped = this.#disabled = 0;
    } else if (text.startsWith(GTEST_FAILED)) this.#forget(gtestName(text));
    else if (text.startsWith("The following")) this.#report.highlight("failure");
    else this.#readResult(text);
    return false;
  }

  close(): void {
    for (const failure of this.#failed.values()) if (failure) this.#report.failure(failure);
  }

  #readResult(text: string): void {
    const [, name, problem] = RESULT.exec(text) ?? [];
    if (name === undefined) return;
    if (problem === undefined) {
      this.#forget(name);
      this.#report.outcome(name, "passed");
    } else if (problem === "Skipped" || problem.endsWith("(Disabled)")) {
      if (problem === "Skipped") this.#skipped++;
      else this.#disabled++;
      this.#report.outcome(name, "skipped");
    } else {
      this.#failed.set(detach(name), failedTest(name, problem));
      this.#report.highlight("failure");
    }
  }

  #forget(name: string): void {
    if (this.#failed.get(name)) this.#failed.set(detach(name), null);
  }
}
