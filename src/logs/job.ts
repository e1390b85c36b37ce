import type { Failure, FailureKind, LogReading } from "../core/failure.ts";
import { CappedMap } from "./capped-map.ts";
import { ExcerptCollector, type ExcerptSettings } from "./excerpt/collector.ts";
import { ExcerptPool } from "./excerpt/pool.ts";
import { gravestKind, MAX_FAILURES } from "./findings.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { RUNNER_LOST } from "./generic/ending.ts";
import { ASIDE, type LogLine, MARK } from "./line.ts";
import type { QuietRun } from "./quiet-run.ts";
import { Step, type StepReading } from "./step.ts";
import type { StepEnd, StepListener } from "./steps/listener.ts";
import type { TestEvidence } from "./test-evidence.ts";
import type { WakeIndex } from "./wake-index.ts";

/**
 * What a line of a step that did not fail the job loses, against one of a step that did. After a failure, steps
 * that erred are its `aftermath`, and those that passed are `later`: they may print the logs that explain it.
 */
const HANDICAP = { aftermath: 25, unmarked: 35, later: 55, passed: 70 };
type Group = "failed" | keyof typeof HANDICAP;

/**
 * Combines the steps of a job into one reading. The log does not say which of two failed steps was allowed
 * to fail, so both count: taking either alone could make different failures look the same.
 */
export class Job implements StepListener {
  readonly #readers: WakeIndex;
  readonly #tests: TestEvidence;
  readonly #budget: number;
  readonly #excerpt: ExcerptCollector;
  readonly #steps: Record<Group, Steps>;
  #step: Step | null = null;
  #lostRunner = false;

  constructor(readers: WakeIndex, tests: TestEvidence, settings: ExcerptSettings) {
    const { budget } = settings;
    this.#readers = readers;
    this.#tests = tests;
    this.#budget = budget;
    this.#excerpt = new ExcerptCollector(settings);
    this.#steps = {
      failed: new Steps(budget),
      aftermath: new Steps(budget),
      unmarked: new Steps(budget),
      later: new Steps(budget),
      passed: new Steps(budget),
    };
  }

  output(line: LogLine): void {
    this.#show(line);
    this.#step?.read(line);
    if (line.marks & MARK.verdict) this.#lostRunner ||= RUNNER_LOST.test(line.text);
  }

  isIdle(source: string): boolean {
    return this.#step?.isIdle(source) ?? false;
  }

  readersWait(): boolean {
    return this.#step?.readersWait() ?? false;
  }

  readSkimmed(line: LogLine, flush: () => void): boolean {
    return this.#step?.readSkimmed(line, flush) ?? false;
  }

  skip(run: QuietRun): void {
    this.#excerpt.skip(run);
    this.#step?.skip(run);
  }

  remark(line: LogLine): void {
    this.#show({ ...line, source: ASIDE });
  }

  #show(line: LogLine): void {
    if (line.text === "" && this.#step === null) return;
    this.#step ??= new Step(this.#readers, this.#tests, this.#excerpt);
    this.#excerpt.read(line);
  }

  endStep(end: StepEnd, isAction = false): void {
    const step = this.#step;
    if (!step) return;
    this.#step = null;
    const group = this.#groupOf(end);
    const hasFailed = group === "failed" || group === "unmarked";
    this.#steps[group].add(step.close(hasFailed, isAction));
    this.#excerpt.endStep(this.#steps[group].excerpt, group !== "passed" && group !== "later");
  }

  reading(): LogReading {
    const { failed, unmarked, passed } = this.#steps;
    const blamed =
      failed.kinds.size > 0 ? failed : unmarked.hasFailures || !passed.hasFailures ? unmarked : passed;
    const failures = blamed.failures.values();
    const fingerprint = fingerprintOf(failures.map(({ id }) => id));
    const formerIds = blamed.formerIds.values();
    // Jenkins tells of a lost agent only after the steps that it went on to try.
    const isCutShort = this.#lostRunner && blamed !== failed && !blamed.blamesCode;
    return {
      kind: isCutShort ? "transient" : gravestKind(blamed.kinds),
      failures,
      fingerprint,
      excerpt: this.#render(blamed),
      ...(fingerprintOf(formerIds) !== fingerprint && { formerIds }),
      ...this.#tests.result(),
    };
  }

  #groupOf(end: StepEnd): Group {
    const followsFailure = this.#steps.failed.kinds.size > 0;
    // An action that errs after a failure is an upload or a report, and the gate's workflow need not have it.
    if (end === "errored") return followsFailure ? "aftermath" : "failed";
    if (end === "passed" && followsFailure) return "later";
    return end === "tidied" ? "passed" : end;
  }

  /** Other steps' errors mislead, so they fill the room that is left only while the cause is in doubt. */
  #render(blamed: Steps): string {
    const pool = new ExcerptPool(this.#budget);
    pool.absorb(blamed.excerpt, 0);
    const add = (group: keyof typeof HANDICAP): void =>
      pool.absorb(this.#steps[group].excerpt, HANDICAP[group]);
    add("aftermath");
    add("unmarked");
    if (!blamed.recognised) add("later");
    if (!blamed.hasFailures || (blamed !== this.#steps.failed && !blamed.recognised)) add("passed");
    return pool.render();
  }
}

class Steps {
  readonly kinds = new Set<FailureKind>();
  readonly failures = new CappedMap<Failure>(MAX_FAILURES);
  readonly formerIds = new CappedMap<string>(MAX_FAILURES);
  readonly excerpt: ExcerptPool;
  blamesCode = false;
  hasFailures = false;
  recognised = false;

  constructor(budget: number) {
    this.excerpt = new ExcerptPool(budget);
  }

  add({ kind, failures, recognised, blamesCode, formerIds }: StepReading): void {
    this.blamesCode ||= blamesCode;
    for (const id of formerIds) this.formerIds.set(id, id);
    this.kinds.add(kind);
    this.hasFailures ||= failures.length > 0;
    this.recognised ||= recognised;
    for (const failure of failures) this.failures.set(failure.id, failure);
  }
}
