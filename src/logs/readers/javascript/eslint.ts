import type { Line } from "../../line.ts";
import { Diagnostics } from "../diagnostics.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";

const FILE = /^(?:\.?\/|[A-Z]:\\)[^:]+\.\w+$/;
const ROW = /^(\d{1,9}:\d{1,9}) +(error|warning) {2,}(\S.*)/;
const RULE = /^[@\w/-]+$/;
const SUMMARY = /^✖ \d+ problems? \(/;

/** The default formatter, stylish: a file's path, then a row for each problem in it. */
export const eslint: Reader = {
  tool: "eslint",
  starts: ["/", "./", "C:\\", "D:\\", "✖ ", "ESLint found too many warnings"],
  open: (report) => new EslintReader(report),
};

class EslintReader implements OpenReader {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  #path: string | null = null;
  /** From a file's first row to the summary. A message may run over many lines. */
  #inReport = false;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  read({ text, indent }: Line): boolean {
    if (indent <= 2 && FILE.test(text.slice(indent))) {
      this.#path = text.slice(indent);
      if (this.#inReport) this.#report.highlight("detail");
      return true;
    }
    const body = text.slice(indent);
    if (body.startsWith("ESLint found too many warnings")) {
      this.#diagnostics.release();
      this.#report.highlight("summary");
    } else if (SUMMARY.test(body)) {
      if (this.#inReport) this.#report.highlight("summary");
      this.#inReport = false;
    } else if (this.#path !== null) this.#readRow(this.#path, body);
    if (!this.#inReport) this.#path = null;
    return this.#inReport;
  }

  #readRow(path: string, body: string): void {
    const [, position, severity, rest] = ROW.exec(body) ?? [];
    if (rest === undefined) return;
    if (!this.#inReport) this.#diagnostics.discard();
    this.#inReport = true;

    const gap = rest.lastIndexOf("  ");
    const hasRule = gap > 0 && RULE.test(rest.slice(gap + 2));
    const rule = hasRule ? rest.slice(gap + 2) : "error";
    const diagnostic = { path, position, rule, message: hasRule ? rest.slice(0, gap).trimEnd() : rest };
    if (severity === "warning") this.#diagnostics.hold(diagnostic);
    else {
      this.#diagnostics.error(diagnostic);
      this.#report.highlight("failure");
    }
  }
}
