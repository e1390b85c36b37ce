import type { SourceLocation } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { normaliseTestName } from "../../normalise.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { ownFrame } from "./frame.ts";

const PASSING = /^(\d{1,9}) passing \(\d+[a-z]+\)$/;
const OTHER_TOTAL = /^(\d{1,9}) (pending|failing)$/;
const HOOK = /^"(?:before|after) (?:all|each)" hook/;
const MAX_TITLES = 50;

/** The closing report that all of Mocha's console reporters share, and the results that `spec` lists before it. */
export const mocha: Reader = {
  tool: "mocha",
  starts: ["1 passing", "1) "],
  whenWatching: { starts: ["✔ ", "✓ ", "√ ", "- "] },
  open: (report) => new MochaReader(report),
};

/** The suites above a passing test are lines that wake no reader, so outcomes go by the test's own title. */
function testName(title: string): string {
  return `… ${title}`;
}

class MochaReader implements OpenReader {
  readonly #report: Report;
  #inTotals = false;
  #indent = 0;
  #failing = 0;
  #listed = 0;
  #open: { titles: string[]; message: string; location: SourceLocation | null } | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const first = body.charAt(0);
    const isNumbered = first >= "0" && first <= "9";
    if (isNumbered && this.#readNumbered(body, indent)) return true;
    this.#inTotals = false;
    if (this.#open) this.#readDetail(body, indent);
    else if (!isNumbered && indent >= 2) this.#readResult(body);
    return this.#open !== null;
  }

  close(): void {
    if (!this.#open) return;
    const { titles, message, location } = this.#open;
    this.#open = null;
    const title = titles.pop()?.replace(/:$/, "") ?? "";
    const identity = normaliseTestName([...titles, title].join(" "));
    this.#report.failure({ identity, message, location, test: HOOK.test(title) ? null : testName(title) });
  }

  #readNumbered(body: string, indent: number): boolean {
    if (this.#listed < this.#failing && indent === this.#indent && body.startsWith(`${this.#listed + 1}) `)) {
      this.close();
      this.#listed++;
      this.#open = { titles: [body.slice(body.indexOf(" ") + 1)], message: "", location: null };
      this.#report.highlight("failure");
      return true;
    }
    const passing = PASSING.exec(body)?.[1];
    const [, count = passing, word] = (this.#inTotals && OTHER_TOTAL.exec(body)) || [];
    if (count === undefined) return false;
    this.close();
    this.#inTotals = true;
    this.#indent = indent;
    this.#listed = 0;
    this.#failing = word === "failing" ? Number(count) : 0;
    const isPending = word === "pending";
    this.#report.count({ run: isPending ? 0 : Number(count), skipped: isPending ? Number(count) : 0 });
    this.#report.highlight("summary");
    return true;
  }

  #readDetail(body: string, indent: number): void {
    const open = this.#open;
    if (!open || body === "") return;
    if (open.message !== "") {
      open.location = ownFrame(body);
      if (open.location) this.close();
    } else if (indent === this.#indent + 3 + 2 * open.titles.length && open.titles.length < MAX_TITLES)
      open.titles.push(body);
    else open.message = body;
  }

  #readResult(body: string): void {
    if (body.charAt(1) !== " ") return;
    if (body.startsWith("-")) this.#report.outcome(testName(body.slice(2)), "skipped");
    else if ("✔✓√".includes(body.charAt(0))) {
      const title = body.endsWith("ms)") ? body.slice(2).replace(/ \(\d+ms\)$/, "") : body.slice(2);
      this.#report.outcome(testName(title), "passed");
    }
  }
}
