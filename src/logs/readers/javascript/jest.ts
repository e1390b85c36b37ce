import type { Line } from "../../line.ts";
import { locationOf, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { ownFrame } from "./frame.ts";

const FILE = /^(PASS|FAIL) +((?:[^\s>[]+ +){0,4}?)(\S+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \([^()]*\))?$/;
const LISTED = /^([✓√✕×]|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
const SUMMARY = /^Tests: +(?:\d+ [a-z]+, )*\d+ total$/;
const LOAD_FAILURE = "Test suite failed to run";

export const jest: Reader = {
  tool: "jest",
  starts: ["FAIL ", "● ", "Tests: "],
  whenWatching: { starts: ["PASS "] },
  open: (report) => new JestReader(report),
};

class JestReader implements OpenReader {
  readonly #report: Report;
  /** The label includes the project's name, since one file may run in several projects. */
  #file: { label: string; path: string; failed: boolean } | null = null;
  /** Not null while in the tree that `--verbose` prints under a file. */
  #parents: string[] | null = null;
  #open: (Omit<FoundFailure, "identity"> & { label: string; located: boolean }) | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const isTitle = indent === 2 && body.startsWith("● ");
    if (isTitle || (indent < 2 && body !== "")) {
      this.close();
      this.#parents = null;
      if (isTitle) this.#openFailure(body.slice(2));
      else this.#readHeading(body);
    } else if (this.#open) this.#readDetail(body);
    else if (body === "") this.#parents = null;
    else this.#readTree(body, indent);
    // The next heading ends a failed file, and may be one that wakes no reader.
    return this.#open !== null || this.#parents !== null || this.#file?.failed === true;
  }

  close(): void {
    if (!this.#open) return;
    const { label, test, message, location } = this.#open;
    const identity = test === null ? `${label}: ${normaliseMessage(message)}` : normaliseTestName(test);
    this.#report.failure({ identity, test, message, location });
    this.#open = null;
  }

  #readHeading(body: string): void {
    const [, verdict, project = "", printedPath] = FILE.exec(body) ?? [];
    if (printedPath !== undefined) {
      const { path } = locationOf(printedPath);
      this.#file = { label: project.replace(/ +/g, " ") + path, path, failed: verdict === "FAIL" };
      this.#parents = this.#report.isWatching ? [] : null;
      if (this.#file.failed) this.#report.highlight("detail");
    } else if (SUMMARY.test(body)) {
      this.#report.count({ run: tally(body, "passed", "failed"), skipped: tally(body, "skipped", "todo") });
      this.#report.highlight("summary");
      this.#file = null;
    }
  }

  #openFailure(title: string): void {
    if (!this.#file?.failed || title === "Console") return;
    const { label, path } = this.#file;
    const test = title === LOAD_FAILURE ? null : `${label} › ${title}`;
    this.#open = { label, test, message: "", location: { path, line: null }, located: false };
    this.#report.highlight("failure");
  }

  #readDetail(body: string): void {
    const open = this.#open;
    if (!open || open.located) return;
    // Jest opens every parse error with the same paragraph of advice.
    const namesParseError = open.message.startsWith("Jest encountered") && /^\w*Error: /.test(body);
    if (open.message === "" || namesParseError) open.message = body;
    const location = ownFrame(body);
    if (!location) return;
    open.location = location;
    open.located = true;
  }

  #readTree(body: string, indent: number): void {
    const depth = indent / 2 - 1;
    if (!this.#parents || !this.#file || !Number.isInteger(depth) || depth > this.#parents.length) return;
    this.#parents.length = depth;
    const [, symbol = "", title] = LISTED.exec(body) ?? [];
    if (title === undefined) {
      this.#parents.push(body);
      return;
    }
    const outcome = "✓√".includes(symbol) ? "passed" : "✕×".includes(symbol) ? "failed" : "skipped";
    this.#report.outcome([this.#file.label, ...this.#parents, title].join(" › "), outcome);
  }
}
