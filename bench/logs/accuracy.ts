import type { Failure } from "../../src/core/failure.ts";
import { unique } from "../../src/core/text.ts";
import { learnGreenLog, readLog } from "../../src/logs/read-log.ts";
import { type LabelledLog, squash } from "./corpus.ts";

const BUDGET = 6000;
const GREP = /error|fail|fatal|exception|panic|traceback/i;

type Excerpter = (log: LabelledLog) => Promise<string | null> | string | null;

const EXCERPTERS: Record<string, Excerpter> = {
  tail: ({ lines }) => lines.join("\n").slice(-BUDGET),
  "grep + tail": grepAndTail,
  Lateral: async ({ bytes }) => (await readLog([bytes])).excerpt,
  "no readers": async ({ bytes }) => (await readLog([bytes], { fallbackOnly: true })).excerpt,
  "no readers, green log": async ({ bytes, green }) =>
    green && (await readLog([bytes], { fallbackOnly: true, green: await learnGreenLog([green]) })).excerpt,
  "best possible": shortestFirst,
};

/** The last matches, each with two lines before and after, in half of the budget; the log's end in the rest. */
function grepAndTail({ lines }: LabelledLog): string {
  const matches = lines.map((line) => GREP.test(line));
  const found = lines.filter((_, at) => matches.slice(Math.max(0, at - 2), at + 3).includes(true));
  const grepped = found.join("\n").slice(-BUDGET / 2);
  return `${grepped}\n${lines.join("\n").slice(grepped.length + 1 - BUDGET)}`;
}

/** Some labelled causes are longer than the budget. This knows the labels, and does not pay for white space. */
function shortestFirst({ cause }: LabelledLog): string {
  return cause
    .toSorted((a, b) => a.length - b.length)
    .join("\n")
    .slice(0, BUDGET);
}

export async function measureExcerpts(logs: LabelledLog[], showMisses: boolean): Promise<void> {
  const table: Record<string, Record<string, string | number>> = {};
  const labelled = logs.filter(({ cause }) => cause.length > 0);
  for (const [set, members] of Map.groupBy(labelled, (log) => log.set)) {
    const row: Record<string, string | number> = { logs: members.length };
    for (const [method, excerptOf] of Object.entries(EXCERPTERS)) {
      const shares: number[] = [];
      for (const log of members) {
        const excerpt = await excerptOf(log);
        if (excerpt === null) continue;
        const held = squash(excerpt);
        const share = log.cause.filter((text) => held.includes(text)).length / log.cause.length;
        shares.push(share);
        if (showMisses && share < 1 && /^(?:Lateral|no readers)$/.test(method))
          console.log(`${log.name}, ${method}: ${percent(share)}`);
      }
      row[method] = shares.length === 0 ? "-" : percent(shares.reduce((a, b) => a + b) / shares.length);
    }
    table[set] = row;
  }
  console.log(
    `\nShare of the labelled cause in ${BUDGET} characters (distinct labelled lines, mean over logs)`,
  );
  console.table(table);
}

export async function measureNames(logs: LabelledLog[], showMisses: boolean): Promise<void> {
  const withTests = logs.filter(({ failingTests }) => failingTests.length > 0);
  const named = { every: 0, some: 0 };
  for (const { name, bytes, failingTests } of withTests) {
    const { failures } = await readLog([bytes]);
    const missing = failingTests.filter((test) => !isNamed(test, failures));
    if (missing.length === 0) named.every++;
    else if (showMisses)
      console.log(`${name}: ${missing.length} of ${failingTests.length} not named, as ${missing[0]}`);
    if (missing.length < failingTests.length) named.some++;
  }
  const of = (count: number): string =>
    `${count} of ${withTests.length} (${percent(count / withTests.length)})`;
  console.log(
    `\nLogs in which every failing test is named: ${of(named.every)}; at least one: ${of(named.some)}`,
  );
}

/** Each set has its own notation, so a test counts as named when one failure's id holds all the words of its label. */
function isNamed(label: string, failures: Failure[]): boolean {
  const words = unique(label.match(/[\p{L}\d_]+/gu) ?? []);
  return failures.some(({ id }) => words.every((word) => id.includes(word)));
}

export async function measureKinds(logs: LabelledLog[], showMisses: boolean): Promise<void> {
  const table: Record<string, Record<string, number>> = {};
  let wronglyTransient = 0;
  for (const { name, set, bytes, isCodeFailure } of logs) {
    const { kind } = await readLog([bytes]);
    const { kind: withoutReaders } = await readLog([bytes], { fallbackOnly: true });
    table[set] ??= { code: 0, transient: 0, config: 0, unknown: 0 };
    table[set][kind] = (table[set][kind] ?? 0) + 1;
    if (isCodeFailure && (kind === "transient" || withoutReaders === "transient")) wronglyTransient++;
    if (showMisses && kind !== "code") console.log(`${name}: ${kind}`);
  }
  console.log("\nKinds");
  console.table(table);
  const codeFailures = logs.filter(({ isCodeFailure }) => isCodeFailure).length;
  console.log(
    `Code failures called transient, with or without readers: ${wronglyTransient} of ${codeFailures}`,
  );
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}
