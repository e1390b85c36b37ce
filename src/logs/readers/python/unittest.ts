import type { SourceLocation, TestOutcome } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { normaliseMessage, normaliseTestName } from "../../normalise.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { ownFrame } from "./frame.ts";

const RULE = "=".repeat(70);
const HEADING = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (.+)/;
const NAME = /^(\S+) \(([\w.]+)\)(.*)/;
const NOT_LOADED = /\(unittest2?\.loader\.|^Failure: /;
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module) |^test suite for /;
const CAPTURED = /^(?:Std(?:out|err):$|-+ >> begin captured)/;
const RAN = /^Ran (\d{1,9}) tests? in [\d.]+s$/;
const VERDICT = /^(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$/;
const NOT_RUN = /(?:skipped|SKIP|expected failures)=(\d{1,9})/g;
/** A docstring, or what the test prints, can come between its name and its outcome. */
const OUTCOME_REACH = 20;

/** unittest's text runner, which Django and nose use too. */
export const unittest: Reader = {
  tool: "unittest",
  starts: [RULE, "Ran "],
  whenWatching: { starts: ["test"] },
  open: (report) => new UnittestReader(report),
};

class UnittestReader implements OpenReader {
  readonly #report: Report;
  #afterRule = false;
  #open: { heading: string; message: string; location: SourceLocation | null } | null = null;
  #afterFrame = false;
  #ran: number | null = null;
  #notLoaded = 0;
  #running = "";
  #reach = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const heading = this.#afterRule ? HEADING.exec(text)?.[1] : undefined;
    this.#afterRule = text === RULE;
    if (this.#afterRule) this.close();
    else if (heading !== undefined) {
      this.#open = { heading, message: "", location: null };
      this.#report.highlight("failure");
    } else if (text.startsWith("Ran ") && RAN.test(text)) {
      this.close();
      this.#ran = Number.parseInt(text.slice("Ran ".length), 10);
      this.#reach = OUTCOME_REACH;
    } else if (this.#open) this.#readTraceback(text, indent);
    else if (this.#ran !== null && VERDICT.test(text)) this.#count(this.#ran, text);
    else if (indent === 0) this.#readProgress(text);
    if (this.#reach > 0) this.#reach--;
    return this.#afterRule || this.#open !== null || this.#reach > 0;
  }

  close(): void {
    if (!this.#open) return;
    const { heading, message, location } = this.#open;
    this.#open = null;
    this.#afterFrame = false;
    const { test, subtest } = parseName(heading);
    if (NOT_LOADED.test(heading)) {
      this.#notLoaded++;
      const module = heading.startsWith("Failure: ") ? location?.path : heading.split(" ")[0];
      const identity = `${module ?? "import"}: ${normaliseMessage(message)}`;
      this.#report.failure({ identity, test: null, message, location });
    } else {
      const identity = normaliseTestName(test + subtest);
      this.#report.failure({ identity, test: FIXTURE.test(heading) ? null : test, message, location });
    }
  }

  /** Of chained exceptions the last one counts. */
  #readTraceback(text: string, indent: number): void {
    const open = this.#open;
    if (!open || text === "") return;
    if (text.startsWith('File "', indent)) {
      open.location = ownFrame(text.slice(indent)) ?? open.location;
      this.#afterFrame = true;
    } else if (indent === 0 && this.#afterFrame) {
      open.message = text;
      this.#afterFrame = false;
      this.#report.highlight("failure");
    } else if (CAPTURED.test(text)) this.close();
  }

  #count(ran: number, verdict: string): void {
    let skipped = 0;
    for (const [, count] of verdict.matchAll(NOT_RUN)) skipped += Number(count);
    this.#report.count({ run: Math.max(0, ran - skipped - this.#notLoaded), skipped });
    this.#report.highlight("summary");
    this.#ran = null;
    this.#notLoaded = 0;
    this.#reach = 0;
    this.#running = "";
  }

  #readProgress(line: string): void {
    // Before 3.11 a test whose subtests failed leaves its line open for the next test.
    const joint = line.lastIndexOf(") ... test");
    const text = joint < 0 ? line : line.slice(joint + ") ... ".length);
    const space = text.indexOf(" ");
    const isNamed = text.startsWith(" (", space) || text.startsWith(" ...", space);
    if (!isNamed && this.#reach === 0) return;
    const dots = text.indexOf(" ...");
    if (isNamed && text.startsWith("test")) {
      this.#running = dots < 0 ? text : text.slice(0, dots);
      this.#reach = OUTCOME_REACH;
    }
    const outcome = outcomeOf(dots < 0 ? text : text.slice(dots + " ... ".length));
    if (outcome === null || this.#running === "") return;
    this.#report.outcome(parseName(this.#running).test, outcome);
    this.#running = "";
    this.#reach = 0;
  }
}

function outcomeOf(word: string): TestOutcome | null {
  if (word === "ok") return "passed";
  if (word === "FAIL" || word === "ERROR") return "failed";
  return word.startsWith("skipped ") || word.startsWith("SKIP") || word === "expected failure"
    ? "skipped"
    : null;
}

/** From 3.11 on, Python repeats the method's name after its class. The older form serves for both. */
function parseName(printed: string): { test: string; subtest: string } {
  const [, method, owner = "", subtest = ""] = NAME.exec(printed) ?? [];
  if (method === undefined) return { test: printed, subtest: "" };
  const shortOwner = owner.endsWith(`.${method}`) ? owner.slice(0, -method.length - 1) : owner;
  return { test: `${method} (${shortOwner})`, subtest };
}
