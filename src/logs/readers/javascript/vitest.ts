import type { SourceLocation } from "../../../core/failure.ts";
import type { Line } from "../../line.ts";
import { locationOf, mentionsLibrary, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import type { OpenReader, Reader, Report } from "../reader.ts";
import { tally } from "../tally.ts";

// A project's name is between bars without colour, and between spaces with it.
const NAME = /^ *(?:\|([^|]+)\| |([^\s|]+(?: \(\w+\))?) {2})?(\S+\.\w+)(?::\d+:\d+)?(?:( > .*)| \[ .* \])$/;
const TIMING = / \d+ms(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;
const FRAME = /^❯ (?:.* )?(\S+):(\d{1,9}):\d+$/;
const SUMMARY = /^Tests {2}\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\)$/;
const MAX_SHARING = 1000;

export const vitest: Reader = {
  tool: "vitest",
  starts: ["⎯", "FAIL ", "Tests  "],
  whenWatching: { starts: ["✓ ", "↓ ", "□ "] },
  open: (report) => new VitestReader(report),
};

class VitestReader implements OpenReader {
  readonly #report: Report;
  #inFailedSuites = false;
  /** Tests that fail with one error are listed together above it. */
  #sharing: { name: string; path: string; isTest: boolean }[] = [];
  #message = "";

  constructor(report: Report) {
    this.#report = report;
  }

  read({ text, indent }: Line): boolean {
    const body = text.slice(indent);
    if (indent <= 1 && body.startsWith("FAIL ")) this.#readFailure(body);
    else if (body.startsWith("⎯")) {
      this.close();
      if (body.includes(" Failed ")) this.#inFailedSuites = body.includes(" Failed Suites ");
    } else if (SUMMARY.test(body)) {
      this.close();
      this.#inFailedSuites = false;
      const run = tally(body, "passed", "failed");
      this.#report.count({ run, skipped: tally(body, "skipped", "todo", "expected") });
      this.#report.highlight("summary");
    } else if (this.#sharing.length > 0) this.#readDetail(body);
    else if (indent === 1) this.#readListed(body);
    return this.#sharing.length > 0;
  }

  close(location: SourceLocation | null = null): void {
    const message = this.#message;
    for (const { name, path, isTest } of this.#sharing) {
      this.#report.failure({
        identity: isTest ? normaliseTestName(name) : `${name}: ${normaliseMessage(message)}`,
        test: isTest ? name : null,
        message,
        location: location ?? locationOf(path),
      });
    }
    this.#sharing = [];
    this.#message = "";
  }

  #readFailure(body: string): void {
    const parsed = parseName(body.slice("FAIL ".length));
    if (!parsed) return;
    const isTest = parsed.hasTitle && !this.#inFailedSuites;
    if (this.#message !== "" || (isTest && this.#sharing.length >= MAX_SHARING)) this.close();
    if (this.#sharing.length < MAX_SHARING) this.#sharing.push({ ...parsed, isTest });
    this.#report.highlight("failure");
  }

  #readDetail(body: string): void {
    if (this.#message === "") this.#message = body;
    const [, path, line] = FRAME.exec(body) ?? [];
    if (path !== undefined && !mentionsLibrary(path)) this.close(locationOf(path, line));
  }

  /** Only the verbose reporter gives whole names; the default one shows some tests without their parents. */
  #readListed(body: string): void {
    if (!/^[✓↓□] /.test(body)) return;
    const parsed = parseName(body.slice(2).replace(TIMING, ""));
    if (parsed?.hasTitle) this.#report.outcome(parsed.name, body.startsWith("✓") ? "passed" : "skipped");
  }
}

function parseName(printed: string): { name: string; path: string; hasTitle: boolean } | null {
  const [, barred, spaced, path, title = ""] = NAME.exec(printed) ?? [];
  if (path === undefined) return null;
  const project = barred ?? spaced;
  return { name: (project ? `|${project}| ` : "") + path + title, path, hasTitle: title !== "" };
}
