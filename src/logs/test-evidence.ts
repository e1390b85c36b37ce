import type { LogReading, TestCount, TestOutcome } from "../core/failure.ts";
import { publicName } from "./findings.ts";

const GRAVITY: Record<TestOutcome, number> = { passed: 0, skipped: 1, failed: 2 };

/** What the log proves about the tests that ran, over all of its steps. */
export class TestEvidence {
  readonly #outcomes: Map<string, TestOutcome | null>;
  readonly #inPassedSuite = new Set<string>();
  #count: TestCount | null = null;
  #namedPasses = 0;

  constructor(watch: string[]) {
    this.#outcomes = new Map(watch.map((test) => [test, null]));
  }

  get isWatching(): boolean {
    return this.#outcomes.size > 0;
  }

  /** When one name ends in several ways the worst counts, so a passing namesake vouches for nothing. */
  outcome(test: string, outcome: TestOutcome): void {
    if (!this.isWatching) return;
    if (outcome === "passed") this.#namedPasses++;
    const name = publicName(test);
    const known = this.#outcomes.get(name);
    if (known === null || (known !== undefined && GRAVITY[outcome] > GRAVITY[known]))
      this.#outcomes.set(name, outcome);
  }

  suitePassed(prefix: string): void {
    for (const test of this.#outcomes.keys()) if (test.startsWith(prefix)) this.#inPassedSuite.add(test);
  }

  count({ run, skipped }: TestCount): void {
    this.#count = { run: run + (this.#count?.run ?? 0), skipped: skipped + (this.#count?.skipped ?? 0) };
  }

  result(): Pick<LogReading, "tests" | "watched"> {
    const namesAll = this.#namedPasses > 0 && this.#namedPasses >= (this.#count?.run ?? Infinity);
    const watched = [...this.#outcomes].flatMap(([test, named]): LogReading["watched"] => {
      const outcome =
        named ?? (namesAll ? "vanished" : this.#inPassedSuite.has(test) ? "suite-passed" : null);
      return outcome ? [{ test, outcome }] : [];
    });
    return { tests: this.#count, watched };
  }
}
