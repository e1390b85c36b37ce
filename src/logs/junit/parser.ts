import { SaxesParser } from "saxes";
import type { TestOutcome } from "../../core/failure.ts";
import { NotALogError } from "../decode.ts";
import { detach } from "../text.ts";

/** Of one message, trace or attribute. */
const MAX_TEXT_CHARS = 20_000;
const MAX_DEPTH = 100;
/** Surefire and nextest record other attempts as `flakyFailure` or `rerunFailure`, which change no outcome. */
const OUTCOMES = new Map<string, TestOutcome>([
  ["failure", "failed"],
  ["error", "failed"],
  ["skipped", "skipped"],
]);
const CUT_OFF = "is a JUnit report that was cut off. Let the test runner finish, or copy the whole file.";

type Attributes = Record<string, string | undefined>;

/** One `testcase`, which may be one of several attempts at a test. */
export interface TestCase {
  name: string;
  classname: string;
  file: string | undefined;
  line: string | undefined;
  /** The same object for all the cases of a suite. */
  suite: Attributes;
  outcome: TestOutcome;
  message: string;
  trace: string;
}

/**
 * Streams the cases out of one JUnit report, and throws `NotALogError` for any other file. An entity that the file
 * declares is never expanded. Runners copy control characters into their reports, so only broken nesting is a fault.
 */
export class ReportParser {
  readonly #parser = new SaxesParser();
  readonly #onCase: (one: TestCase) => void;
  readonly #open: Attributes[] = [];
  #hasBegun = false;
  #case: TestCase | null = null;
  #caseDepth = 0;
  #inTrace = false;

  constructor(onCase: (one: TestCase) => void) {
    this.#onCase = onCase;
    this.#parser.on("opentag", ({ name, attributes }) => this.#enter(name, attributes));
    this.#parser.on("closetag", () => this.#leave());
    for (const event of ["text", "cdata"] as const) this.#parser.on(event, (text) => this.#addText(text));
    this.#parser.on("error", ({ message }) => {
      if (/clos(?:e|ing) tag/.test(message))
        throw new NotALogError(`is a damaged JUnit report (${message.slice(0, 100)}). Write it again.`);
    });
  }

  write(text: string): void {
    this.#parser.write(text);
    // The parser collects a text whole before it hands it on, and a test's output can be of any size.
    const collecting = this.#parser as unknown as { text: string };
    if (collecting.text.length > 4 * MAX_TEXT_CHARS)
      collecting.text = detach(collecting.text.slice(0, MAX_TEXT_CHARS));
  }

  get isWhole(): boolean {
    return this.#hasBegun && this.#open.length === 0;
  }

  end(): void {
    if (!this.isWhole) throw new NotALogError(CUT_OFF);
  }

  #enter(tag: string, attributes: Attributes): void {
    const depth = this.#open.length;
    if ((depth === 0 && !tag.startsWith("testsuite")) || depth === MAX_DEPTH)
      throw new NotALogError(
        "is XML, but no JUnit report. Give a report whose root is `testsuites` or `testsuite`.",
      );
    this.#hasBegun = true;
    const outcome = OUTCOMES.get(tag);
    if (tag === "testcase") {
      const { name = "", classname = "", file, line } = attributes;
      const suite = this.#open.at(-1) ?? {};
      const isOff = attributes.status === "notrun" || attributes.status === "disabled";
      this.#case = {
        name,
        classname,
        file,
        line,
        suite,
        outcome: isOff ? "skipped" : "passed",
        message: "",
        trace: "",
      };
      this.#caseDepth = depth;
    } else if (this.#case && outcome && depth === this.#caseDepth + 1 && this.#case.outcome !== "failed") {
      this.#case.outcome = outcome;
      this.#case.message = (attributes.message ?? "").slice(0, MAX_TEXT_CHARS);
      this.#inTrace = outcome === "failed";
    }
    this.#open.push(attributes);
  }

  #leave(): void {
    this.#open.pop();
    if (this.#open.length <= this.#caseDepth + 1) this.#inTrace = false;
    if (!this.#case || this.#open.length > this.#caseDepth) return;
    this.#onCase(this.#case);
    this.#case = null;
  }

  #addText(text: string): void {
    if (this.#case && this.#inTrace) this.#case.trace = (this.#case.trace + text).slice(0, MAX_TEXT_CHARS);
  }
}
