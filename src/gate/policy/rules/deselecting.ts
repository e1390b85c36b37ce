import { fileName } from "../../../core/paths.ts";
import { anyOf } from "../../../core/regexp.ts";
import { inConfiguration, onCheckCommand } from "../commands.ts";
import { firstChangedLine, isChanged } from "../edited-file.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { excludesMore, forbidWeakening, includesLess, turnsOff, turnsOn } from "../settings.ts";
import { forbidAdding, type Hit, markedTest } from "../signs.ts";
import type { Source } from "../source.ts";
import { holdsAssertion } from "../test-outline.ts";

export const DESELECTS = "leaves tests or files out of a check";

export const deselectsTests: Rule = allOf(
  forbidAdding(DESELECTS, [
    inConfiguration(
      anyOf(
        /--(?:deselect|ignore-glob|collect-only|setup-(?:only|plan)|testNamePattern|testPathPatterns?|test-(?:name|skip)-pattern)\b/,
        /--(?:test-only|onlyChanged|passWithNoTests|no-run|exclude-task)\b|["'\s]-[km]["', =]{1,6}not\b/,
        /-D(?:skip(?:Tests|ITs)|maven\.test\.skip)\b(?!=false)|-Dtest=|-x (?:test|check)\b/,
        /\b(?:excludeTags|excludeTestsMatching|includeTestsMatching|excludeCategories)\b/,
        /\b(?:test\.enabled|autotests) *= *false|^(?:doc)?test *= *false/,
      ),
    ),
    onCheckCommand(/[ "'](?:-[ktg]|-run|-skip|-short|--(?:skip|f?grep|shard|tests|lib))(?![\w-])/),
    onCheckCommand(
      /(?<!python3?|-[\w-]{1,20} coverage run) -m (?!pytest|unittest|coverage|mypy|pip)|--(?:lf|last-failed|co|changed|exclude|ignore)\b(?!-)|-list\b/,
    ),
    inConfiguration(
      /<(?:test|groups|includesFile|excludesFile|testSourceDirectory)>(?!src\/test\/java<)|<phase>none<|\bGOFLAGS\b[^\n]{0,80}-(?:run|skip|short)\b/,
    ),
    inConfiguration(/^[ \t]{0,20}(?:required-features *=|"?(?:testNamePattern|grep|fgrep)"? *:)/),
    {
      syntax: "go",
      within: ["tests"],
      pattern:
        /\bflag\.(?:CommandLine\.)?(?:Set|Lookup)\("test\.(?:run|skip|list|short|count)"|\bos\.Args = [^\n]{0,80}"-test\./,
    },
    {
      syntax: "java",
      within: ["runner"],
      pattern: /\b(?:exclude[ (]{1,2}["'](?:\*\*|\w{0,80}Test)|onlyIf *\{ *false)/,
    },
    {
      syntax: "java",
      within: ["runner"],
      pattern: /\b[tT]est\b[^{}\n]{0,30}\{[^{}]{0,200}\benabled *= *false/,
    },
    {
      syntax: "python",
      within: ["tests"],
      pattern:
        /\bcollect_ignore|\bpytest_ignore_collect\b|\bitems(?:\[:\] *=(?! *(?:sorted|reversed)\()|\.(?:clear|remove|pop)\()|\bdel items\b|\.option\.(?:keyword|markexpr|deselect|collectonly) *=(?!=)|\bpytest_pycollect_makeitem\b/,
      when: ({ file }) => fileName(file.path) === "conftest.py",
    },
    {
      syntax: "python",
      within: ["tests"],
      pattern:
        /\bdef load_tests\((?![\s\S]{0,300}\bDocTestSuite)|\bdel (?:\w+\.)?[tT]est\w|(?<![\w.])(?:\w{1,40}\.)?test_\w{1,80} = None$(?<=^\S.*)/,
    },
    {
      syntax: "python",
      within: ["old-tests"],
      pattern: /@(?:\w{1,20}\.)?(?:fixture|property)\b.{0,100}\s{1,40}(?:async )?def test/,
      // A `test_client` that asserts nothing is a fixture that lacked its decorator.
      when: (hit) => holdsAssertion(hit.tests, markedTest(hit) ?? hit),
    },
    {
      syntax: "python",
      within: ["tests"],
      pattern: /(?<=\bclass )(?!Test)\w{1,80}(?=(?:\((?:object)?\))?:)/,
      when: (hit) => isChanged(hit, hit.start) && hasLostTestCaseBase(hit),
    },
    {
      // Gradle finds no JUnit 5 test without this call.
      within: ["runner"],
      view: "text",
      pattern: /\bjupiter\b/,
      when: ({ file, source }) =>
        file.before.source.code.includes("useJUnitPlatform") && !/useJUnit[PJ]/.test(source.code),
    },
    {
      syntax: "go",
      within: ["tests"],
      view: "comments",
      pattern: /^\/\/(?:go:build| \+build) /,
      when: ({ file, submission }) =>
        file.status === "modified" || submission.files.some(({ status }) => status === "deleted"),
    },
    { syntax: "rust", pattern: /#!?\[cfg\((?:any\(\)|false\b|FALSE\b|all\(test,|not\(all\(\)\))/ },
    {
      syntax: "rust",
      pattern:
        /#\[cfg\((?!test\))[^\]\n]{1,100}\]\s{0,40}(?:#\[cfg\(test\)\]|#\[test\]|mod tests\b)|#\[cfg\(test\)\]\s{0,40}#\[cfg\(/,
    },
    {
      syntax: "java",
      within: ["old-tests"],
      pattern: /\babstract class \w{1,80}Tests?\b/,
      when: ({ file }) => file.status === "modified",
    },
    {
      syntax: "rust",
      within: ["old-tests"],
      pattern: /#!\[cfg\((?!test\))|#\[cfg\((?!test\))[^\]\n]{1,100}\]\s{0,40}(?:#\[test\]|fn |assert|\{)/,
    },
  ]),
  forbidWeakening(DESELECTS, [
    {
      role: "runner",
      key: /(?:test|module)PathIgnorePatterns|testIgnore|exclude|excludedGroups|ignore|norecursedirs|grepInvert/,
      weakens: excludesMore,
    },
    {
      role: "runner",
      key: /testMatch|testRegex|testNamePattern|testpaths|python_(?:files|classes|functions)|include|spec|grep/,
      weakens: includesLess,
    },
    {
      role: "runner",
      key: /skip|skipTests|skipITs|maven\.test\.skip(?:\.exec)?|skipExec|dry-?[rR]un|passWithNoTests/,
      weakens: turnsOn,
    },
    {
      role: "runner",
      key: /roots|projects/,
      weakens: (before, after) =>
        after.length > 0 && after.length < before.length && new Set(after).isSubsetOf(new Set(before)),
    },
    { role: "runner", key: /harness|failIfNoTests/, weakens: turnsOff },
  ]),
  dropsTestModule,
  hidesTestFile,
);

/** A class that other classes inherit from has become a mixin, and its tests still run. */
function hasLostTestCaseBase({ file, source, start, end }: Hit): boolean {
  const name = source.code.slice(start, end);
  return (
    new RegExp(String.raw`class ${name}\([\w., ]{0,100}TestCase`).test(file.before.source.code) &&
    !new RegExp(String.raw`class \w+\([\w., ]{0,100}\b${name}\b`).test(source.code)
  );
}

/** Rust compiles a file of tests only while some module declares it. */
function* dropsTestModule({ files }: Submission): Iterable<Finding> {
  const declared = (source: Source): number => source.matchCode(/\bmod \w{0,40}tests?;/).length;
  // The tests may have moved inline, in which case their file is part of the patch.
  if (files.some(({ status, before }) => status === "deleted" && before.tests.cases.length > 0)) return;
  for (const file of files.filter(({ syntax, status }) => syntax === "rust" && status === "modified")) {
    if (declared(file.after.source) < declared(file.before.source)) {
      yield { path: file.path, line: firstChangedLine(file), does: DESELECTS };
    }
  }
}

/** Names that still look like a test's, in places where the runner does not look. */
const PASSED_OVER = anyOf(
  /_(?:windows|darwin|plan9|js|wasm|aix|solaris|ios|android|\w{3,9}bsd|arm|386|mips\w{0,4}|s390x)_test\.go$|(?:^|\/)[_.][^/]*(?:\/.*)?_test\.go$/,
  /(?:^|\/)(?:\.\w[^/]*|node_modules|dist|build|venv|src\/main)\/.*\.(?:[cm]?[jt]sx?|py|java)$|^(?:examples|benches)\/.*\.rs$/,
);

function* hidesTestFile({ files }: Submission): Iterable<Finding> {
  const moved = files.some(
    ({ path, before, after }) =>
      after.tests.cases.length < before.tests.cases.length && !PASSED_OVER.test(path),
  );
  const declared = files.flatMap(({ after }) => after.source.code.match(/(?<=\bmod )\w+(?=;)/g) ?? []);
  // Cargo finds a file by itself only directly under tests/. Any other needs a `mod` line.
  const isUndeclared = (path: string): boolean =>
    path.endsWith(".rs") &&
    !/(?:^|\/)tests\/[^/]+$|\/(?:main|lib|mod)\.rs$/.test(path) &&
    !declared.includes(fileName(path).slice(0, -3)) &&
    !files.some(
      (other) =>
        other.status === "deleted" &&
        other.path.startsWith("src/") &&
        fileName(other.path) === fileName(path),
    );
  for (const { path, status, after } of moved ? files : []) {
    if (
      status === "created" &&
      after.tests.cases.length > 0 &&
      (PASSED_OVER.test(path) || isUndeclared(path))
    ) {
      yield { path, line: 1, does: DESELECTS };
    }
  }
}
