import { anyOf } from "../../../core/regexp.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { normaliseMessage } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { kindOfBuildError } from "./download.ts";
import { parseMavenLine } from "./maven-line.ts";
import { SourceErrors } from "./source-errors.ts";

const GOAL =
  /^Failed to execute goal (?:[^\s:]+:([^\s:]+):[^\s:]+:(\S+) \([^)]*\) ?)?(?:on project ([^\s:]+))?:(.*)$/;
const BEFORE_ANY_GOAL =
  /^(?:Plugin \S+ or one of its dependencies|Non-(?:resolvable|parseable) |Unresolveable build extension|No plugin found for|The goal you specified|Unknown lifecycle phase)/;
/** These only say that something else failed, or how many things did. */
const WRAPPER = anyOf(
  /There (?:are|was a|were) (?:test|timeout)|surefire-reports|failsafe-reports|forked VM|Compilation failure/,
  /Command execution failed|Failed to run task|Ant BuildException|You have \d+ |failed with \d+ bugs|\d+ builds? failed/,
);
const ADVICE = /^(?:-> \[Help|To see the full|Re-run Maven|@@ )/;
const ARTIFACT =
  /(?:Could not (?:find|transfer) artifact|Failure to (?:find|transfer)) ([^\s:]+:[^\s:]+:\S+)/;
const VIOLATION = /\.java:\[[\d,]+\] \(\w+\) \w+: /;
const MAX_VERDICT_LINES = 6;

/** Failed goals and the errors in source files behind them. Tests are for the Surefire reader. */
export const maven: Reader = {
  tool: "maven",
  starts: ["[INFO] --- ", "[INFO] BUILD SUCCESS", "[FATAL] ", "[WARNING] src", "Error:  "],
  contains: ["[ERROR]"],
  open: (report) => new MavenReader(report),
};

class MavenReader implements OpenReader {
  readonly #report: Report;
  readonly #errors: SourceErrors;
  #verdicts: FoundFailure[] = [];
  /** The project whose goal printed the errors so far, while it might yet go on to its next goal. */
  #errorsIn: string | null = null;
  #project = "";
  #failed = false;
  #verdict: { goal: string; lines: string[] } | null = null;

  constructor(report: Report) {
    this.#report = report;
    this.#errors = new SourceErrors(report);
  }

  read({ text }: Line): boolean {
    const { level, rest } = parseMavenLine(text);
    const body = rest.trimStart();
    if (level === "info" && body.startsWith("--- ")) this.#startGoal(body);
    else if (level === "info" && body === "BUILD SUCCESS") this.#forgive();
    else if ((level === "error" || (level === "warning" && VIOLATION.test(body))) && this.#errors.read(body))
      this.#errorsIn = this.#project;
    else {
      this.#errors.readContinuation(body);
      this.#readVerdict(body, level);
    }
    return this.#errors.wantsMore || this.#verdict !== null;
  }

  close(): void {
    this.#endVerdict();
    if (this.#failed) this.#errors.flush();
    for (const verdict of this.#verdicts) this.#report.failure(verdict);
  }

  /** What failed before was retried, or was a build that a test ran. */
  #forgive(): void {
    this.#endVerdict();
    this.#verdicts = [];
    this.#dropErrors();
  }

  #dropErrors(): void {
    this.#errors.discard();
    this.#errorsIn = null;
    this.#failed = false;
  }

  /** Some goals, such as Javadoc's, print errors and succeed. */
  #startGoal(heading: string): void {
    this.#endVerdict();
    this.#project = heading.slice(heading.lastIndexOf("@"));
    if (this.#errorsIn === this.#project && !this.#failed) this.#dropErrors();
  }

  #readVerdict(body: string, level: string | null): void {
    const goal = level === "error" ? GOAL.exec(body) : null;
    if (goal || (level === "error" && BEFORE_ANY_GOAL.test(body))) {
      this.#endVerdict();
      const [, plugin, name, project, reason = body] = goal ?? [];
      const parts = [project, plugin && `${plugin}:${name}`];
      this.#verdict = { goal: parts.filter(Boolean).join(" "), lines: [reason.trim()] };
      this.#failed = true;
      this.#report.highlight("summary");
      this.#report.highlight("failure");
    } else if (body.startsWith("COMPILATION ERROR")) this.#failed = true;
    else if (ADVICE.test(body) || level === "info") this.#endVerdict();
    else if (body !== "") this.#verdict?.lines.push(body);
    if (body.endsWith("[Help 1]") || this.#verdict?.lines.length === MAX_VERDICT_LINES) this.#endVerdict();
  }

  #endVerdict(): void {
    if (!this.#verdict) return;
    const { goal, lines } = this.#verdict;
    this.#verdict = null;
    const message = lines
      .join(" ")
      .replace(/^Execution \S+ of goal \S+ failed[:.]/, "")
      .replace(/ -> \[Help \d+\]$/, "")
      .trim();
    const artifact = ARTIFACT.exec(message)?.[1];
    const subject = artifact === undefined ? normaliseMessage(message) : `cannot resolve ${artifact}`;
    const isWrapper = artifact === undefined && (this.#errorsIn !== null || WRAPPER.test(message));
    if (this.#verdicts.length === MAX_FAILURES) return;
    this.#verdicts.push({
      identity: detach(goal === "" ? subject : `${goal}: ${subject}`),
      message: detach(message),
      test: null,
      location: null,
      kind: kindOfBuildError(message),
      ...(isWrapper && { summary: true }),
    });
  }
}
