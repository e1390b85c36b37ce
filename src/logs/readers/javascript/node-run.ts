import type { SourceLocation } from "../../../core/failure.ts";
import { checkoutPath, locationOf, normaliseMessage, normaliseTestName } from "../../normalise.ts";
import type { Report } from "../reader.ts";

const CRASH = /^(?:# )?((?:[A-Z]\w*)?Error(?: \[\w+\])?: .*)/;
const TOTAL = /^[ℹ#] (tests|suites|pass|fail|cancelled|skipped|todo) (\d{1,9})$/;
const SCRIPT = /^\S+\.[cm]?[jt]sx?$/;
const MAX_DEPTH = 50;

export interface NodeFailure {
  name: string;
  /** As printed: `path:line:column`. */
  declaredAt: string | null;
  message: string;
  crash: string | null;
}

/** What the spec and TAP reporters of node:test share, so that both give a failure the same id. */
export class NodeRun {
  readonly #report: Report;
  readonly #parents: string[] = [];
  #totals = new Map<string, number>();
  #crash: string | null = null;
  #lastDepth = 0;
  #filesAsTests = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  enter(depth: number, title: string): void {
    if (!Number.isInteger(depth) || depth > this.#parents.length || depth > MAX_DEPTH) return;
    this.#parents.length = depth;
    this.#parents.push(title);
  }

  /** The full name of a test that has ended; null when its parents are unknown, as in another tool's output. */
  leave(depth: number, title: string, ran: boolean): string | null {
    if (!Number.isInteger(depth) || depth > this.#parents.length) return null;
    // Node counts a file that crashed, or that holds no test, as one test.
    const isChildless = depth === 0 && this.#lastDepth === 0;
    if (ran && isChildless && SCRIPT.test(title) && /test|spec/.test(title)) this.#filesAsTests++;
    this.#lastDepth = depth;
    this.#parents.length = depth;
    return [...this.#parents, title].join(" > ");
  }

  /** A test has passed whose name nobody needs. */
  pass(depth: number): void {
    this.#crash = null;
    if (!Number.isInteger(depth) || depth > this.#parents.length) return;
    this.#lastDepth = depth;
    if (depth < this.#parents.length) this.#parents.length = depth;
  }

  /** A file that fails to load is reported only as "test failed"; the cause is printed before that. */
  noteCrash(text: string): void {
    this.#crash = CRASH.exec(text)?.[1] ?? this.#crash;
  }

  takeCrash(): string | null {
    const crash = this.#crash;
    this.#crash = null;
    return crash;
  }

  noteTotal(text: string): void {
    const [, word, count] = TOTAL.exec(text) ?? [];
    if (word === undefined) return;
    if (word === "tests") this.#totals = new Map();
    this.#totals.set(word, Number(count));
    if (word === "pass" || word === "fail") this.#report.highlight("summary");
    if (word !== "todo" || this.#totals.size < 7) return;

    const total = (name: string): number => this.#totals.get(name) ?? 0;
    this.#report.count({
      run: Math.max(0, total("pass") + total("fail") + total("cancelled") - this.#filesAsTests),
      skipped: total("skipped") + total("todo"),
    });
    this.#totals = new Map();
    this.#filesAsTests = 0;
  }

  fail({ name, declaredAt, message, crash }: NodeFailure): void {
    const [, path, line] = /^(.+):(\d{1,9}):\d+$/.exec(declaredAt ?? "") ?? [];
    const location: SourceLocation | null = path === undefined ? null : locationOf(path, line);
    if (SCRIPT.test(name) && declaredAt?.endsWith(":1:1") && declaredAt.includes(baseName(name))) {
      const cause = crash ?? message;
      const identity = `${checkoutPath(name)}: ${normaliseMessage(cause)}`;
      this.#report.failure({ identity, message: cause, test: null, location: locationOf(name) });
    } else {
      const identity = (location ? `${location.path} > ` : "") + normaliseTestName(name);
      this.#report.failure({ identity, message, test: name, location });
    }
  }
}

function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
