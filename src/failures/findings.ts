import type { Failure, FailureKind, LogReading, TestCount, TestOutcome } from "../core/failure.ts";
import type { FoundFailure } from "./readers/reader.ts";
import { redact } from "./redact.ts";
import { clip, detach, digest } from "./text.ts";

export const MAX_FAILURES = 500;
const MAX_NAME_CHARS = 400;
const MAX_MESSAGE_CHARS = 300;

/** Makes what a reader found fit to leave this folder: redacted, and of bounded size. */
export function publish(tool: string, { identity, message, test, location }: FoundFailure): Failure {
  return {
    id: publicName(`${tool} ${identity}`),
    message: detach(clip(redact(message), MAX_MESSAGE_CHARS)),
    test: test === null ? null : publicName(test),
    location: location && { path: detach(clip(redact(location.path), MAX_NAME_CHARS)), line: location.line },
  };
}

/** Names that differ only in a hidden or cut part stay different. A secret gets too few digits to be guessed from. */
function publicName(name: string): string {
  const redacted = redact(name);
  const marked = redacted === name ? name : `${redacted} ~${digest(name, 4)}`;
  return detach(
    marked.length <= MAX_NAME_CHARS ? marked : `${clip(marked, MAX_NAME_CHARS - 14)} ~${digest(marked, 12)}`,
  );
}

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

/** A re-run helps only if everything that failed was bad luck. */
export function gravestKind(kinds: Iterable<FailureKind>): FailureKind {
  const present = new Set(kinds);
  return (["code", "config", "unknown", "transient"] as const).find((kind) => present.has(kind)) ?? "unknown";
}
