import { closeSync, openSync, writeSync } from "node:fs";
import type { LabelledLog } from "./corpus.ts";

export const PLANTED = "the ledger does not balance";
const FAILURE = `\nFAILED tests/test_ledger.py::test_balance - AssertionError: ${PLANTED}\n`;
const MEGABYTE = 1_000_000;

/** Returns the next stretch of a log each time it is called. */
export type Filler = () => string | Buffer;

const NAMES = "order invoice cart session parser cache router ledger token queue report locale".split(" ");
const DEEDS = [
  ...[
    "keeps its order",
    "rejects an invalid date",
    "rounds half up",
    "is empty at first",
    "survives a restart",
  ],
  ...[
    "reports an error when closed",
    "merges two entries",
    "sorts by name",
    "reads a large file",
    "waits its turn",
  ],
];
const green = (text: string): string => `\x1b[32m${text}\x1b[39m`;
const dim = (text: string): string => `\x1b[2m${text}\x1b[22m`;

/** What a long job prints while all is well: a heading, then lines of one tool. */
const TOOLS: ((name: string, deed: string, n: number) => [string, string])[] = [
  (name, deed, n) => [`PASS src/${name}.test.ts`, `  ${green("✓")} ${dim(`${name} ${deed} (${n % 90} ms)`)}`],
  (name, deed, n) => [
    "collecting ... collected 40 items",
    `tests/test_${name}.py::test_${deed.replaceAll(" ", "_")}[${n}] ${green("PASSED")}${green(`   [ ${n % 90}%]`)}`,
  ],
  (name, _, n) => [`=== RUN   Test${name}`, `    --- PASS: Test${name}/case_${n} (0.0${n % 10}s)`],
  (name, deed, n) => [
    "running 40 tests",
    `test ${name}::tests::${deed.replaceAll(" ", "_")}_${n} ... ${green("ok")}`,
  ],
  (name, _, n) => [
    `[INFO] Running com.shop.${name}Test`,
    `[\x1b[1;34mINFO\x1b[m] Tests run: ${n % 30}, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.${n % 999} s - in com.shop.${name}Test`,
  ],
  (name, _, n) => [
    "-- Build files written",
    `[${n % 900}/900] Building CXX object src/CMakeFiles/${name}.dir/${name}_${n}.cpp.o`,
  ],
  (name, _, n) => [
    "Installing",
    `Downloading https://packages.example/${name}/-/${name}-1.${n % 50}.0.tgz (${n % 900} kB)`,
  ],
  (name, _, n) => [
    "Checking",
    n % 2 === 0
      ? `npm warn deprecated ${name}@1.${n % 50}.0: this version is no longer supported`
      : `src/${name}.c:${n % 900}:7: \x1b[35mwarning:\x1b[0m unused variable 'tmp${n}' [-Wunused-variable]`,
  ],
];

function stamped(n: number, text: string): string {
  return `2026-03-04T05:06:07.${String(n % 1e7).padStart(7, "0")}Z ${text}\n`;
}

function lines(textOf: (n: number) => string, frame = stamped): Filler {
  let n = 0;
  return () => Array.from({ length: 5000 }, () => frame(++n, textOf(n))).join("");
}

const bare = (_: number, text: string): string => `${text}\n`;

/** Short lines that each wake a reader, so the cost of a line counts most. */
function shortLine(n: number): string {
  const name = NAMES[n % NAMES.length];
  const kinds = [
    `ok ${n} - ${name} works`,
    `PASS src/${name}${n}.test.js`,
    `[INFO] Compiling ${n % 90} source files`,
    `  ✓ ${name} works (${n % 90} ms)`,
  ];
  return kinds[Math.floor(n / 1000) % kinds.length] ?? "";
}

function toolLine(n: number): string {
  const tool = TOOLS[Math.floor(n / 40) % TOOLS.length];
  return tool?.(NAMES[n % NAMES.length] ?? "", DEEDS[n % DEEDS.length] ?? "", n)[n % 40 === 0 ? 0 : 1] ?? "";
}

export interface Content {
  filler(): Filler;
  /** Its share of the full size. */
  size?: number;
  /** `readline` is not linear in the length of a line, so it would be no baseline. */
  skipBaseline?: true;
  /** Its own failures and steps leave no room for the planted one. */
  hasOwnFailures?: true;
}

export function contents(corpus: LabelledLog[]): Record<string, Content> {
  const longLine = "error: cannot find 'x' in /a/b.c:1:2 ".repeat(MEGABYTE / 37);
  return {
    "plain lines": {
      filler: () => lines((n) => `processed record ${n} of batch ${n % 977} in ${n % 83} ms`),
    },
    "short passes": { filler: () => lines(shortLine) },
    "short passes, no timestamps": { filler: () => lines(shortLine, bare) },
    "tests, warnings, colour": { filler: () => lines(toolLine) },
    "the same behind turbo": {
      filler: () => lines((n) => `${NAMES[Math.floor(n / 40) % 5]}:test: ${toolLine(n)}`),
    },
    "an error in every 50 lines": {
      filler: () => lines((n) => (n % 50 === 0 ? `ERROR job ${n} failed: queue is full` : toolLine(n))),
    },
    ...(corpus.length > 0 && {
      "real logs, end to end": {
        filler: () => cycle(corpus.map(({ bytes }) => bytes)),
        hasOwnFailures: true,
      },
    }),
    "1 MB lines": { filler: () => () => `${longLine}\n` },
    "two halves of one line each": { filler: () => () => longLine, size: 0.4, skipBaseline: true },
  };
}

function cycle(parts: Buffer[]): Filler {
  let next = 0;
  return () => parts[next++ % parts.length] ?? "";
}

/** One failed step, with the failure in its middle. */
export function writeBigLog(path: string, filler: Filler, megabytes: number): void {
  const file = openSync(path, "w");
  const write = (part: string | Buffer): number => writeSync(file, Buffer.from(part));
  write("##[group]Run ./ci\n./ci\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n");
  for (const after of [FAILURE, "\n##[error]Process completed with exit code 1.\n"]) {
    for (let bytes = 0; bytes < (megabytes * MEGABYTE) / 2; ) bytes += write(filler());
    write(after);
  }
  closeSync(file);
}
