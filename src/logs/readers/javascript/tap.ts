import type { TestCount } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { ownFrame } from "./frame.ts";

const RESULT = /^(not )?ok \d{1,9}(?: (- )?|$)/;
const PLAIN_PASS = /^ok \d{1,9} [^#]*$/;
const SKIP = / # (?:skip|todo)\b/i;
/** Added by node-tap, and by bats with `--timing` or a time limit. */
const TIMING = / # (?:time=|timeout after |in \d).*| in \d+(?:ms|sec)$/;
const PLAN = /^1\.\.(\d{1,9})(?: |$)/;
const BATS_FRAME = /^# .*in test file (\S+), line (\d{1,9})\)$/;
const FIELD = /^(fileName|file|lineNumber|line|message): ['"]?(.*?)['"]?$/;
const SCRIPT = /^\S+\.[cm]?[jt]sx?$/;
/** What an assertion is called when its author gave it no title. */
const STOCK_TITLE =
  /^(?:should (?:not )?(?:be (?:(?:strictly|loosely|deeply) )*(?:equal|equivalent|truthy|falsy)(?: strictly)?|throw|match(?: pattern(?: provided)?)?)|expect (?:truthy|falsey) value|\(unnamed (?:assert|test)\)|plan != count|null|undefined)$/;
const OPERAND = /^(?:expected|actual|wanted|found): /;
const MAX_OPERANDS = 2;
const SUBTEST = "# Subtest: ";
const MAX_DEPTH = 50;

/** TAP from anything but node:test: tape, node-tap, bats and their like. */
export const tap: Reader = {
  tool: "tap",
  starts: ["TAP version ", "1..", "# ", "ok ", "not ok "],
  open: (report) => new TapReader(report),
};

class TapReader implements OpenReader {
  readonly #report: Report;
  #run = newRun(false);
  #open: OpenFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = indent === 0 ? text : text.slice(indent);
    if (this.#countPlainPass(body)) return false;
    if (this.#open && this.#readDetail(this.#open, body, indent)) return true;
    this.close();
    if (body.startsWith("TAP version ")) this.#run = newRun(true);
    else if (this.#run.isNodeTest) {
      if (body.startsWith("# duration_ms ")) this.#run = newRun(false);
    } else if (body.startsWith("1..")) this.#readPlan(body);
    else if (body.startsWith("# ")) this.#readComment(body, indent);
    else this.#readResult(body, indent);
    return this.#open !== null;
  }

  close(): void {
    const open = this.#open;
    this.#open = null;
    if (!open) return;
    const { identity, location, operands } = open;
    if (operands === null) this.#report.failure(open);
    else if (operands.length > 0 || location) {
      const parts = [location?.path ?? [], identity, operands].flat();
      this.#report.failure({ ...open, identity: parts.join(" "), test: null });
    }
  }

  /** Most of a long run is such lines, and their names matter only to whoever watches for them. */
  #countPlainPass(body: string): boolean {
    const run = this.#run;
    if (this.#report.isWatching || this.#open || run.subtests.length > 0 || run.isNodeTest) return false;
    if (!PLAIN_PASS.test(body)) return false;
    run.hasDashes ||= body.startsWith("- ", body.indexOf(" ", 3) + 1);
    run.underHeading = "run";
    run.tests.run++;
    run.results++;
    this.#countIfComplete();
    return true;
  }

  #readComment(body: string, indent: number): void {
    const run = this.#run;
    if (body.startsWith(SUBTEST) && run.subtests.length < MAX_DEPTH)
      run.subtests.push({ title: body.slice(SUBTEST.length), indent, isEmpty: true, hasFailure: false });
    else if (run.hasHeadings) this.#nextHeading(body.slice(2));
  }

  /** Some assertions are made only when a test fails, so tape's tests are counted, and one with none has passed. */
  #nextHeading(next: string | undefined): void {
    const run = this.#run;
    const { heading, underHeading } = run;
    if (heading !== undefined && !run.hasDashes) {
      const isSkipped = heading.startsWith("SKIP ");
      run.headings[underHeading ?? (isSkipped ? "skipped" : "run")]++;
      if (!underHeading)
        this.#report.outcome(heading.replace(/^SKIP /, ""), isSkipped ? "skipped" : "passed");
    }
    run.heading = next;
    run.underHeading = undefined;
  }

  #readPlan(body: string): void {
    const run = this.#run;
    const subtest = run.subtests.at(-1);
    if (subtest) subtest.isEmpty = false;
    else {
      this.#nextHeading(undefined);
      if (run.plan !== null) this.#run = newRun(false);
      this.#run.plan = Number(PLAN.exec(body)?.[1] ?? Number.NaN);
      this.#run.hasHeadings = false;
      this.#countIfComplete();
    }
  }

  #readResult(body: string, indent: number): void {
    const [opening, failed, dash] = RESULT.exec(body) ?? [];
    if (opening === undefined) return;
    const run = this.#run;
    const rest = body.slice(opening.length - 1);
    const skipAt = rest.search(SKIP);
    const title = (skipAt < 0 ? rest : rest.slice(0, skipAt)).replace(TIMING, "").slice(1);

    const last = run.subtests.at(-1);
    if (last?.isEmpty && last.indent === indent) {
      // Only node:test announces a subtest and ends it with neither a plan nor a result inside.
      run.isNodeTest = true;
      return;
    }
    const ended = last && indent <= last.indent && title === last.title ? run.subtests.pop() : undefined;
    const parents = run.subtests.map((subtest) => subtest.title);
    // In tape and node-tap a result is an assertion, and "should be equal" names nothing: the test is around it.
    const around = ended ? undefined : dash ? parents.at(-1) : run.heading;
    const isAssertion = around !== undefined && !SCRIPT.test(around) && (skipAt < 0 || !dash);
    const test = isAssertion && !dash ? around : (isAssertion ? parents : [...parents, title]).join(" > ");

    const isFailure = failed !== undefined && skipAt < 0;
    for (const subtest of run.subtests) {
      subtest.isEmpty = false;
      subtest.hasFailure ||= isFailure;
    }
    if (!isFailure) this.#report.outcome(test, skipAt < 0 ? "passed" : "skipped");
    else if (test !== "" && !ended?.hasFailure) {
      const operands = !isAssertion && STOCK_TITLE.test(title) ? [] : null;
      this.#open = {
        identity: normaliseTestName(test),
        test,
        message: title,
        location: null,
        indent,
        operands,
      };
      this.#report.highlight("failure");
    }
    run.hasDashes ||= dash !== undefined;
    run.underHeading = skipAt < 0 ? "run" : (run.underHeading ?? "skipped");
    if (!ended) run.tests[skipAt < 0 ? "run" : "skipped"]++;
    if (parents.length === 0) run.results++;
    this.#countIfComplete();
  }

  /** False once the YAML block, or bats's comments, under a failure are over. */
  #readDetail(open: OpenFailure, body: string, indent: number): boolean {
    if (body.startsWith("# ") && !this.#run.hasHeadings && !body.startsWith(SUBTEST)) {
      const [, path, line] = BATS_FRAME.exec(body) ?? [];
      if (path !== undefined) open.location = locationOf(path, line);
      else if (body.startsWith("#   `")) open.message = body.slice(1).trim();
      return true;
    }
    if (body === "") return true;
    if (indent <= open.indent || (body === "..." && indent === open.indent + 2)) return false;
    if (open.operands && open.operands.length < MAX_OPERANDS && OPERAND.test(body))
      open.operands.push(normaliseMessage(body));
    const [, field, value = ""] = FIELD.exec(body) ?? [];
    if (field === "message" && value.length > 2) open.message = detach(value);
    else if (field?.startsWith("file")) open.location ??= locationOf(value);
    else if (field?.startsWith("line") && open.location) open.location.line ??= Number(value) || null;
    else open.location ??= ownFrame(body);
    return true;
  }

  /** A run that stops short of its plan gives no count. */
  #countIfComplete(): void {
    const { plan, results, tests, headings, hasDashes } = this.#run;
    if (plan !== results) return;
    this.#report.count(headings.run > 0 && !hasDashes ? headings : tests);
    this.#run = newRun(false);
  }
}

interface OpenFailure extends FoundFailure {
  indent: number;
  /** Not null when the title names nothing, so that only the file and the compared values tell the failure. */
  operands: string[] | null;
}

interface Run {
  isNodeTest: boolean;
  /** tape names each test in a comment. It prints a version first and the plan last, unlike bats. */
  hasHeadings: boolean;
  heading: string | undefined;
  /** What the results since the heading add up to. */
  underHeading?: keyof TestCount;
  headings: TestCount;
  /** Results that begin with a dash are not tape's. */
  hasDashes?: boolean;
  subtests: { title: string; indent: number; isEmpty: boolean; hasFailure: boolean }[];
  plan: number | null;
  results: number;
  tests: TestCount;
}

function newRun(hasHeadings: boolean): Run {
  const [tests, headings] = [
    { run: 0, skipped: 0 },
    { run: 0, skipped: 0 },
  ];
  return {
    isNodeTest: false,
    hasHeadings,
    heading: undefined,
    subtests: [],
    plan: null,
    results: 0,
    tests,
    headings,
  };
}
