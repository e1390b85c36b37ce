import type { Line } from "../../line.ts";
import { type Diagnostic, Diagnostics, positionOf } from "../diagnostics.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";

const HEADING = /^error(?:\[(E\d+)\])?: (.+)$/;
const PLACE = /^ +--> (.+\.rs):(\d{1,9}):(\d{1,9})$/;
const SHORT = /^(\S+\.rs):(\d{1,9}):(\d{1,9}): error(?:\[(E\d+)\])?: (.+)$/;
const LABEL = /^ +\|[ |_-]*\^+[ -]* ([^ -].*)$/;
const CLIPPY_LINT = /rust-clippy\/[^/]+\/index\.html#(\w+)$/;

/** Also Clippy, whose lints become the rule. */
export const rustc: Reader = {
  tool: "rustc",
  starts: ["error: ", "error[E"],
  contains: [".rs:"],
  open: (report) => new RustcReader(report),
};

class RustcReader implements OpenReader {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  /** Has an empty path until the line after the heading shows that this is a compiler's error. */
  #open: Diagnostic | null = null;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  read({ text }: Line): boolean {
    if (this.#open && this.#readBody(this.#open, text)) return true;
    this.#end();
    const heading = HEADING.exec(text);
    const [, path, line, column, rule, message = ""] = SHORT.exec(text) ?? [];
    if (heading) this.#open = { path: "", rule: heading[1], message: heading[2] ?? "" };
    else if (path !== undefined) {
      this.#diagnostics.error({ path, position: positionOf(line, column), rule, message });
      this.#report.highlight("failure");
    }
    return this.#open !== null;
  }

  close(): void {
    this.#end();
  }

  #readBody(open: Diagnostic, text: string): boolean {
    if (open.path === "") {
      const [, path, line, column] = PLACE.exec(text) ?? [];
      if (path === undefined) return false;
      Object.assign(open, { path, position: positionOf(line, column) });
      this.#report.highlight("failure");
      return true;
    }
    // "mismatched types" names no subject; the label under the source does.
    const label = open.rule && !open.message.includes("`") ? LABEL.exec(text)?.[1] : undefined;
    if (label?.includes("`")) open.message += `: ${label}`;
    const lint = CLIPPY_LINT.exec(text)?.[1];
    if (lint !== undefined) open.rule = `clippy::${lint}`;
    return /^[ \d.]|^(?:note|help): /.test(text);
  }

  #end(): void {
    if (this.#open?.path) this.#diagnostics.error(this.#open);
    this.#open = null;
  }
}
