import { anyOf } from "../../core/regexp.ts";

/** A line without one of these, in any case, is shown to none of the patterns below. */
export const ALARMING_KEYWORDS: string[] = [
  ...[
    "error",
    "err!",
    "exception",
    "fail",
    "fatal",
    "panic",
    "traceback",
    "segmentation",
    "segfault",
    "abort",
  ],
  ...[
    "killed",
    "denied",
    "invalid",
    "missing",
    "mismatch",
    "undefined",
    "expected",
    "assert",

    "timed out",
  ],
  ...[
    " not ",
    "not ok",
    "not found",
    "cannot",
    "n't ",
    "unable",
    "no such",
    "no space",
    "would reformat",
    "curl: ",
  ],
  ...[
    "core dumped",
    "out of memory",
    "sigkill",
    "sigsegv",
    "sigabrt",
    "sigbus",
    "conflict",
    "violation",
    "offense",
  ],
  ...["exceeded", "shutdown signal", "lost comm", "stopped hearing", "went offline", "no output", "dubious"],
  ...["✗", "✘", "✖", "✕", "❌", "⨯", "^--", "[warn] ", "[E]", "[-] ", "e: /", "e: file:", "--- a/", "@@ -"],
  ...["! ", ") test ", ") doctest ", "... WARNING"],
  // The end of a line number, or of a column.
  ...[..."0123456789"].flatMap((digit) => [`${digit}: `, `${digit}): `]),
];

/** The line that names an exception, or a tool's own `error:`, sums up a failure better than those around it. */
export const HEADLINE: RegExp =
  /\w(?:Error|Exception|Failure)(?: \[\w+\])?: |\b(?:error(?:\[\w+\])?|fatal|panic): |^(?:Error|ERROR|FATAL|Fatal [\w ]{0,12}error|E): /;

/** States an error, rather than holding an alarming word in a file name or a test's title. */
export const ERROR: RegExp = anyOf(
  /(?<![\w./-])(?:ERROR|FATAL|FAIL(?:ED|URE)?|ERR!|CONFLICT)(?![\w/-]|\.\w)|(?:Error|Exception)(?: \[\w+\])?(?::|$| at \w+\.\w+:\d)/,
  /(?<![\w./-])(?:[Ee]rror|[Ff]atal|panic|[Ff]ailure)(?:\[\w+\]| [A-Z]+\d+)?:|^\W{0,3}(?:npm |\d+:\d+ +|\d+\) )?(?:[Ee]rror|Failure)\b(?![.-]|\/[a-z])/,
  /(?<![\w./-])(?:[Ff]ailed(?![\w/-])|panicked at|[Tt]imed out|[Pp]ermission denied|[Ss]egmentation fault|core dumped|No space left)/,
  /\b(?:[Cc]annot|[Cc]an't|[Cc]ould not|[Cc]ouldn't|[Uu]nable to|[Nn]o such|not found|[Uu]ndefined (?:reference|symbol|method|control)|[Oo]ut of memory)\b/,
  /\b[Ee]xpected\b.{0,200}\b(?:got|but|found|actual|received|to)\b|\b[Mm]ismatch\b|\bdoes(?: not|n't) (?:match|exist)|^Exception in thread/,
  /^(?:not ok |[✗✘✖✕❌⨯]|\[warn\] \S+$|[Ww]ould reformat|curl: \(|Killed$|Aborted\b|[Mm]issing |[Ii]nvalid |[Ee]: |\*\* \(\w|\^-+\^? SC\d)|\[E\]$/,
  /^! [A-Z]|^\d+\) (?:doc)?test .+ \([\w.]+\)$|^\* checking .+ \.\.\. WARNING$/,
);

const STATES_FAILURE = /^(?:not ok |[✗✘✖✕]|FAIL|ERROR|\w*Error\b|[Ee]xpected)/;
/** How runners that print a test's title first say that it passed, or only that it runs. */
const PASSED_TEST =
  /[:. ] OK(?: \([\d.]+ ?m?s\))?$|' (?:started\.|passed \([\d.]+ seconds\)\.?)$|^\d+:\d\d \+\d+(?: [~-]\d+){0,2}: (?!Some tests|.*\[E\]$)/;

export function hasPassed(body: string): boolean {
  return PASSED_TEST.test(body) && !STATES_FAILURE.test(body);
}

/** Successes, traced commands, quoted source and stack frames. */
export const HARMLESS: RegExp = anyOf(
  /^(?:[✓✔√]|ok |PASS|\+{1,3} |\$ |> (?!Could not|Unable|Failed)|\[command\]|at |File "|=== RUN|--- (?:PASS|SKIP)|\d+ +\||throw |raise )/,
  /^\[?(?:INFO|DEBUG|TRACE|info|debug)\b(?!.*\*\*\* FAILED)|^(?:npm )?\[?(?:warn(?:ing)?|WARN(?:ING)?|Warning)\b(?!\] \S+$)/,
  /^(?:-- )?(?:[Cc]hecking(?!.*(?:ERROR|WARNING)$)|Looking for|Performing Test|Downloading|Downloaded|Compiling) |^Progress \(\d/,
  /\.\. ?(?:ok$|skipped|ignored)|\b(?:PASSED|SKIPPED|XFAIL)\b| [Ww]arning:|\wWarning: /,
  /(?:\b0 (?:failed|failures|errors)\b|Failures: 0, Errors: 0)(?<![1-9] (?:fail|error).{0,80})(?!.{0,80}\b[1-9]\d* (?:fail|error))/,
);

/** Counts the failures, and so is worth showing whichever of them are left out. */
export const TALLY: RegExp =
  /\b[1-9]\d* (?:(?:tests?|specs?|examples?) )?(?:errors?|failed|failures?|failing|problems?|offenses?|violations?)\b|\b(?:Failures|Errors|Failed): +[1-9]/;

/** A test's verdict or a fault in the program. A test that is named after a timeout is still a test. */
export const BLAMES_CODE: RegExp =
  /\bFAIL\b|(?<!(?:CONNECTION|DOWNLOAD|UPLOAD|HANDSHAKE) )\bFAILED\b(?! in )|^not ok |^[✗✘✖✕●](?! +(?:Failed to|Could not|Unable to) )|^\d+\) |(?:Assertion|Syntax|Reference|Name|Import)Error|panic|\b[Ee]xpected\b(?! (?:flush|packfile)|$)|\bassert/;

/** How test runners of many languages name a test that failed. */
export const FAILED_TEST: RegExp = anyOf(
  /^(?:--- FAIL: |\[ {2}FAILED {2}\] (?!\d)|\[(?:FAIL|Fail)\] |(?:FAIL|ERROR) in (?=\()|# +Failed test (?='))(.+?)(?: \([\d.]+ ?m?s\))?$/,
  /^(?:FAIL|ERROR): (\w+ \([\w.]+\))|^not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)|^Test Case '(.+)' failed \(/,
  /^(?:test )?(\S.{0,300}?) ?\.\.\. ?(?:FAILED|FAIL|\*failed\*)$|^(?:\[info\] +)?- (.+) \*\*\* FAILED \*\*\*|^(\S+ > .+) FAILED$/,
  /^(?:\[ERROR\] )?(\S+) +(?:-- )?Time elapsed: [\d.,]+ s(?:ec)? +<<< (?:FAILURE|ERROR)!|^(?:Failure|Error) (?:→|->) \S+ @ \d+ (.+)/,
  /^\d+\) (?:doc)?test (.+ \([\w.]+\))$|^\d+:\d\d \+\d+(?: ~\d+)? -\d+: (.+) \[E\]$|^(\S.{0,300}?): {2,200}FAIL(?: \([\d.]+s\))?$/,
);

/** Said by whatever started the tool, whichever way the tool failed. */
const WRAPPER = anyOf(
  /^npm (?:error|ERR!)(?:$| +(?:\S*debug(?:-\d)?\.log|code (?:\d+|ELIFECYCLE)|errno|syscall|path|command|workspace|location|Lifecycle|A complete log|Exit status|Failed at|This is|In most cases|If you|\S+@\S+ \S+: `|network$))/,
  /^npm ERR! +(?:Test failed|Linux|Darwin|argv|node|npm|Make sure|not with npm|Tell the author|You can get|Or if that|There is likely|Please include|in workspace|at location)/,
  /^(?:g?make(?:\[\d+\])?: (?:\*\*\* (?:\[|Waiting)|Target)|ninja: build stopped|nox > |collect2: |FAIL\t|error: (?:could not compile|aborting due|test failed, to rerun|linker command failed))/,
  /ELIFECYCLE|ERR_PNPM_RECURSIVE|\b(?:exit(?:ed|ing)?(?: with)?(?: exit| non-zero| error)? (?:code|status)|returned a non-zero code)\b|\bexited (?:with )?\(?\d/,
  /^\[ERROR\] *(?:$|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|After correcting|Please refer|mvn <)/,
  /Execution failed for task|^> Task \S+ FAILED|Failed to execute goal .*(?:test failures|Compilation failure)|^FAILURE: Build /,
  /Executing the custom container implementation failed|^Traceback \(most recent|^For more information|: recipe for target /,
  /did not complete successfully: exit code|^ERROR: InvocationError|^The command ".*" failed|^(?:Failed|Error): +\S+[#:][\w:-]+$|^(?:NX|Lerna \(powered by Nx\)) +Running/,
  /^(?:lerna ERR!|rake aborted|Script .* returned with error code|Failed tasks:|Error: Command failed|\S+ \S+: Failed$)/,
);

const VAGUE_WORDS = new Set(
  `a aborted above all an and are assertion at be been build built canceled cancelled check checks ci command compilation
  complete completed deep deeply details due during equal err error errors exception exit fail failed failing failure
  failures fatal file files finished for found had has have in is job killed lint linting log logs more not occurred of ok one
  operation or out output passed problem problems process result results run running script see should skipped some
  something step strictly suite suites task test tests the there time timed to total unknown validation verification
  executing following line skip successes this while elapsed examples pending assertions runs skips potentially fixable
  warning warnings was went were with wrong h m s ms sec seconds minutes`.split(/\s+/),
);
const WORD = /[\p{L}_][\p{L}\d_]*/gu;

/** True for a line that many different failures end in, such as "Error: 3 tests failed". */
export function isVague(text: string): boolean {
  WORD.lastIndex = 0;
  for (let word = WORD.exec(text); word; word = WORD.exec(text)) {
    if (!VAGUE_WORDS.has(word[0].toLowerCase())) return WRAPPER.test(text);
  }
  return true;
}
