import type { Failure, FailureKind } from "../core/failure.ts";
import { CappedMap } from "./capped-map.ts";
import { Dispatcher, WakeIndex } from "./dispatch.ts";
import { ExcerptCollector, type ExcerptPool } from "./excerpt.ts";
import { MAX_FAILURES, publish, type TestEvidence } from "./findings.ts";
import { GenericReader } from "./generic/generic-reader.ts";
import type { Line } from "./line.ts";
import { READERS } from "./readers/index.ts";
import type { Report } from "./readers/reader.ts";

const WAKE_INDEX = new WakeIndex(READERS);

export interface StepReading {
  kind: FailureKind;
  failures: Failure[];
  /** True when a tool's own reader found the failures. */
  recognised: boolean;
  excerpt: ExcerptPool;
}

/** Reads the output of one step of a job, or a whole log that has no steps. */
export class Step {
  readonly #failures = new CappedMap<Failure>(MAX_FAILURES);
  readonly #summaries = new CappedMap<Failure>(MAX_FAILURES);
  readonly #kinds = new Set<FailureKind>();
  readonly #summaryKinds = new Set<FailureKind>();
  readonly #generic = new GenericReader();
  readonly #readers = new Dispatcher(WAKE_INDEX, (tool) => this.#reportFor(tool));
  readonly #tests: TestEvidence;
  readonly #excerpt: ExcerptCollector;

  constructor(tests: TestEvidence, excerptChars: number, firstLine: number) {
    this.#tests = tests;
    this.#excerpt = new ExcerptCollector(excerptChars, firstLine);
  }

  read(line: Line): void {
    this.#excerpt.read(line);
    this.#readers.read(line);
    const role = this.#generic.read(line);
    if (role) this.#excerpt.highlight(role);
  }

  close(): StepReading {
    this.#readers.close();
    this.#excerpt.close();
    const excerpt = this.#excerpt.pool;
    const failures = this.#failures.values();
    if (failures.length > 0) return { kind: gravest(this.#kinds), failures, recognised: true, excerpt };
    const summaries = this.#summaries.values();
    if (summaries.length > 0 && this.#generic.failures().length === 0)
      return { kind: gravest(this.#summaryKinds), failures: summaries, recognised: true, excerpt };
    return { kind: this.#generic.kind(), failures: this.#generic.failures(), recognised: false, excerpt };
  }

  #reportFor(tool: string): Report {
    return {
      failure: (found) => {
        const failure = publish(tool, found);
        (found.summary ? this.#summaries : this.#failures).set(failure.id, failure);
        (found.summary ? this.#summaryKinds : this.#kinds).add(found.kind ?? "code");
        if (found.test !== null) this.#tests.outcome(found.test, "failed");
      },
      outcome: (test, outcome) => this.#tests.outcome(test, outcome),
      count: (tests) => this.#tests.count(tests),
      highlight: (role) => this.#excerpt.highlight(role),
    };
  }
}

function gravest(kinds: Set<FailureKind>): FailureKind {
  return (["code", "config", "unknown", "transient"] as const).find((kind) => kinds.has(kind)) ?? "unknown";
}
