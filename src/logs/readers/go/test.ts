import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";
import { parseEvent } from "./event.ts";
import { GotestsumSummary } from "./gotestsum.ts";
import { PackageRun } from "./package-run.ts";

const PACKAGE = /^(ok|FAIL)\s+(\S+)\s+(?:\d+\.\d+s|\(cached\)|\[(?:build|setup) failed\])(?:\s|$)/;
const DONE = /^DONE (?:\d+ runs, )?\d+ tests?\b.* in [\d.]+m?s$/;
const LISTED = /^(PASS|SKIP) (\S+)\.((?:Test|Fuzz|Example)\S*) \([\d.]+s\)$/;

export const goTest: Reader = {
  tool: "go-test",
  starts: [
    ...["=== RUN", "=== CONT", "=== NAME", "--- PASS: ", "--- FAIL: ", "--- SKIP: ", "ok  ", "FAIL"],
    ...["panic: ", "fatal error: ", "WARNING: DATA RACE", '{"Time":', '{"Action":'],
    ...["=== Failed", "DONE "],
  ],
  whenWatching: { starts: ["PASS ", "SKIP "] },
  open: (report) => new GoTestReader(report),
};

class GoTestReader implements OpenReader {
  readonly #report: Report;
  /** Events of several packages are interleaved; plain output, under the empty name, is not. */
  readonly #runs = new Map<string, PackageRun>();
  #summary: GotestsumSummary | null = null;
  /** Set by Go's own verdict on a package, which makes gotestsum's summary a repetition. */
  #sawPackage = false;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    if (text.startsWith("DONE ") && DONE.test(text)) this.#readDone(text);
    else if (this.#summary) this.#summary.read(text, indent);
    else if (text === "=== Failed") {
      this.#runs.clear();
      this.#summary = new GotestsumSummary(this.#report);
    } else if (text.startsWith('{"')) this.#readEvent(text);
    else if (text.startsWith("PASS ") || text.startsWith("SKIP ")) {
      const [, verdict, pkg, test] = LISTED.exec(text) ?? [];
      if (test) this.#report.outcome(`${pkg} ${test}`, verdict === "PASS" ? "passed" : "skipped");
    } else this.#readOutput("", text, indent);
    return this.#summary !== null || (this.#runs.get("")?.isListening ?? false);
  }

  close(): void {
    this.#summary?.end("");
    for (const [pkg, run] of this.#runs) run.end(pkg, run.hasFailures);
  }

  #readDone(text: string): void {
    if (!this.#sawPackage) {
      const skipped = tally(text, "skipped");
      this.#report.count({ run: Math.max(0, tally(text, "test", "tests") - skipped), skipped });
      this.#summary?.end(text);
    }
    this.#report.highlight("summary");
    this.#runs.clear();
    this.#summary = null;
  }

  #readEvent(text: string): void {
    const event = parseEvent(text);
    if (!event?.pkg) return;
    const { pkg, test, output } = event;
    if (test !== null) this.#runOf(pkg).enter(test);
    this.#report.unwrapped(output);
    this.#readOutput(pkg, output, output.length - output.trimStart().length);
  }

  #readOutput(key: string, text: string, indent: number): void {
    const verdict = text.startsWith("ok ") || text.startsWith("FAIL") ? PACKAGE.exec(text) : null;
    const run = this.#runOf(key);
    if (!verdict) {
      run.read(text, indent);
      return;
    }
    const failed = verdict[1] === "FAIL";
    run.end(verdict[2] ?? "", failed);
    if (failed) this.#report.highlight("summary");
    else if (!run.isVerbose && !text.includes("[no tests to run]"))
      this.#report.suitePassed(`${verdict[2]} `);
    this.#runs.delete(key);
    this.#sawPackage = true;
  }

  #runOf(key: string): PackageRun {
    let run = this.#runs.get(key);
    if (!run) {
      run = new PackageRun(this.#report);
      if (this.#runs.size < MAX_FAILURES) this.#runs.set(detach(key), run);
    }
    return run;
  }
}
