import type { Line } from "../../line.ts";
import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";

export const GTEST_FAILED = "[  FAILED  ] ";
const RUN = "[ RUN      ] ";
const OK = "[       OK ] ";
const SKIPPED = "[  SKIPPED ] ";
const TOTAL = /^\[=+\] (\d{1,9}) tests? from \d+ test \w+ ran\./;
const ASSERTION =
  /^(.+):(\d{1,9}): Failure$|^(.+)\((\d{1,9})\): error: (.*)$|^unknown file: (?:Failure|error: )/;
const CRASH =
  /Segmentation fault|\bAborted\b|core dumped|ERROR: \w+Sanitizer|^terminate called|: Assertion .* failed\.$/;

export const googletest: Reader = {
  tool: "gtest",
  starts: [RUN, OK, GTEST_FAILED, SKIPPED, "[==========] ", "YOU HAVE ", "Test project "],
  open: (report) => new GoogleTestReader(report),
};

/** Leaves out the time and the parameter's value, which may be the bytes of a pointer. */
export function gtestName(text: string): string {
  const end = text.indexOf(" ", RUN.length);
  return text.slice(RUN.length, end < 0 ? undefined : text[end - 1] === "," ? end - 1 : end);
}

class GoogleTestReader implements OpenReader {
  readonly #report: Report;
  #running: string | null = null;
  #problem: (Pick<FoundFailure, "message" | "location"> & { isCrash: boolean }) | null = null;
  #skipped = 0;
  /** CTest shows the output of failed programs only, so counting it would make a red run look the larger. */
  #underCtest = false;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text }: Line): boolean {
    if (text.startsWith(RUN)) {
      this.close();
      this.#running = text;
    } else if (text.startsWith(OK)) this.#end(text, "passed");
    else if (text.startsWith(SKIPPED) && text.endsWith(" ms)")) this.#end(text, "skipped");
    else if (text.includes(GTEST_FAILED)) this.#readFailed(text.slice(text.indexOf(GTEST_FAILED)));
    else if (text.startsWith("Test project ")) this.#underCtest = true;
    else if (!this.#readCount(text) && this.#running !== null) this.#readOutput(text);
    return this.#running !== null;
  }

  /** A test that is cut off with no sign of a crash may have lost its runner, so it is not blamed. */
  close(): void {
    if (this.#problem?.isCrash && !this.#underCtest && this.#running !== null) this.#fail(this.#running);
    this.#running = this.#problem = null;
  }

  #end(text: string, outcome: "passed" | "skipped"): void {
    this.#report.outcome(gtestName(text), outcome);
    if (outcome === "skipped") this.#skipped++;
    this.#running = this.#problem = null;
  }

  #readFailed(text: string): void {
    this.#report.highlight("detail");
    const isResult =
      text.endsWith(" ms)") || text.endsWith("SetUpTestSuite or TearDownTestSuite") || this.#running !== null;
    if (isResult) this.#fail(text);
    this.#running = this.#problem = null;
  }

  #fail(text: string): void {
    const failure = failedTest(gtestName(text), this.#problem?.message);
    this.#report.failure({ ...failure, location: this.#problem?.location ?? null });
  }

  #readCount(text: string): boolean {
    const total = TOTAL.exec(text)?.[1];
    const disabled = /^ +YOU HAVE (\d{1,9}) DISABLED TEST/.exec(text)?.[1];
    if (total === undefined && disabled === undefined) return false;
    if (!this.#underCtest) {
      this.#report.count({
        run: Math.max(0, Number(total ?? 0) - this.#skipped),
        skipped: this.#skipped + Number(disabled ?? 0),
      });
    }
    this.#skipped = 0;
    this.#running = this.#problem = null;
    return true;
  }

  #readOutput(text: string): void {
    const assertion = ASSERTION.exec(text);
    const isCrash = !assertion && CRASH.test(text);
    if (assertion || isCrash) this.#report.highlight("failure");
    if (this.#problem) {
      this.#problem.message ||= detach(text);
      this.#problem.isCrash ||= isCrash;
    } else if (assertion) {
      const path = assertion[1] ?? assertion[3];
      const location = path === undefined ? null : locationOf(detach(path), assertion[2] ?? assertion[4]);
      this.#problem = { message: detach(assertion[5] ?? ""), location, isCrash };
    } else if (isCrash) this.#problem = { message: detach(text), location: null, isCrash };
  }
}
