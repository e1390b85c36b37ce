import type { Failure, FailureKind, LogReading } from "../core/failure.ts";
import { CappedMap } from "./capped-map.ts";
import { ExcerptPool } from "./excerpt.ts";
import { MAX_FAILURES, TestEvidence } from "./findings.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Line } from "./line.ts";
import { Step, type StepReading } from "./step.ts";
import type { StepEnd, StepListener } from "./step-boundaries.ts";

/** When several steps failed, a re-run helps only if every one of them was bad luck. */
const KIND_PRECEDENCE: FailureKind[] = ["code", "config", "unknown", "transient"];

/**
 * Combines the steps of a job into one reading. The log does not say which of two failed steps was allowed
 * to fail, so both count: taking either alone could make different failures look the same.
 */
export class Job implements StepListener {
  readonly #tests: TestEvidence;
  readonly #excerptChars: number;
  readonly #failed: Steps;
  readonly #others: Steps;
  #step: Step | null = null;
  #position = 0;

  constructor(excerptChars: number, watch: string[]) {
    this.#tests = new TestEvidence(watch);
    this.#excerptChars = excerptChars;
    this.#failed = new Steps(excerptChars);
    this.#others = new Steps(excerptChars);
  }

  output(line: Line): void {
    this.#step ??= new Step(this.#tests, this.#excerptChars, ++this.#position);
    this.#position++;
    this.#step.read(line);
  }

  endStep(end: StepEnd): void {
    const step = this.#step?.close();
    this.#step = null;
    if (!step) return;
    // An action that errs after a failure is an upload or a report, and the gate's workflow need not have it.
    const isAftermath = end === "errored" && this.#failed.kinds.size > 0;
    if (end !== "passed" && !isAftermath) this.#failed.add(step);
    else this.#others.add(step.recognised ? step : { ...step, kind: "unknown", failures: [] });
  }

  reading(): LogReading {
    const steps = this.#failed.kinds.size > 0 ? this.#failed : this.#others;
    const failures = steps.failures.values();
    return {
      kind: KIND_PRECEDENCE.find((kind) => steps.kinds.has(kind)) ?? "unknown",
      failures,
      fingerprint: fingerprintOf(failures.map(({ id }) => id)),
      excerpt: steps.excerpt.render(),
      ...this.#tests.result(),
    };
  }
}

class Steps {
  readonly kinds = new Set<FailureKind>();
  readonly failures = new CappedMap<Failure>(MAX_FAILURES);
  readonly excerpt: ExcerptPool;

  constructor(excerptChars: number) {
    this.excerpt = new ExcerptPool(excerptChars);
  }

  add({ kind, failures, excerpt }: StepReading): void {
    this.kinds.add(kind);
    for (const failure of failures) this.failures.set(failure.id, failure);
    this.excerpt.absorb(excerpt);
  }
}
