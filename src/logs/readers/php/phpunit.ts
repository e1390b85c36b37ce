import type { Line } from "../../line.ts";
import { locationOf } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { FoundFailure, OpenReader, Reader, Report } from "../reader.ts";
import { failedTest } from "../test-failure.ts";

const SECTION = /^There (?:was|were) \d+ ([\w ]+):$|^\d+ tests? triggered /;
/** Stops before a data set's values, which may be random. */
const ENTRY =
  /^\d+\) ([\w\\]+(?:::\w+(?: with data set (?:#\d+|"[^"]*")|#\d+|@.+?(?= with data |$))?)?|\S+\.phpt)(?: |$)/;
const FRAME = /^(?:phar:\/\/)?((?:[A-Z]:)?[^\s:]+\.php):(\d{1,9})$/;
const SUMMARY = /^(?:OK \((\d{1,9}) tests?, \d+ assertions?\)|Tests: (\d{1,9}), Assertions: \d+.*)$/;
const TESTDOX_CLASS = /^\w[\w ]* \(([\w\\]+)\)$|^(\w[\w ]*)$/;
const TESTDOX_OUTCOMES = { "✔": "passed", "↩": "skipped", "∅": "skipped" } as const;

export const phpunit: Reader = {
  tool: "phpunit",
  starts: ["PHPUnit ", "There was ", "There were ", "OK (", "Tests: "],
  open: (report) => new PhpunitReader(report),
};

class PhpunitReader implements OpenReader {
  readonly #report: Report;
  #part: "outside" | "progress" | "failures" = "outside";
  #testdoxClass = "";
  #sawTestdoxFailure = false;
  #open: FoundFailure | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const section = SECTION.exec(text);
    const summary = SUMMARY.exec(text);
    if (/^PHPUnit \S+ .*by Sebastian Bergmann/.test(text)) this.#part = "progress";
    else if (section) {
      this.close();
      // Under --testdox the numbered list repeats the failures under other names.
      const isNew = /^(?:error|failure)s?$/.test(section[1] ?? "") && !this.#sawTestdoxFailure;
      this.#part = isNew ? "failures" : "outside";
    } else if (summary) this.#readSummary(text, Number(summary[1] ?? summary[2]));
    else if (this.#part === "failures") this.#readEntry(text);
    else if (this.#part === "progress" && text !== "") this.#readTestdox(text, indent);
    return this.#part !== "outside";
  }

  close(): void {
    if (this.#open) this.#report.failure(this.#open);
    this.#open = null;
  }

  #readSummary(text: string, total: number): void {
    this.close();
    let skipped = 0;
    for (const [, count] of text.matchAll(/(?:Skipped|Incomplete): (\d{1,9})/g)) skipped += Number(count);
    this.#report.count({ run: Math.max(0, total - skipped), skipped });
    this.#report.highlight("summary");
    this.#part = "outside";
    this.#sawTestdoxFailure = false;
  }

  #readEntry(text: string): void {
    const name = ENTRY.exec(text)?.[1];
    // Ant and JUnit 3 head their lists with the same words.
    if (name !== undefined && /::|\\|Test$|\.phpt$/.test(name)) this.#fail(name);
    else this.#readDetail(text);
  }

  #readTestdox(text: string, indent: number): void {
    if (indent === 0) {
      this.close();
      const [, qualified, plain] = TESTDOX_CLASS.exec(text) ?? [];
      this.#testdoxClass = detach(qualified ?? plain ?? this.#testdoxClass);
    } else if (indent === 1) {
      this.close();
      const test = `${this.#testdoxClass}::${text.slice(3).replace(/ \[[\d.]+ ms\]$/, "")}`;
      const outcome = TESTDOX_OUTCOMES[text[1] as keyof typeof TESTDOX_OUTCOMES];
      if (outcome) this.#report.outcome(test, outcome);
      if (text[1] !== "✘") return;
      this.#sawTestdoxFailure = true;
      this.#fail(test);
    } else this.#readDetail(text.slice(indent + 2));
  }

  #fail(test: string): void {
    this.close();
    this.#open = failedTest(test);
    this.#report.highlight("failure");
  }

  #readDetail(text: string): void {
    if (!this.#open) return;
    const [, path, line] = FRAME.exec(text) ?? [];
    if (path === undefined) this.#open.message ||= detach(text);
    else if (!/[\\/]vendor[\\/]/.test(path)) this.#open.location ??= locationOf(detach(path), line);
  }
}
