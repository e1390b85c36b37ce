import type { LogReading, TestCount, TestIds, TestOutcome } from "../core/failure.ts";
import { publicName } from "./findings.ts";

const GRAVITY: Record<TestOutcome, number> = { passed: 0, skipped: 1, failed: 2 };
const MOST_IDS = 200_000;

/** What the log proves about the tests that ran, over all of its steps. */
export class TestEvidence {
  readonly isWatching: boolean;
  readonly #watch: string[];
  readonly #wantsIds: boolean;
  readonly #outcomes: Map<string, TestOutcome | null>;
  readonly #inPassedSuite = new Set<string>();
  #count: TestCount | null = null;
  #namedPasses = 0;

  constructor(watch: string[], wantsIds: boolean) {
    this.#watch = [...new Set(watch)];
    this.#wantsIds = wantsIds;
    this.#outcomes = new Map(watch.map((test) => [test, null]));
    this.isWatching = wantsIds || watch.length > 0;
  }

  /** When one name ends in several ways the worst counts, so a passing namesake vouches for nothing. */
  outcome(test: string, outcome: TestOutcome): void {
    if (!this.isWatching) return;
    if (outcome === "passed") this.#namedPasses++;
    const name = publicName(test);
    const known = this.#outcomes.get(name);
    const isWanted = known !== undefined || (this.#wantsIds && this.#outcomes.size < MOST_IDS);
    if (isWanted && (!known || GRAVITY[outcome] > GRAVITY[known])) this.#outcomes.set(name, outcome);
  }

  suitePassed(prefix: string): void {
    for (const test of this.#watch) if (test.startsWith(prefix)) this.#inPassedSuite.add(test);
  }

  count({ run, skipped }: TestCount): void {
    this.#count = { run: run + (this.#count?.run ?? 0), skipped: skipped + (this.#count?.skipped ?? 0) };
  }

  result(): Pick<LogReading, "tests" | "watched" | "ids"> {
    const namesAll = this.#namedPasses > 0 && this.#namedPasses >= (this.#count?.run ?? Infinity);
    const watched = this.#watch.flatMap((test): LogReading["watched"] => {
      const outcome =
        this.#outcomes.get(test) ??
        (namesAll ? "vanished" : this.#inPassedSuite.has(test) ? "suite-passed" : null);
      return outcome ? [{ test, outcome }] : [];
    });
    if (!this.#wantsIds) return { tests: this.#count, watched };
    const ids = testIdsOf(this.#outcomes, namesAll && this.#outcomes.size < MOST_IDS);
    return { tests: this.#count, watched, ids };
  }
}

function testIdsOf(outcomes: Map<string, TestOutcome | null>, complete: boolean): TestIds {
  const ending = (wanted: TestOutcome): string[] =>
    [...outcomes].flatMap(([test, outcome]) => (outcome === wanted ? [test] : []));
  return { passed: ending("passed"), failed: ending("failed"), complete };
}
