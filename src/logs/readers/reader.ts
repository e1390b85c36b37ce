import type { FailureKind, SourceLocation, TestCount, TestOutcome } from "../../core/failure.ts";
import type { Line } from "../line.ts";

/** Knows one tool's output. To add a tool, write one of these and list it in its folder's `index.ts`. */
export interface Reader {
  /** The first word of its failures' ids. */
  tool: string;
  /** It is woken by lines that start with one of these, after their indentation. A number stands for any number. */
  starts: string[];
  /** And by lines that contain one of these. Every line is searched for them, so prefer `starts`. */
  contains?: string[];
  /** More of both, for lines that tell only that a test passed or was skipped. */
  whenWatching?: { starts?: string[]; contains?: string[] };
  /** Called at most once in each step of a job, when the first line wakes the reader. */
  open(report: Report): OpenReader;
}

export interface OpenReader {
  /** Returns true to be shown the next line too, whatever it holds. Keeps a bounded state, and `detach`es what it collects. */
  read(line: Line): boolean;
  /** The step has ended, perhaps in the middle of the tool's output. */
  close?(): void;
}

/** Takes raw text: redaction, limits and duplicates are dealt with behind it. */
export interface Report {
  /** False when nobody asked how particular tests ended, so that `outcome` may be left uncalled. */
  readonly isWatching: boolean;
  /** Reporting an identity again replaces its message and location. A test is also recorded as failed. */
  failure(failure: FoundFailure): void;
  /** Only for a line that names the test, in the form that `FoundFailure.test` has. */
  outcome(test: string, outcome: TestOutcome): void;
  /** A test that was reported as failed then passed, so it counts only if nothing else failed. */
  passedOnRetry(test: string): void;
  /** A line of output that the tool wrapped, as in JSON, and that may be another framework's verdict on a test. */
  unwrapped(text: string): void;
  /** Tests ran and passed without being named. Their names would start with `prefix`. */
  suitePassed(prefix: string): void;
  /** Once for each summary that the tool printed. */
  count(tests: TestCount): void;
  /** Keeps the current line in the excerpt; a `failure` brings the lines after it along. */
  highlight(role: "failure" | "detail" | "summary"): void;
}

export interface FoundFailure {
  /** What tells it from every other failure of the tool, and is the same in every run. */
  identity: string;
  message: string;
  /** Null unless a passing run would name the test in the same way. */
  test: string | null;
  location: SourceLocation | null;
  /** `code` unless given. `quoted` is another program's error, so that how the step ends tells its kind. */
  kind?: FailureKind | "quoted";
  /** Marks a test that said nothing itself, and so may only have run the suite of another framework. */
  silent?: boolean;
  /**
   * Marks a wrapper's verdict, such as make's or Gradle's "task failed". It counts only when nothing more
   * specific was found in the step, by a reader or by the fallback.
   */
  summary?: true;
}
