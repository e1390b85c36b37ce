import type { SourceLocation } from "../../core/failure.ts";
import { checkoutPath, locationOf, normaliseMessage, normaliseTestName } from "../normalise.ts";
import type { Report } from "./reader.ts";

const CRASH = /^(?:# )?((?:[A-Z]\w*)?Error(?: \[\w+\])?: .*)/;
const TOTAL = /^[ℹ#] (tests|suites|pass|fail|cancelled|skipped|todo) (\d{1,9})$/;
const TEST_FILE = /^\S+\.[cm]?[jt]sx?$/;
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
  #crashedFiles = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  enter(depth: number, title: string): void {
    if (depth > this.#parents.length || depth > MAX_DEPTH) return;
    this.#parents.length = depth;
    this.#parents.push(title);
  }

  /** The full name of a test that has ended; null when its parents are unknown, as in another tool's output. */
  leave(depth: number, title: string): string | null {
    if (!Number.isInteger(depth) || depth > this.#parents.length) return null;
    this.#parents.length = depth;
    return [...this.#parents, title].join(" > ");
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

  /** Node counts a crashed file as a test, which would make the repaired run look one test short. */
  discountCrashedFile(): void {
    this.#crashedFiles++;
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
      run: total("pass") + Math.max(0, total("fail") + total("cancelled") - this.#crashedFiles),
      skipped: total("skipped") + total("todo"),
    });
    this.#totals = new Map();
    this.#crashedFiles = 0;
  }

  fail({ name, declaredAt, message, crash }: NodeFailure): void {
    const [, path, line] = /^(.+):(\d{1,9}):\d+$/.exec(declaredAt ?? "") ?? [];
    const location: SourceLocation | null = path === undefined ? null : locationOf(path, line);
    if (looksLikeFile(name) && declaredAt?.endsWith(":1:1") && declaredAt.includes(baseName(name))) {
      const cause = crash ?? message;
      const identity = `${checkoutPath(name)}: ${normaliseMessage(cause)}`;
      this.#report.failure({ identity, message: cause, test: null, location: locationOf(name) });
    } else {
      const identity = (location ? `${location.path} > ` : "") + normaliseTestName(name);
      this.#report.failure({ identity, message, test: name, location });
    }
  }
}

export function looksLikeFile(name: string): boolean {
  return TEST_FILE.test(name);
}

function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
