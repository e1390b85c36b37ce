import { stripVTControlCharacters } from "node:util";
import type { LogReading, LogStream } from "../core/failure.ts";
import { publish } from "./findings.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { LineSplitter } from "./line-splitter.ts";
import { normaliseMessage, normaliseTestName } from "./normalise.ts";
import { type ReadLogOptions, readLog } from "./read-log.ts";

const MOST_RUNNING = 1_000;
const MAX_LINE_CHARS = 1_000;
const STAMP = /^\uFEFF?(?:\d{4}-\d\d-\d\dT[\d:.]+Z )?/;
const NEW_STEP = "##[group]Run ";
const STOPPED = /^##\[error\]The (?:operation was canceled|job .*has exceeded the maximum execution time)/;

/**
 * How each runner says that a test has ended, and that one has begun. An end that names no test is the latest one's.
 * Go reports a subtest only with its parent, so only parents are followed.
 */
const ANNOUNCEMENTS: { ends: RegExp; begins: RegExp }[] = [
  // go test -v
  {
    ends: /^(?:--- (?:PASS|FAIL|SKIP):|=== PAUSE) ([^\s/]+)(?: |$)/,
    begins: /^=== (?:RUN|CONT) +([^\s/]+)$/,
  },
  // pytest -v
  {
    ends: /^(?:(\S+\.py::.+?) )?(?:PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)\b/,
    begins: /^(\S+\.py::[^\s[]+(?:\[.*\])?)(?: |$)/,
  },
  // pytest without -v, which names only the file, and the verdicts of xdist
  {
    ends: /^(?:\[gw\d+\] (?:\[ *\d+%\] )?[A-Z]+ (.+)|(?:\S+\.py )?[.sxXFE]* +\[ *\d+%\])$/,
    begins: /^(\S+\.py)(?: [.sxXFE]+)?$/,
  },
  // cargo test
  {
    ends: /^test (.+) \.\.\. (?:ok|FAILED|ignored)/,
    begins: /^test (.+) (?:\.\.\.|has been running for over \d+ seconds)$/,
  },
  // cargo nextest
  {
    ends: /^ *(?:PASS|FAIL|TIMEOUT|LEAK) \[ *[\d.]+s\] (?:\(.*?\) )?(.+)/,
    begins: /^ *SLOW \[> *[\d.]+s\] (?:\(.*?\) )?(.+)/,
  },
  // unittest -v
  { ends: /^(?:(\w+ \([\w.]+\)) \.\.\. )?(?:ok$|FAIL$|skipped ')/, begins: /^(\w+ \([\w.]+\)) \.\.\.$/ },
  // Surefire
  { ends: /^(?:\[\w+\] )?Tests run: .* in ([\w.$]+)$/, begins: /^(?:\[INFO\] )?Running (\w+(?:\.[\w$]+)+)$/ },
  // Gradle
  { ends: /^(\S.* > .+) (?:PASSED|FAILED|SKIPPED)$/, begins: /^(\S.* > .+) STARTED$/ },
  // GoogleTest
  { ends: /^\[ +(?:OK|FAILED|SKIPPED) +\] ([^\s,]+)/, begins: /^\[ RUN +\] (\S+)$/ },
  // CTest
  { ends: /^ *\d+\/\d+ Test +#\d+: (\S+)/, begins: /^ +Start +\d+: (\S+)$/ },
  // XCTest
  { ends: /^Test [Cc]ase '(.+)' (?:passed|failed|skipped)/, begins: /^Test [Cc]ase '(.+)' started/ },
];

/**
 * Reads the log of a job that ran out of time. Its last words are the same for every hang, so the failure is named
 * by `place`, which is the job and the step, and by the test that had begun and not ended.
 */
export async function readHang(log: LogStream, place: string, options?: ReadLogOptions): Promise<LogReading> {
  const running = new RunningTests();
  const reading = await readLog(running.watch(log), options);
  const name = running.first();
  const hang = publish("timeout", {
    identity: `${name === null ? "" : `${normaliseTestName(name)} `}in ${normaliseMessage(place)}`,
    message: `The job ran out of time${name === null ? "" : ` while ${name} was running`}, in ${place}.`,
    // The gate looks for this name in later runs, and only pytest announces a test just as it reports it.
    test: name?.includes(".py::") ? name : null,
    location: null,
  });
  const failures = [hang, ...reading.failures.filter(({ test }) => test !== null && test !== hang.test)];
  return {
    ...reading,
    kind: "code",
    failures,
    fingerprint: fingerprintOf(failures.map(({ id }) => id)),
    excerpt: `${hang.message}\n${reading.excerpt}`.trimEnd(),
  };
}

class RunningTests {
  readonly #names = new Set<string>();
  #latest = "";
  #isStopped = false;

  async *watch(log: LogStream): AsyncIterable<Uint8Array> {
    const lines = new LineSplitter((block) => {
      for (const line of block.toString().split(/[\r\n]/)) this.#read(line.slice(0, MAX_LINE_CHARS));
    });
    for await (const chunk of log) {
      if (!this.#isStopped) lines.write(chunk);
      yield chunk;
    }
    lines.end();
  }

  /** By name, since tests that run side by side start in no fixed order. */
  first(): string | null {
    return [...this.#names].sort()[0] ?? null;
  }

  #read(raw: string): void {
    const line = stripVTControlCharacters(raw.replace(STAMP, "")).trimEnd();
    this.#isStopped ||= STOPPED.test(line);
    if (this.#isStopped) return;
    if (line.startsWith(NEW_STEP)) this.#names.clear();
    for (const { ends, begins } of ANNOUNCEMENTS) {
      const ended = ends.exec(line);
      const begun = ended ? undefined : begins.exec(line)?.[1];
      if (ended) this.#names.delete(ended[1] ?? this.#latest);
      if (begun && this.#names.size < MOST_RUNNING) this.#names.add(begun);
      this.#latest = begun ?? this.#latest;
      if (ended || begun) return;
    }
  }
}
