import type { Failure, FailureKind } from "../core/failure.ts";
import { CappedMap } from "./capped-map.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { ExcerptCollector } from "./excerpt/collector.ts";
import { gravestKind, MAX_FAILURES, publish } from "./findings.ts";
import { JUDGED_LINES, judgeEnding } from "./generic/ending.ts";
import { ErrorLines } from "./generic/error-lines.ts";
import { GenericReader } from "./generic/generic-reader.ts";
import { ASIDE, type LogLine } from "./line.ts";
import type { QuietRun } from "./quiet-run.ts";
import type { FoundFailure, Report } from "./readers/reader.ts";
import type { TestEvidence } from "./test-evidence.ts";
import { detach } from "./text.ts";
import type { WakeIndex } from "./wake-index.ts";

/** More tasks than this do not run at once, so the one that has been open longest is over. */
const MAX_OPEN_SOURCES = 256;

export interface StepReading {
  kind: FailureKind;
  failures: Failure[];
  /** True when a tool's own reader found the failures. */
  recognised: boolean;
}

/** Tasks that share a log interleave their lines, so each is read on its own. */
interface Source {
  name: string;
  readers: Dispatcher;
  generic: GenericReader;
}

/** Reads the output of one step of a job, or a whole log that has no steps. */
export class Step {
  readonly #index: WakeIndex;
  readonly #tests: TestEvidence;
  readonly #excerpt: ExcerptCollector;
  readonly #sources = new Map<string, Source>();
  readonly #specific = new Reported();
  readonly #summaries = new Reported();
  readonly #errorLines = new ErrorLines();
  #source: Source;
  /** What a reader made of the current line. */
  #claim: "specific" | "summary" | null = null;
  /** Set while the current line is a skimmed one, which the excerpt's collector does not have yet. */
  #flushSkimmed: (() => void) | null = null;

  constructor(index: WakeIndex, tests: TestEvidence, excerpt: ExcerptCollector) {
    this.#index = index;
    this.#tests = tests;
    this.#excerpt = excerpt;
    this.#source = this.#open("");
  }

  read(line: LogLine): void {
    if (line.source === ASIDE) return;
    if (line.source !== this.#source.name)
      this.#source = this.#sources.get(line.source) ?? this.#open(line.source);
    this.#claim = null;
    this.#source.readers.read(line);
    if (this.#claim === "summary") return;
    const role = this.#source.generic.read(line);
    if (role) this.#excerpt.highlight(role);
    if (this.#claim === "specific") this.#errorLines.forgetLateErrors(this.#source.name);
  }

  isIdle(source: string): boolean {
    return this.#source.name === source && this.#source.generic.isIdle();
  }

  readersWait(): boolean {
    return this.#source.readers.hasAwake();
  }

  readSkimmed(line: LogLine, flush: () => void): boolean {
    const { name, readers } = this.#source;
    this.#claim = null;
    this.#flushSkimmed = flush;
    readers.read(line);
    this.#flushSkimmed = null;
    if (this.#claim === "specific") this.#errorLines.forgetLateErrors(name);
    return readers.hasAwake();
  }

  skip(run: QuietRun): void {
    this.#source.generic.skip(run);
  }

  /** Error lines that no reader knows mean nothing in a step that did not fail. */
  close(hasFailed: boolean): StepReading {
    for (const { readers } of this.#sources.values()) readers.close();
    const specific = this.#specific;
    if (!hasFailed) return specific.reading();

    const ending = judgeEnding(this.#excerpt.lastLines(JUDGED_LINES));
    const hasRecovered = ending.recovered && specific.reading().kind === "transient";
    if (specific.kinds.size > 0 && !hasRecovered) {
      const reading = specific.reading();
      // A diagnostic need not have failed the step. A failed test has, and what follows it is its wrappers' talk.
      const late = specific.hasTests ? null : this.#errorLines.lateFailure(reading.failures);
      if (!late) return reading;
      const kind = gravestKind([reading.kind, ending.cause ?? "code"]);
      return { kind, failures: [...reading.failures, late], recognised: false };
    }

    const { failures, blamesCode } = this.#errorLines.result();
    const kind = blamesCode ? "code" : (ending.cause ?? (failures.length > 0 ? "code" : "unknown"));
    if (failures.length > 0 || this.#summaries.kinds.size === 0) {
      const isInDoubt = kind === "code" && !blamesCode && this.#errorLines.blamesSurroundings();
      return { kind: isInDoubt ? "unknown" : kind, failures, recognised: false };
    }
    return { ...this.#summaries.reading(), recognised: false, ...(ending.cause && { kind: ending.cause }) };
  }

  #open(printedName: string): Source {
    const [, oldest] = this.#sources.size < MAX_OPEN_SOURCES ? [] : this.#sources.values();
    if (oldest) {
      oldest.readers.close();
      this.#sources.delete(oldest.name);
    }
    const name = detach(printedName);
    const readers = new Dispatcher(this.#index, (tool) => this.#reportFor(tool));
    const source = { name, readers, generic: new GenericReader(this.#errorLines, name) };
    this.#sources.set(name, source);
    return source;
  }

  #reportFor(tool: string): Report {
    return {
      isWatching: this.#tests.isWatching,
      failure: (found) => {
        (found.summary ? this.#summaries : this.#specific).add(tool, found);
        if (found.test !== null) this.#tests.outcome(found.test, "failed");
        if (found.summary) this.#claim = "summary";
      },
      outcome: (test, outcome) => this.#tests.outcome(test, outcome),
      suitePassed: (prefix) => this.#tests.suitePassed(prefix),
      count: (tests) => this.#tests.count(tests),
      highlight: (role) => {
        this.#flushSkimmed?.();
        this.#claim ??= "specific";
        this.#excerpt.highlight(role);
      },
    };
  }
}

class Reported {
  readonly kinds = new Set<FailureKind>();
  readonly #failures = new CappedMap<Failure>(MAX_FAILURES);
  hasTests = false;

  add(tool: string, found: FoundFailure): void {
    const failure = publish(tool, found);
    this.#failures.set(failure.id, failure);
    this.kinds.add(found.kind ?? "code");
    this.hasTests ||= found.test !== null;
  }

  reading(): StepReading {
    return {
      kind: gravestKind(this.kinds),
      failures: this.#failures.values(),
      recognised: this.kinds.size > 0,
    };
  }
}
