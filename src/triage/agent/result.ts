import type { AgentRun } from "../../core/agent.ts";
import type { Failure, LogReading } from "../../core/failure.ts";
import type { Checks } from "./checks.ts";

export type RunResult = Pick<AgentRun, "passed" | "reading" | "total">;

const NONE_FAILED = /\b(?:0 (?:fail\w*|errors?)|(?:fail\w*|errors?)[:=]? ?0\b)/gi;
const FAILED_COUNT =
  /(?<!attempt )\b([1-9]\d{0,6}) (?:failed|failing|failures?|errors?)\b|(?:^(?:\S )?fail +|^FAILED \(failures=)([1-9]\d{0,6})\b/gm;
/** A test that passes when it is run again is counted here too, so this is no proof of a failure. */
const JUNIT_COUNT = /\bFailures: ([1-9]\d{0,6})\b/g;
const FAILED_WORD = /^FAIL(?:ED)?\b|BUILD FAIL/m;

/** Whether the output of a command that exited with 0 could tell another story. Most does not, and is not read. */
export function mayHideFailure(output: string): boolean {
  return /fail|error|not ok|\bfault|abort|panic|[✖✕✗×]/i.test(output.replace(NONE_FAILED, ""));
}

/** `status` is null where the agent gives none, and where a pipe or a later command has replaced it. */
export function resultOf(
  { status, output, shown }: { status: number | null; output: string } & Pick<Checks, "shown">,
  { kind, failures, tests }: LogReading,
): RunResult {
  const stated = [...output.matchAll(FAILED_COUNT)];
  const counts = [...stated, ...output.matchAll(JUNIT_COUNT)].map((match) => Number(match[1] ?? match[2]));
  const total = counts.length > 0 ? counts.reduce((a, b) => Math.max(a, b)) : null;
  // Tests that pass may print errors too, so such lines count only at the end of output that has no summary.
  const isProof = (one: Failure): boolean =>
    !/^\W*warn/i.test(one.message) && (shown !== "part" || !isGuess(one));
  const hasError = kind !== "unknown" && tests === null && failures.some(isProof);
  const looksRed = stated.length > 0 || FAILED_WORD.test(output) || hasError;
  const hasFailed = failures.some(({ test }) => test !== null) || (status === null ? looksRed : status !== 0);
  // A runner's summary reads alike for any failure, once a pipe has cut the names off.
  const isNameless = failures.length === 0 || (shown !== "all" && tests !== null && failures.every(isGuess));
  return { passed: !hasFailed, reading: hasFailed && !isNameless ? { kind, failures } : null, total };
}

/** An error line that no tool's reader knows. */
function isGuess({ id }: Failure): boolean {
  return id.startsWith("output ");
}
