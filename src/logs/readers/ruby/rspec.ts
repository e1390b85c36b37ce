import type { SourceLocation } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";

const ENTRY = /^\d{1,9}\) (.+)/;
const OUTSIDE = /^An error occurred (?:while loading (\S+)|in an? (.+ hook))\.$/;
const FRAME = /^# (\.\/[^:]+):(\d{1,9})/;
const SUMMARY = /^\d+ examples?, \d+ failures?(?:, .*)?$/;
/** What RSpec calls an example that has no description. */
const ANONYMOUS = /(?<=example at \S{1,300}):\d+$/;
const MAX_MESSAGE_LINES = 2;

export const rspec: Reader = {
  tool: "rspec",
  starts: ["Failures:", "Pending:", "An error occurred ", "Finished in "],
  open: (report) => new RspecReader(report),
};

interface Entry {
  name: string;
  isExample: boolean;
  /** Jasmine has a numbered list under "Failures:" too. */
  isRspec: boolean;
  source: string;
  message: string[];
  location: SourceLocation | null;
}

class RspecReader implements OpenReader {
  readonly #report: Report;
  #section: "failures" | "pending" | "totals" | null = null;
  #indent = 0;
  #open: Entry | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const [isOutside, file, hook] = OUTSIDE.exec(body) ?? [];
    const name = this.#section && indent === this.#indent + 2 ? ENTRY.exec(body)?.[1] : undefined;
    if (body === "Failures:") this.#enter("failures", indent);
    else if (body.startsWith("Pending: (Failures") || body === "Pending:") this.#enter("pending", indent);
    else if (body.startsWith("Finished in ")) this.#enter("totals", indent);
    else if (this.#section === "totals") this.#readTotals(body);
    else if (isOutside) this.#openEntry(file ? locationOf(file).path : (hook ?? ""), false);
    else if (name !== undefined && this.#section === "pending") this.#report.outcome(name, "skipped");
    else if (name !== undefined) this.#openEntry(name, true);
    else if (this.#open && body !== "") this.#readDetail(this.#open, body);
    return this.#section !== null || this.#open !== null;
  }

  close(): void {
    const entry = this.#open;
    this.#open = null;
    if (!entry?.isRspec) return;
    const { name, isExample, source, location } = entry;
    const message = entry.message.join(" ") || source;
    const isNamed = isExample && !ANONYMOUS.test(name);
    const identity = isNamed
      ? normaliseTestName(name).replace(/:0x[\da-f]{6,}/g, "")
      : `${name.replace(ANONYMOUS, "")}: ${normaliseMessage(isExample ? source : message)}`;
    this.#report.failure({ identity, test: isNamed ? name : null, message, location });
  }

  #enter(section: "failures" | "pending" | "totals", indent: number): void {
    this.close();
    this.#section = section;
    this.#indent = indent;
  }

  #openEntry(name: string, isExample: boolean): void {
    this.close();
    this.#open = { name, isExample, isRspec: false, source: "", message: [], location: null };
    this.#report.highlight("failure");
  }

  #readDetail(entry: Entry, body: string): void {
    const [, path, line] = FRAME.exec(body) ?? [];
    if (path !== undefined) {
      entry.isRspec = true;
      if (path.startsWith("./vendor/")) return;
      entry.location = locationOf(path, line);
      this.close();
    } else if (body.includes("Failure/Error:")) {
      entry.isRspec = true;
      entry.source ||= body;
    } else if (entry.message.length < MAX_MESSAGE_LINES && !body.startsWith("# ")) entry.message.push(body);
  }

  #readTotals(body: string): void {
    this.#section = null;
    if (!SUMMARY.test(body)) return;
    const skipped = tally(body, "pending");
    this.#report.count({ run: Math.max(0, tally(body, "example", "examples") - skipped), skipped });
    this.#report.highlight("summary");
  }
}
