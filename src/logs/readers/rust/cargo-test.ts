import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { failedTest } from "../test-failure.ts";
import { NEXTEST_END, NEXTEST_START } from "./nextest.ts";
import { readPanic } from "./panic.ts";

const BINARY = /^ +(?:Running .*[\\/]deps[\\/](\w+)-[\da-f]{16}|Doc-tests (\S+)$)/;
const SECTION = /^---- (.+) stdout ----$/;
const LISTED = /^ {4}(\S+|\S+ - .*\(line \d+\))$/;
const OVERFLOW = /^thread '([^']+)' (?:\(\d+\) )?has overflowed its stack/;
const MODE = / - (?:should panic|compile(?: fail)?)$/;

export const cargoTest: Reader = {
  tool: "cargo-test",
  starts: [
    "test result: ",
    "running ",
    "failures:",
    "Running ",
    "Doc-tests ",
    "thread '",
    "Starting ",
    "Summary [",
  ],
  contains: [" FAILED"],
  whenWatching: { starts: ["test "] },
  open: (report) => new CargoTestReader(report),
};

class CargoTestReader implements OpenReader {
  readonly #report: Report;
  #failed = new CappedMap<FoundFailure>(4 * MAX_FAILURES);
  #section: FoundFailure | null = null;
  #inFailures = false;
  #inList = false;
  #underNextest = false;
  /** Cargo names a binary on standard error, so the next name can overtake the end of this one's output. */
  #binaries: string[] = [];
  #started = false;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    if (indent > 0) this.#readCargo(text);
    if (this.#underNextest) return false;
    if (text.startsWith("test result: ")) this.#readResult(text);
    else if (text.startsWith("running ") && /^running \d+ tests?$/.test(text)) this.#beginBinary();
    else if (text === "failures:" && this.#started) {
      this.#inFailures = this.#inList = true;
      this.#section = null;
    } else if (this.#inFailures) this.#readFailures(text, indent);
    else if (text.startsWith("test ")) this.#readVerdict(text);
    else {
      const overflowed = OVERFLOW.exec(text)?.[1];
      if (overflowed !== undefined && this.#started) readPanic(this.#fail(overflowed), text, this.#report);
    }
    return this.#inFailures;
  }

  close(): void {
    // Doc tests of one item differ only in their line numbers.
    const seen = new Map<string, number>();
    for (const [name, { message, location }] of this.#failed.entries()) {
      const failure = failedTest(this.#fullName(name), message);
      const nth = (seen.get(failure.identity) ?? 0) + 1;
      seen.set(failure.identity, nth);
      this.#report.failure({
        ...failure,
        location,
        identity: failure.identity + (nth > 1 ? ` #${nth}` : ""),
      });
    }
    this.#endBinary();
  }

  #beginBinary(): void {
    if (this.#inFailures) return;
    // The binary before this one died without a result.
    if (this.#started && this.#binaries.length > 1) this.close();
    this.#started = true;
  }

  #endBinary(): void {
    this.#failed = new CappedMap(4 * MAX_FAILURES);
    this.#binaries = this.#binaries.slice(1);
    this.#section = null;
    this.#inFailures = this.#started = false;
  }

  #readCargo(text: string): void {
    if (NEXTEST_START.test(text)) this.#underNextest = true;
    else if (NEXTEST_END.test(text)) this.#underNextest = false;
    const [, binary, documented] = BINARY.exec(text) ?? [];
    const name = binary ?? documented;
    if (name === undefined) return;
    this.#binaries = [...(this.#started ? this.#binaries.slice(0, 1) : []), detach(name)];
  }

  #readResult(text: string): void {
    if (!/^test result: (?:ok|FAILED)\. \d+ passed; /.test(text)) return;
    this.#report.count({ run: tally(text, "passed", "failed"), skipped: tally(text, "ignored") });
    if (text.includes("FAILED")) {
      this.#report.highlight("summary");
      this.close();
    } else this.#endBinary();
  }

  #readVerdict(text: string): void {
    const end = text.indexOf(" ... ");
    if (end < 0 || !this.#started) return;
    const printed = text.slice("test ".length, end);
    const name = printed.includes(" ") ? printed.replace(MODE, "") : printed;
    const verdict = text.slice(end + " ... ".length);
    if (verdict === "ok") this.#report.outcome(this.#fullName(name), "passed");
    else if (verdict.startsWith("ignored")) this.#report.outcome(this.#fullName(name), "skipped");
    else if (verdict.startsWith("FAILED")) {
      this.#fail(name);
      this.#report.highlight("detail");
    }
  }

  #readFailures(text: string, indent: number): void {
    const title = SECTION.exec(text)?.[1];
    const listed = this.#inList ? LISTED.exec(text)?.[1] : undefined;
    if (listed !== undefined) this.#fail(listed);
    else if (title !== undefined) {
      this.#section = this.#fail(title);
      this.#inList = false;
      this.#report.highlight("failure");
    } else if (this.#section) readPanic(this.#section, text.slice(indent), this.#report);
    else if (text !== "") this.#inFailures = false;
  }

  #fail(name: string): FoundFailure {
    const failure = this.#failed.get(name) ?? failedTest(name);
    this.#failed.set(detach(name), failure);
    return failure;
  }

  #fullName(name: string): string {
    const stable = name.endsWith(")")
      ? name.replaceAll("\\", "/").replace(/(?: -)? \(line \d+\)$/, "")
      : name;
    return this.#binaries.length === 0 ? stable : `${this.#binaries[0]} ${stable}`;
  }
}
