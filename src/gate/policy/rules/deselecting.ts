import { inConfiguration, onCheckCommand } from "../commands.ts";
import { firstChangedLine } from "../edited-file.ts";
import { fileName } from "../paths.ts";
import { allOf, type Finding, type Rule, type Submission } from "../rule.ts";
import { excludesMore, forbidWeakening, includesLess, turnsOff, turnsOn } from "../settings.ts";
import { anyOf, forbidAdding } from "../signs.ts";
import type { Source } from "../source.ts";

const DESELECTS = "leaves tests or files out of a check";

export const deselectsTests: Rule = allOf(
  forbidAdding(DESELECTS, [
    inConfiguration(
      anyOf(
        /--(?:deselect|ignore-glob|collect-only|testNamePattern|testPathPatterns?|test-(?:name|skip)-pattern)\b/,
        /--(?:test-only|onlyChanged|passWithNoTests|no-run|exclude-task)\b|["'\s]-[km]["', =]{1,6}not\b/,
        /-D(?:skip(?:Tests|ITs)|maven\.test\.skip)\b(?!=false)|-Dtest=|-x (?:test|check)\b/,
        /\b(?:excludeTags|excludeTestsMatching|includeTestsMatching|excludeCategories)\b/,
        /\b(?:test\.enabled|autotests) *= *false|^(?:doc)?test *= *false/,
      ),
    ),
    onCheckCommand(/[ "'](?:-[ktg]|-run|-skip|-short|--(?:skip|f?grep|shard|tests|lib))(?![\w-])/),
    onCheckCommand(/ [\w./-]{0,100}(?:\.(?:test|spec)\.[cm]?[jt]sx?|\btest_\w{1,80}\.py)\b/),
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
      pattern: /\bcollect_ignore|\bpytest_ignore_collect\b|\bitems(?:\[:\] *=|\.(?:clear|remove|pop)\()/,
      when: ({ file }) => fileName(file.path) === "conftest.py",
    },
    { syntax: "python", within: ["tests"], pattern: /\bdef load_tests\(/ },
    {
      syntax: "go",
      within: ["tests"],
      view: "comments",
      pattern: /^\/\/(?:go:build| \+build) /,
      when: ({ file }) => file.status === "modified",
    },
    { syntax: "rust", pattern: /#!?\[cfg\((?:any\(\)|false\b|FALSE\b|all\(test,)/ },
    { syntax: "rust", within: ["tests"], pattern: /#!?\[cfg\([^\]\n]{1,100}\]\s{0,40}(?:#\[test\]|fn )/ },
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
    { role: "runner", key: /skip|skipTests|skipITs|maven\.test\.skip|passWithNoTests/, weakens: turnsOn },
    { role: "runner", key: /harness|failIfNoTests/, weakens: turnsOff },
  ]),
  dropsTestModule,
);

/** Rust compiles a file of tests only while some module declares it. */
function* dropsTestModule({ files }: Submission): Iterable<Finding> {
  const declared = (source: Source): number => source.matchCode(/\bmod \w{0,40}tests?;/).length;
  for (const file of files.filter(({ syntax, status }) => syntax === "rust" && status === "modified")) {
    if (declared(file.after.source) < declared(file.before.source)) {
      yield { path: file.path, line: firstChangedLine(file), does: DESELECTS };
    }
  }
}
