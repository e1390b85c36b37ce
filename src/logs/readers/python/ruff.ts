import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import { type Diagnostic, Diagnostics } from "../diagnostics.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { parseCodedLine } from "./coded-line.ts";

const RULE_FAMILIES =
  `A AIR ANN ARG ASYNC B BLE C COM CPY D DJ DOC DTZ E EM ERA EXE F FA FAST FBT FIX FLY FURB G I ICN INP
  INT ISC LOG N NPY PD PERF PGH PIE PLC PLE PLR PLW PT PTH PYI Q RET RSE RUF S SIM SLF SLOT T TC TCH TD TID TRY UP W
  YTT`.split(/\s+/);
const HEADING = /^([A-Z]{1,5}\d{3,4}|invalid-syntax|unformatted):? (?:\[\*\] )?(.+)/;
const ARROW = /^--> ([^:]+)(?::cell \d+)?:(\d{1,9}:\d{1,9})$/;
const ANNOTATION = /^::error title=[Rr]uff.*?::(.*?)(?:%0A|$)/;
const DIFFED = /^\+\+\+ (\S+\.pyi?)$/;
const DIFF_SUMMARY = /^\d+ files? would be reformatted(?:, \d+ files? already formatted)?$/;
const WOULD_REFORMAT = "Would reformat: ";

/** `ruff check` in the full, concise and GitHub formats, and `ruff format` with `--check` or `--diff`. */
export const ruff: Reader = {
  tool: "ruff",
  starts: [
    ...RULE_FAMILIES.map((family) => `${family}1`),
    "invalid-syntax: ",
    "unformatted: ",
    WOULD_REFORMAT,
    "+++ ",
  ],
  // A digit follows the colon, which keeps pytest's `file.py::test` lines out.
  contains: [...[..."123456789"].map((digit) => `.py:${digit}`), ".pyi:", ".ipynb:", " would be reformatted"],
  open: (report) => new RuffReader(report),
};

class RuffReader implements OpenReader {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  /** In the full format the place is on the line after the rule and the message. */
  #heading: RegExpExecArray | null = null;
  readonly #diffed = new CappedMap<string>(MAX_FAILURES);
  #diffsAreRuffs = false;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    const heading = this.#heading;
    this.#heading = HEADING.exec(body);
    if (this.#heading) return true;

    const [, path, position] = (heading && ARROW.exec(body)) || [];
    if (path !== undefined)
      this.#error({ path, position, rule: heading?.[1] ?? "", message: heading?.[2] ?? "" });
    else if (body.startsWith(WOULD_REFORMAT))
      this.#error({ path: body.slice(WOULD_REFORMAT.length), rule: "unformatted", message: "" });
    else if (body.startsWith("+++ ")) {
      const file = DIFFED.exec(body)?.[1];
      if (file !== undefined) this.#diffed.set(detach(file), detach(file));
    } else if (body.includes(": ")) {
      const diagnostic = parseCodedLine(ANNOTATION.exec(body)?.[1] ?? body);
      if (diagnostic?.tool === "ruff") this.#error(diagnostic);
    } else this.#diffsAreRuffs ||= DIFF_SUMMARY.test(body);
    return false;
  }

  close(): void {
    if (this.#diffsAreRuffs) for (const file of this.#diffed.values()) this.#diagnostics.unformatted(file);
  }

  #error(diagnostic: Diagnostic): void {
    if (diagnostic.rule === "unformatted") this.#diagnostics.unformatted(diagnostic.path);
    else this.#diagnostics.error(diagnostic);
    this.#report.highlight("failure");
  }
}
