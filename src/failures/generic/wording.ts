import { anyOf } from "../text.ts";

const ALARMING_START = anyOf([
  /err!|fail|fatal|panic|traceback|fault|abort|killed|denied|invalid|missing|mismatch|undefined|expected/,
  /not |cannot|can't|couldn't|doesn't|unable|no such|would reformat|warn\]|curl: |bad cred/,
  /timed out|limit|too many|unavailable|gateway|reset by|econn|etimedout|eai_again/,
]);
const ALARMING_WORD = new RegExp(`\\b(?:${ALARMING_START.source})|error|exception`, "i");
const ALARMING_MARK = /:\d+:\d+: |[✗✘✖❌]/;

/** Asked of every line, and most of the cost of reading a log. The patterns below see only what passes it. */
export function isAlarming(text: string): boolean {
  return ALARMING_WORD.test(text) || ALARMING_MARK.test(text);
}

/** The line that names an exception, or a tool's own `error:`, sums up a failure better than those around it. */
export const HEADLINE: RegExp =
  /\w(?:Error|Exception|Failure)(?: \[\w+\])?: |\b(?:error(?:\[\w+\])?|fatal|panic): /;

/** States an error, rather than holding an alarming word in a file name or a test's title. */
export const ERROR: RegExp = anyOf([
  /(?<![\w./-])(?:[\w.$]{0,80}(?:Error|Exception)(?: \[\w+\])?(?::|$)|ERROR|FATAL|FAIL(?:ED|URE)?|ERR!)(?![\w./-])/,
  /(?<![\w./-])(?:[Ee]rror|[Ff]atal|panic)(?:\[\w+\]| [A-Z]+\d+)?:|^\W{0,3}(?:npm |\d+:\d+ +)?[Ee]rror\b(?![./-])/,
  /(?<![\w./-])(?:[Ff]ailed(?![\w/-])|panicked at|[Tt]imed out|[Pp]ermission denied|[Ss]egmentation fault)/,
  /\b(?:[Cc]annot|[Cc]an't|[Cc]ould not|[Cc]ouldn't|[Uu]nable to|[Nn]o such|not found|undefined reference)\b/,
  /\b[Ee]xpected\b.{0,200}\b(?:got|but|found|actual|received|to)\b|\b[Mm]ismatch\b|\bdoes(?: not|n't) (?:match|exist)/,
  /^(?:not ok |[✗✘✖❌]|\[warn\] \S+$|[Ww]ould reformat|curl: \(|Killed$|Aborted\b|[Mm]issing |[Ii]nvalid )/,
]);

/** Successes, warnings, traced commands, quoted source and stack frames. */
export const HARMLESS: RegExp = anyOf([
  /^(?:[✓✔√]|ok |PASS|\+{1,3} |\$ |> |\[command\]|at |File "|=== RUN|--- (?:PASS|SKIP)|\d+ +\||throw |raise )/,
  /(?:\.\.\. ?(?:ok|skipped.*)|\b(?:PASSED|SKIPPED|XFAIL)\b.*)$|^\[?(?:INFO|DEBUG|TRACE)\b/,
  /^(?:npm )?\[?(?:warn(?:ing)?|WARN(?:ING)?|Warning)\b(?!\] \S+$)|(?:: | )warning:|\wWarning: /,
  /\b0 (?:failed|failures|errors)\b(?!.*\b[1-9]\d* (?:fail|error))|^(?:-- )?(?:[Cc]hecking|Looking for|Performing Test) /,
]);

/** Said by whatever started the tool, whichever way the tool failed. */
const WRAPPER = anyOf([
  /^npm (?:error|ERR!)(?:$| (?:\S*debug(?:-\d)?\.log|code (?:\d+|ELIFECYCLE)|errno|syscall|path|command|workspace|location|Lifecycle|A complete log|Exit status|Failed at|This is|In most cases|If you are|\S+@\S+ \S+: `|network$))/,
  /^(?:g?make(?:\[\d+\])?: \*\*\* (?:\[|Waiting)|ninja: build stopped|nox > |collect2: |FAIL\t|error: (?:could not compile|aborting due|test failed, to rerun))/,
  /ELIFECYCLE|\b(?:exit(?:ed|ing)?(?: with)?(?: exit| non-zero| error)? (?:code|status)|returned a non-zero code)\b/,
  /^\[ERROR\] *(?:$|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|After correcting|Please refer|mvn <)/,
  /Execution failed for task|^> Task \S+ FAILED|Failed to execute goal .*(?:test failures|Compilation failure)/,
  /Executing the custom container implementation failed|^Traceback \(most recent|^For more information/,
]);

const VAGUE_WORDS = new Set(
  `a aborted above all an and are assertion at be been build built canceled cancelled check checks ci command compilation
  complete completed deep deeply details due during equal err error errors exception exit fail failed failing failure
  failures fatal file files finished for found had has have in is job killed lint linting log logs more not occurred of ok one
  operation or out output passed problem problems process result results run running script see should skipped some
  something step strictly suite suites task test tests the there time timed to total unknown validation verification
  executing following line skip successes this while
  warning warnings was went were with wrong`.split(/\s+/),
);

/** True for a line that many different failures end in, such as "Error: 3 tests failed". */
export function isVague(normalised: string): boolean {
  if (WRAPPER.test(normalised)) return true;
  return (normalised.toLowerCase().match(/[\p{L}_][\p{L}\d_]*/gu) ?? []).every((word) =>
    VAGUE_WORDS.has(word),
  );
}
