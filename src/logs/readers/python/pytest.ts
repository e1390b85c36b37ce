import type { SourceLocation, TestOutcome } from "../../../core/failure.ts";
import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { locationOf, mentionsLibrary, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { ownFrame, TRACEBACK } from "./frame.ts";

const OUTCOMES: Record<string, TestOutcome> = {
  PASSED: "passed",
  XPASS: "passed",
  FAILED: "failed",
  ERROR: "failed",
  SKIPPED: "skipped",
  // Marking a test as expected to fail is one way of skipping it.
  XFAIL: "skipped",
};
const VERDICT = `(?<verdict>${Object.keys(OUTCOMES).join("|")})`;
const NODE_ID = String.raw`(?<id>[^\s:]+\.\w+::[^\s[]+(?:\[.*?\])?)`;
const VERDICT_FIRST = new RegExp(
  String.raw`^(?:\[gw\d+\] (?:\[[ \d%/]+\] )?)?${VERDICT} (?:\[[\d.]+s\] )?${NODE_ID}(?: - (?<message>.*))?$`,
);
const VERDICT_LAST = new RegExp(String.raw`^${NODE_ID}(?: <- \S+)? ${VERDICT}(?: +[([].*)?$`);
const SUBTEST = new RegExp(
  String.raw`^SUBFAIL(?:ED)?(?:[([].{0,300}?[)\]])? ${NODE_ID}(?: - (?<message>.*))?$`,
);
const SECTION = /^_+ (?:ERROR at \w+ of |\[doctest\] |(ERROR collecting ))?([_ ]*[^_ ].*) _+$/;
const FRAME = /^(\S+\.\w+):(\d{1,9}):(?: |$)/;
const TEST_FILE = /(?:^|[\\/])test_[^\\/]*$|_test\.py$/;
const SUMMARY =
  /^(?:=+ )?((?:\d+ [a-z ]+, )*\d+ [a-z ]+|no tests ran) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const COUNTED = /\d (?:x?passed|x?failed|skipped|deselected|errors?)(?:,|$)|^no tests/;

export const pytest: Reader = {
  tool: "pytest",
  starts: ["= ", "== ", "=== 1 ", "=== no", "====", "no tests ran", "SUBFAIL", "FAILED ", "ERROR ", "1 "],
  contains: [" FAILED", " ERROR"],
  whenWatching: { starts: Object.keys(OUTCOMES), contains: ["::"] },
  open: (report) => new PytestReader(report),
};

interface Traceback {
  title: string;
  ofCollection: boolean;
  /** In Python's own format, as with `--tb=native`. */
  isNative: boolean;
  /** The test's file, as far as the frames show it. */
  path: string | null;
  message: string;
  location: SourceLocation | null;
}

class PytestReader implements OpenReader {
  readonly #report: Report;
  #inTracebacks = false;
  #current: Traceback | null = null;
  #inErrorText = false;
  /** Both by node id. Which of the two a run prints, and in which order, depends on its options. */
  #named = new CappedMap<string>(4 * MAX_FAILURES);
  #tracebacks = new CappedMap<Traceback>(4 * MAX_FAILURES);

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text }: Line): boolean {
    if (!this.#inTracebacks && this.#readPassed(text)) return false;
    const summary = SUMMARY.exec(text)?.[1];
    if (summary !== undefined && COUNTED.test(summary)) {
      const run = tally(summary, "passed", "failed", "xpassed");
      this.#report.count({ run, skipped: tally(summary, "skipped", "xfailed") });
      this.#report.highlight("summary");
      this.close();
    } else if (/^={3,} .+ ={3,}$/.test(text)) {
      this.#endTraceback();
      this.#inTracebacks = / (?:FAILURES|ERRORS) /.test(text);
    } else if (this.#inTracebacks) this.#readTraceback(text);
    else this.#readVerdict(text);
    return this.#inTracebacks;
  }

  close(): void {
    this.#endTraceback();
    const named = this.#named.entries();
    // The frames may show the file otherwise than the id does, as for a doctest or an inherited test.
    const byName = new Map(
      this.#tracebacks.values().map((traceback) => [nameOf(traceback.title), traceback]),
    );
    for (const [id, message] of named) {
      const traceback = this.#tracebacks.get(id) ?? byName.get(nameOf(id.slice(id.indexOf("::") + 2)));
      const location = traceback?.location ?? locationOf(id.slice(0, id.indexOf("::")));
      this.#report.failure({
        identity: normaliseTestName(id),
        test: id,
        message: traceback?.message || message,
        location,
      });
    }
    if (named.length === 0) {
      for (const [id, { message, location }] of this.#tracebacks.entries()) {
        this.#report.failure({ identity: normaliseTestName(id), test: null, message, location });
      }
    }
    this.#inTracebacks = false;
    this.#named = new CappedMap(4 * MAX_FAILURES);
    this.#tracebacks = new CappedMap(4 * MAX_FAILURES);
  }

  /** Most of a verbose log is `id PASSED [ 12%]`, which needs no pattern. */
  #readPassed(text: string): boolean {
    const end = text.indexOf(" ");
    if (!text.startsWith(" PASSED ", end) || !text.endsWith("]") || text.startsWith("[gw")) return false;
    this.#report.outcome(text.slice(0, end), "passed");
    return true;
  }

  #readVerdict(text: string): void {
    const {
      id,
      verdict = "FAILED",
      message = "",
    } = (VERDICT_FIRST.exec(text) ?? VERDICT_LAST.exec(text) ?? SUBTEST.exec(text))?.groups ?? {};
    const outcome = OUTCOMES[verdict];
    if (id === undefined || outcome === undefined) return;
    this.#report.outcome(id, outcome);
    if (outcome !== "failed") return;
    this.#named.set(detach(id), detach(message));
    this.#report.highlight("detail");
  }

  #readTraceback(text: string): void {
    const [, ofCollection, title] = SECTION.exec(text) ?? [];
    if (title !== undefined) {
      this.#endTraceback();
      this.#current = {
        title: detach(title),
        ofCollection: !!ofCollection,
        isNative: false,
        path: null,
        message: "",
        location: null,
      };
      this.#report.highlight("detail");
    }
    if (/^-+ Captured /.test(text)) this.#endTraceback();
    const current = this.#current;
    if (!current) return;

    const isErrorText = text === "E" || text.startsWith("E  ");
    if (isErrorText && !this.#inErrorText) this.#report.highlight("failure");
    // A syntax error quotes the source before it says what is wrong.
    if (isErrorText && (!this.#inErrorText || /^E {3}\w+Error: /.test(text)))
      current.message = detach(text.slice(1).trim());
    this.#inErrorText = isErrorText;

    if (text.endsWith(": DocTestFailure")) current.message = "The example's output is not the documented one";
    if (current.isNative && current.message === "" && /^\w/.test(text)) {
      current.message = detach(text);
      this.#report.highlight("failure");
    }
    current.isNative ||= text === TRACEBACK;

    const [, path, line] = FRAME.exec(text) ?? [];
    const location = path === undefined || mentionsLibrary(path) ? null : locationOf(detach(path), line);
    const frame = location ?? (current.isNative ? ownFrame(text.trimStart()) : null);
    if (!frame) return;
    current.location = frame;
    if (current.path === null || (!TEST_FILE.test(current.path) && TEST_FILE.test(frame.path)))
      current.path = frame.path;
  }

  #endTraceback(): void {
    const traceback = this.#current;
    this.#current = null;
    if (!traceback) return;
    const { title, message, path } = traceback;
    if (traceback.ofCollection) {
      const location = traceback.location ?? locationOf(title);
      this.#report.failure({
        identity: `${title}: ${normaliseMessage(message)}`,
        test: null,
        message,
        location,
      });
    } else {
      const name = nameOf(title);
      this.#tracebacks.set(path === null ? name : `${path}::${name}`, traceback);
    }
  }
}

/** A section's title as the end of a node id: `Class.test[1.5]` has dots, and a subtest's has its parameters. */
function nameOf(title: string): string {
  return title.replace(/^(\S+) \(\w+=.*/, "$1").replace(/^[^[]+/, (dotted) => dotted.replaceAll(".", "::"));
}
