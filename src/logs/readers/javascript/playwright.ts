import type { SourceLocation } from "../../../core/failure.ts";
import { CappedMap } from "../../capped-map.ts";
import { MAX_FAILURES } from "../../findings.ts";
import type { Line } from "../../line.ts";
import { locationOf, normaliseTestName } from "../../normalise.ts";
import { detach } from "../../text.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { ownFrame } from "./frame.ts";

const START = /^Running \d+ tests? using \d+ workers?/;
const NAME = /^(\[[^\]]+\] › )?([^›]+?):(\d{1,9}):\d+( › .*)/;
const LISTED = /^(✓|ok|✘|x|-) +(?:\d+ )?(.* › .*)/;
const TIMING = /(?: \(retry #\d+\))?(?: \([\d.]+(?:ms|[smh])\))?$/;
const TOTAL = /^(\d{1,9}) (failed|interrupted|flaky|skipped|did not run|passed)(?: \([\d.]+[a-z]+\))?$/;

export const playwright: Reader = {
  tool: "playwright",
  starts: ["Running "],
  open: (report) => new PlaywrightReader(report),
};

interface Detail {
  message: string;
  location: SourceLocation | null;
}

/** Only the closing totals say which tests failed: one that passes on a retry is printed in full too. */
class PlaywrightReader implements OpenReader {
  readonly #report: Report;
  #isRunning = false;
  /** By heading, which is the test's name followed by the steps that failed. */
  #details = new CappedMap<Detail>(4 * MAX_FAILURES);
  #detail: Detail | null = null;
  /** For a run that is killed before its totals. */
  readonly #lastSeenFailing = new Map<string, Named>();
  #total: string | null = null;

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent, marker }: Line): boolean {
    const body = text.slice(indent);
    if (START.test(body)) {
      this.close();
      this.#isRunning = true;
    } else if (!this.#isRunning) return false;
    else if (marker === null && this.#readTotal(body)) return true;
    else if (this.#total === null) this.#readProgress(body);
    else {
      const named = parseName(body);
      if (!named) this.close();
      else if (this.#total === "failed") {
        this.#fail(named);
        this.#report.highlight("summary");
      } else if (this.#total === "flaky") this.#report.outcome(named.test, "passed");
    }
    return this.#isRunning;
  }

  close(): void {
    if (this.#total === null) for (const named of this.#lastSeenFailing.values()) this.#fail(named);
    this.#lastSeenFailing.clear();
    this.#details = new CappedMap(4 * MAX_FAILURES);
    this.#detail = null;
    this.#total = null;
    this.#isRunning = false;
  }

  #readTotal(body: string): boolean {
    const [, count, word] = TOTAL.exec(body) ?? [];
    if (word === undefined) return false;
    this.#total = word;
    const ran = word === "failed" || word === "flaky" || word === "passed";
    this.#report.count({ run: ran ? Number(count) : 0, skipped: ran ? 0 : Number(count) });
    this.#report.highlight("summary");
    return true;
  }

  #readProgress(body: string): void {
    if (body.includes(" › ") && this.#readNamed(body)) return;
    if (!this.#detail) return;
    this.#detail.message ||= detach(body);
    this.#detail.location = ownFrame(body);
    if (this.#detail.location) this.#detail = null;
  }

  #readNamed(body: string): boolean {
    const [, symbol, listed] = LISTED.exec(body) ?? [];
    const named = parseName(listed?.replace(TIMING, "") ?? /^\d+\) (.*)/.exec(body)?.[1] ?? "");
    if (!named) return false;
    if (symbol === undefined) {
      this.#detail = { message: "", location: null };
      this.#details.set(detach(named.test), this.#detail);
      this.#report.highlight("failure");
    } else if (symbol === "✘" || symbol === "x") {
      const test = detach(named.test);
      if (this.#lastSeenFailing.size < MAX_FAILURES)
        this.#lastSeenFailing.set(test, { test, path: detach(named.path), line: named.line });
    } else {
      this.#lastSeenFailing.delete(named.test);
      this.#report.outcome(named.test, symbol === "-" ? "skipped" : "passed");
    }
    return true;
  }

  #fail({ test, path, line }: Named): void {
    const detail = this.#details.get(test) ?? this.#inStepOf(test);
    const location = detail?.location ?? locationOf(path, line);
    this.#report.failure({
      identity: normaliseTestName(test),
      test,
      message: detail?.message ?? "",
      location,
    });
  }

  #inStepOf(test: string): Detail | undefined {
    return this.#details.entries().find(([heading]) => heading.startsWith(`${test} › `))?.[1];
  }
}

interface Named {
  test: string;
  path: string;
  line: string | undefined;
}

function parseName(printed: string): Named | null {
  let end = printed.length;
  while (printed[end - 1] === "─") end--;
  const [, project = "", path, line, titles = ""] = NAME.exec(printed.slice(0, end).trimEnd()) ?? [];
  return path === undefined ? null : { test: project + path.replaceAll("\\", "/") + titles, path, line };
}
