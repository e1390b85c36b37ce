import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import { locationOf, normaliseMessage } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";

type Detail = Pick<FoundFailure, "message" | "location">;

const LOGGED = /^(\S+\.go):(\d{1,9}):(?: (.*))?$/;
const FRAME = /^(\S+\.go):(\d{1,9})(?: \+0x[\da-f]+)?$/;
const TOOLCHAIN = /\/src\/(?:runtime|testing|time|sync|reflect|internal)\/|\/pkg\/mod\//;
const MAX_NAMES = 20_000;

/** The output of one package's tests. Go names the package only afterwards, so everything waits for `end`. */
export class PackageRun {
  readonly #report: Report;
  readonly #failed = new CappedMap<Detail>(4 * MAX_FAILURES);
  /** With `-v` a test's messages come before its verdict. */
  readonly #logged = new Map<string, Detail>();
  readonly #passed: string[] = [];
  readonly #skipped: string[] = [];
  readonly #count = { run: 0, skipped: 0 };
  #verbose = false;
  #current: string | null = null;
  #afterVerdict = false;
  #panic: (Detail & { blamed: boolean }) | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  /** Whether the next line can belong to a test, whatever it starts with. */
  get isListening(): boolean {
    return this.#current !== null || this.#panic !== null;
  }

  get hasFailures(): boolean {
    return this.#failed.entries().length > 0;
  }

  get isVerbose(): boolean {
    return this.#verbose;
  }

  /** What follows comes from this test. */
  enter(test: string): void {
    this.#verbose = true;
    this.#afterVerdict &&= test === this.#current;
    this.#current = test;
  }

  read(text: string, indent: number): void {
    if (text.startsWith("=== ", indent)) this.enter(text.slice(text.lastIndexOf(" ") + 1));
    else if (text.startsWith("--- ", indent) && text[indent + 8] === ":") this.#readVerdict(text, indent);
    else if (indent > 0) this.#readDetail(text.slice(indent));
    else if (text.startsWith("panic: ") || text.startsWith("fatal error: ")) this.#readPanic(text);
    else if (text === "WARNING: DATA RACE") this.#report.highlight("failure");
  }

  fail(test: string): void {
    const name = detach(test);
    this.#failed.set(name, this.#logged.get(test) ?? { message: "", location: null });
    this.#current = name;
    this.#afterVerdict = true;
    this.#report.highlight("failure");
  }

  /** `failed` is the package's own verdict: a test may print a panic and pass. */
  end(pkg: string, failed: boolean): void {
    const nameOf = (test: string): string => (pkg === "" ? test : `${pkg} ${test}`);
    for (const test of this.#passed) this.#report.outcome(nameOf(test), "passed");
    for (const test of this.#skipped) this.#report.outcome(nameOf(test), "skipped");
    if (this.#verbose && this.#count.run + this.#count.skipped > 0) this.#report.count(this.#count);
    if (!failed) return;

    const tests = this.#failed.entries();
    const parents = new Set(
      tests.flatMap(([test]) => [...test.matchAll(/\//g)].map(({ index }) => test.slice(0, index))),
    );
    for (const [test, { message, location }] of tests) {
      if (parents.has(test)) this.#report.outcome(nameOf(test), "failed");
      else this.#report.failure({ ...failedTest(nameOf(test), message), location, silent: message === "" });
    }
    if (this.#panic && !this.#panic.blamed && pkg !== "") {
      const { message, location } = this.#panic;
      const identity = `${pkg} ${location?.path ?? ""}: ${normaliseMessage(message)}`;
      this.#report.failure({ identity, message, test: null, location });
    }
  }

  #readVerdict(text: string, indent: number): void {
    const start = indent + "--- PASS: ".length;
    const end = text.indexOf(" (", start);
    if (end < 0) return;
    const test = text.slice(start, end);
    const verdict = text.slice(indent + 4, indent + 8);
    this.#panic = null;
    this.#current = null;
    this.#count[verdict === "SKIP" ? "skipped" : "run"]++;
    if (verdict === "FAIL") this.fail(test);
    else {
      const names = verdict === "PASS" ? this.#passed : this.#skipped;
      if (names.length < MAX_NAMES) names.push(detach(test));
    }
    if (this.#logged.size > 0) this.#logged.delete(test);
  }

  #readPanic(text: string): void {
    if (this.#panic) return;
    const message = detach(text.replace(/ \[recovered.*/, ""));
    const owner =
      this.#afterVerdict && this.#current !== null && !text.includes("test timed out") ? this.#current : null;
    this.#panic = { message, location: null, blamed: owner !== null };
    if (owner !== null) this.#blame(owner);
    this.#report.highlight("failure");
  }

  /** The test shares the panic's record, which gets its location from a later line. */
  #blame(test: string): void {
    const panic = this.#panic;
    if (!panic) return;
    panic.blamed = true;
    this.#failed.set(detach(test), panic);
  }

  #readDetail(body: string): void {
    if (this.#panic) {
      const hanging = /^((?:Test|Fuzz|Example)\S*) \([\dhms.]+\)$/.exec(body)?.[1];
      if (hanging !== undefined) this.#blame(hanging);
      const [, path, line] = FRAME.exec(body) ?? [];
      if (path === undefined || TOOLCHAIN.test(path) || path === "_testmain.go") return;
      this.#panic.location ??= locationOf(detach(path), line);
    } else if (this.#current !== null) this.#readLogged(this.#current, body);
  }

  /** The last message is kept: a test that logs as it goes ends with its complaint. */
  #readLogged(test: string, body: string): void {
    const details = this.#afterVerdict ? this.#failed : this.#logged;
    const [, path, line, message = ""] = LOGGED.exec(body) ?? [];
    if (path !== undefined && this.#logged.size < MAX_NAMES) {
      const location = path === "testing.go" ? null : locationOf(detach(path), line);
      details.set(detach(test), { message: detach(message), location });
    } else if (body.startsWith("Error: ")) {
      // Testify's table, after an empty message.
      const detail = details.get(test);
      if (detail) detail.message ||= detach(body.slice("Error: ".length).trim());
      this.#report.highlight("failure");
    }
  }
}
