import { EXCERPT_CHARS, type LogReading, type TestIds, type TestOutcome } from "../../core/failure.ts";
import { CappedMap } from "../capped-map.ts";
import { MAX_FAILURES, publicName } from "../findings.ts";
import { fingerprintOf } from "../fingerprint.ts";
import { TestEvidence } from "../test-evidence.ts";
import { truncate } from "../text.ts";
import { type FailedCase, failedCase, isNoTest, nameOf } from "./failed-case.ts";
import { ReportParser, type TestCase } from "./parser.ts";

/** An excerpt shows a few failures well, rather than a line of each. */
const MOST_SHOWN = 8;
/** The tests of one file that are held back until it proves whole. Any more are only counted. */
const MOST_NAMES = 200_000;

export interface ReportReading extends LogReading {
  ids: TestIds;
}

/** Takes one file's text. Both methods throw `NotALogError`, and the file then counts for nothing. */
export interface OpenReport {
  write(text: string): void;
  end(): void;
}

/** Makes one reading of the JUnit reports of a run. */
export class Reports {
  readonly #budget: number;
  readonly #evidence = new TestEvidence([], true);
  readonly #failed = new CappedMap<FailedCase>(MAX_FAILURES);
  #isCutOff = false;

  constructor(excerptChars: number = EXCERPT_CHARS) {
    this.#budget = Math.max(0, excerptChars);
  }

  open(): OpenReport {
    const outcomes: [string, TestOutcome][] = [];
    const count = { run: 0, skipped: 0 };
    const failed = new CappedMap<(FailedCase & Pick<TestCase, "suite">) | null>(4 * MAX_FAILURES);
    const parser = new ReportParser((one) => {
      const test = nameOf(one);
      const earlier = failed.get(test);
      const isRetry = earlier?.suite === one.suite && hasOwnName(one);
      const isTest = one.outcome !== "failed" || !isNoTest(one);
      if (isTest && !isRetry) count[one.outcome === "skipped" ? "skipped" : "run"]++;
      if (isTest && outcomes.length < MOST_NAMES) outcomes.push([publicName(test), one.outcome]);
      if (one.outcome === "failed" && !earlier) failed.set(test, { ...failedCase(one), suite: one.suite });
      else if (one.outcome === "passed" && isRetry) failed.set(test, null);
    });
    return {
      write: (text) => parser.write(text),
      end: () => {
        this.#isCutOff ||= !parser.isWhole;
        parser.end();
        for (const [test, outcome] of outcomes) this.#evidence.outcome(test, outcome);
        this.#evidence.count(count);
        const lasting = failed.entries().filter(([, one]) => one);
        // A Go test fails with each of its subtests.
        const parents = new Set(lasting.flatMap(([test]) => parentsOf(test)));
        for (const [test, one] of lasting)
          if (one && !parents.has(test)) this.#failed.set(one.failure.id, one);
      },
    };
  }

  async read(file: AsyncIterable<string | Uint8Array>): Promise<void> {
    const [report, decoder] = [this.open(), new TextDecoder()];
    for await (const chunk of file)
      report.write(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }));
    report.end();
  }

  /** A test that failed is a real failure, whatever it says. */
  reading(): ReportReading {
    const failed = this.#failed.values();
    const { tests, watched, ids = { passed: [], failed: [] } } = this.#evidence.result();
    const blocks = failed.slice(0, MOST_SHOWN);
    const share = Math.max(0, Math.floor((this.#budget + 2) / blocks.length) - 2);
    return {
      kind: failed.length > 0 ? "code" : "unknown",
      failures: failed.map(({ failure }) => failure),
      fingerprint: fingerprintOf(failed.map(({ failure }) => failure.id)),
      excerpt: share > 0 ? blocks.map(({ shown }) => truncate(shown, share)).join("\n\n") : "",
      tests,
      watched,
      ids: { ...ids, complete: (tests?.run ?? 0) + (tests?.skipped ?? 0) < MOST_NAMES },
      ...(this.#isCutOff && { reportCutOff: true }),
    };
  }
}

/** What those of the files say that are whole JUnit reports; null if they hold no case. */
export async function readReports(
  files: Iterable<AsyncIterable<string>>,
  onCutOff?: () => void,
): Promise<ReportReading | null> {
  const reports = new Reports();
  for (const file of files) await reports.read(file).catch(() => {});
  const reading = reports.reading();
  if (reading.reportCutOff) onCutOff?.();
  const { run = 0, skipped = 0 } = reading.tests ?? {};
  return run + skipped + reading.failures.length > 0 ? reading : null;
}

/**
 * Gradle and gotestsum list each attempt as a case. A method or a function has its name to itself, whereas two
 * JavaScript tests may share a title, and the cases of two parameterised tests a number.
 */
function hasOwnName({ name, classname, file }: TestCase): boolean {
  const isClass = /^(?:\w+\.)*[A-Z][\w$]*$/.test(classname) && classname !== name && !name.startsWith("[");
  return file === undefined && (isClass || /^(?:Test|Fuzz|Example)\S*$/.test(name));
}

function parentsOf(test: string): string[] {
  const start = test.search(/ (?:Test|Fuzz)\S*$/);
  return start < 0
    ? []
    : [...test.matchAll(/\//g)].flatMap(({ index }) => (index > start ? test.slice(0, index) : []));
}
