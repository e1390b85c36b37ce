import type { Failure, FailureKind } from "../core/failure.ts";
import { CappedMap } from "./capped-map.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { ExcerptCollector } from "./excerpt/collector.ts";
import { gravestKind, MAX_FAILURES, publicName, publish } from "./findings.ts";
import { type Ending, JUDGED_LINES, judgeEnding } from "./generic/ending.ts";
import { ErrorLines } from "./generic/error-lines.ts";
import { GenericReader } from "./generic/generic-reader.ts";
import { type Found, sharpen } from "./generic/identity.ts";
import { isBrokenDownload } from "./generic/transfer.ts";
import { Verdicts } from "./generic/verdicts.ts";
import { ASIDE, type LogLine } from "./line.ts";
import { TERMINAL_CODES } from "./line-parser.ts";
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
  /** True when a test, a compiler or an assertion is among them. */
  blamesCode: boolean;
  /** The failures' ids before they were sharpened. */
  formerIds: string[];
}

type Judged = Pick<StepReading, "kind" | "recognised" | "blamesCode"> & Omit<Found, "silent">;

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
  readonly #verdicts = new Verdicts();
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
  close(hasFailed: boolean, isAction: boolean): StepReading {
    for (const { readers } of this.#sources.values()) readers.close();
    const lines = hasFailed ? this.#excerpt.lastLines(JUDGED_LINES) : [];
    const judged = hasFailed ? this.#judge(judgeEnding(lines, isAction)) : this.#specific.judge(null);
    const formerIds = judged.failures.map(({ id }) => id);
    if (!hasFailed) return { ...judged, formerIds };
    const failures = sharpen({ ...judged, silent: this.#specific.silent }, this.#verdicts, lines);
    const isNamed = failures.some(({ id }) => !formerIds.includes(id));
    return { ...judged, failures, formerIds, ...(isNamed && { kind: "code", blamesCode: true }) };
  }

  #judge({ cause, recovered }: Ending): Judged {
    const specific = this.#specific.judge(cause);
    if (specific.recognised && !(recovered && specific.kind === "transient")) {
      // A diagnostic need not have failed the step. A failed test has, and what follows it is its wrappers' talk.
      const late = this.#specific.hasTests ? null : this.#errorLines.lateFailure(specific.failures);
      if (!late) return specific;
      const kind = gravestKind([specific.kind, cause ?? "code"]);
      return { ...specific, kind, failures: [...specific.failures, late], recognised: false };
    }

    const { failures, blamesCode } = this.#errorLines.result();
    const wrapper = this.#summaries.judge(cause);
    if (failures.length === 0 && wrapper.recognised)
      return { ...wrapper, kind: cause ?? wrapper.kind, by: "wrapper", recognised: false, blamesCode: false };
    const kind = blamesCode ? "code" : (cause ?? (failures.length > 0 ? "code" : "unknown"));
    const isInDoubt = kind === "code" && !blamesCode && this.#errorLines.blamesSurroundings();
    return { kind: isInDoubt ? "unknown" : kind, failures, by: "fallback", recognised: false, blamesCode };
  }

  #open(printedName: string): Source {
    const [, oldest] = this.#sources.size < MAX_OPEN_SOURCES ? [] : this.#sources.values();
    if (oldest) {
      oldest.readers.close();
      this.#sources.delete(oldest.name);
    }
    const name = detach(printedName);
    const readers = new Dispatcher(this.#index, (tool) => this.#reportFor(tool));
    const source = { name, readers, generic: new GenericReader(this.#errorLines, this.#verdicts, name) };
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
      passedOnRetry: (test) => this.#verdicts.passedOnRetry(publicName(test)),
      unwrapped: (text) => this.#verdicts.read(text.replace(TERMINAL_CODES, "").trim(), null),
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
  readonly silent = new Set<string>();
  readonly #kinds = new Set<FailureKind | "quoted">();
  readonly #failures = new CappedMap<Failure>(MAX_FAILURES);
  hasTests = false;

  add(tool: string, found: FoundFailure): void {
    const failure = publish(tool, found);
    this.#failures.set(failure.id, failure);
    const isDownload = found.test === null && isBrokenDownload(found.message);
    this.#kinds.add(found.kind ?? (isDownload ? "transient" : "code"));
    this.hasTests ||= found.test !== null;
    if (found.silent && this.silent.size < MAX_FAILURES) this.silent.add(failure.id);
  }

  judge(cause: Ending["cause"]): Judged {
    const kind = gravestKind([...this.#kinds].map((one) => (one === "quoted" ? (cause ?? "code") : one)));
    const failures = this.#failures.values();
    return { kind, failures, by: "reader", recognised: this.#kinds.size > 0, blamesCode: kind === "code" };
  }
}
