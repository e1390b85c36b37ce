import type { Role } from "../excerpt/collector.ts";
import { type LogLine, MARK } from "../line.ts";
import { mentionsLibrary } from "../normalise.ts";
import type { QuietRun } from "../quiet-run.ts";
import { detach } from "../text.ts";
import { causeOf } from "./cause.ts";
import { DIAGNOSTIC, type ErrorLine, type ErrorLines } from "./error-lines.ts";
import type { Verdicts } from "./verdicts.ts";
import { ERROR, FAILED_TEST, HARMLESS, HEADLINE, hasPassed, isVague, TALLY } from "./wording.ts";

const FRAME = /^(?:at |--> |File "|from \S+:\d+:in )/;
const WORKFLOW_COMMAND = /^::error(?: [^:]*(?::[^:]+)*)?::/;
const FRAME_REACH = 20;
const FILE_HEADING = /^(?:In )?\S+\.[A-Za-z]\w{0,7}(?: line \d+:)?$/;
const NUMBERED_HEADING = /^\s*\d+\) \S/;
/** javac names the symbol only on a later line, so the message alone would stand for every missing name. */
const SUBJECT = /^(?:\[ERROR\] +)?symbol *: /;
/** Gives the reason for a failure whose first line, "Error: 1 test failed" say, is alike for all. */
const EXPECTATION = /^(?:Failure\/Error|[Ee]xpected|Assertion)\b/;
/** Notes, and the frames of a traceback. */
const NOTE = /: (?:note|info)\b|:\d+: (?:in \S+|\w+)$/;

/** Follows one source's output, and hands on each error line with the lines that tell it from its like. */
export class GenericReader {
  readonly #errorLines: ErrorLines;
  readonly #verdicts: Verdicts;
  readonly #source: string;
  /** The last headline since the last verdict. */
  #unclaimed: ErrorLine | null = null;
  #open: ErrorLine | null = null;
  #pythonFrame: string | null = null;
  #frameReach = 0;
  #continues = false;
  #previous = "";
  #lastUnindented = "";

  constructor(errorLines: ErrorLines, verdicts: Verdicts, source: string) {
    this.#verdicts = verdicts;
    this.#errorLines = errorLines;
    this.#source = source;
  }

  /** Returns what the line is worth to the excerpt. */
  read(line: LogLine): Role | null {
    const { text, indent, marker, marks } = line;
    if (text === "") return null;
    if (this.#continues || this.#frameReach > 0) this.#readContext(text.slice(indent));
    if (indent > 0 && text[indent] === "F" && text.startsWith('File "', indent) && !mentionsLibrary(text)) {
      // Python prints the innermost frame last, and before the message.
      this.#pythonFrame = detach(text);
    }
    const isAlarming = marker === null ? marks & (MARK.alarming | MARK.outsideCause) : marker === "error";
    let role = isAlarming ? this.#readAlarming(line) : null;
    const mayBeVerdict = marks & MARK.verdict || (role !== null && marker === null);
    if (mayBeVerdict && this.#verdicts.read(text.slice(indent), this.#unclaimed)) this.#unclaimed = null;
    if (role === null && marks & MARK.warning) role = "warning";
    this.#previous = text;
    if (indent === 0) this.#lastUnindented = text;
    return role;
  }

  isIdle(): boolean {
    return !this.#continues && this.#frameReach === 0;
  }

  skip(run: QuietRun): void {
    this.#previous = run.lastText();
    this.#lastUnindented = run.lastUnindentedText() ?? this.#lastUnindented;
  }

  #readAlarming({ text, indent, marker, marks }: LogLine): Role | null {
    if (text[indent] === "✓" || text[indent] === "✔") return null;
    // The commonest harmless line is worth sparing the long pattern.
    if (marks & MARK.warning && marker === null && text[indent] !== ":" && text.includes(" warning:"))
      return null;
    const body = text[indent] === ":" ? text.slice(indent).replace(WORKFLOW_COMMAND, "") : text.slice(indent);
    const isAnnotated = marker === "error" || body.length < text.length - indent;
    if (!isAnnotated && (HARMLESS.test(body) || hasPassed(body))) return null;

    if (body.startsWith("@@ -")) return "error";

    const isDiagnostic = indent === 0 && DIAGNOSTIC.test(body) && !NOTE.test(body);
    const isError = isAnnotated || isDiagnostic || ERROR.test(body);
    if (!isError && !(marks & MARK.outsideCause && causeOf(body)))
      return TALLY.test(body) ? "tally" : marks & MARK.alarming ? "hint" : null;
    if (isVague(body)) return TALLY.test(body) ? "tally" : "error";

    const isHeadline = isDiagnostic || HEADLINE.test(body);
    const error: ErrorLine = { body: detach(body), context: [], frame: this.#pythonFrame, isDiagnostic };
    if (indent > 0) this.#addHeadings(error);
    this.#errorLines.add(error, (isHeadline || isAnnotated) && indent === 0 ? this.#source : null);
    this.#open = error;
    if (isHeadline && !isAnnotated) this.#unclaimed = error;
    this.#continues = body.endsWith(":");
    this.#frameReach = this.#pythonFrame === null ? FRAME_REACH : 0;
    this.#pythonFrame = null;
    return isHeadline || EXPECTATION.test(body) || FAILED_TEST.test(body) ? "headline" : "error";
  }

  /** One message, such as "Expected values to be equal:", can stand for many faults. Where it arose tells them apart. */
  #readContext(body: string): void {
    const open = this.#open;
    if (!open) return;
    if (this.#continues || SUBJECT.test(body)) open.context.push(detach(body));
    this.#continues = false;
    if (this.#frameReach > 0) this.#frameReach--;
    if (!FRAME.test(body) || body.startsWith("File") || mentionsLibrary(body)) return;
    open.frame = detach(body);
    this.#frameReach = 0;
  }

  /** An indented error belongs to the test or the file that is named above it. */
  #addHeadings({ context }: ErrorLine): void {
    if (this.#previous.endsWith(":") || NUMBERED_HEADING.test(this.#previous))
      context.push(detach(this.#previous));
    if (FILE_HEADING.test(this.#lastUnindented)) context.push(detach(this.#lastUnindented));
  }
}
