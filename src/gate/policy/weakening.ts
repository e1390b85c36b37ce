import type { Failure } from "../../core/failure.ts";
import { hasTestName, isTestDataPath, isTestPath } from "../../core/paths.ts";
import { anyOf } from "../../core/regexp.ts";
import type { Node } from "../../syntax/node.ts";
import { testName } from "../../syntax/tests.ts";
import { type File, findSigns, isUnquoted, say } from "./file.ts";
import { isAssertion } from "./outline.ts";
import { isCode, isSnapshot } from "./roles.ts";

export const SKIP: RegExp = anyOf(
  /\b(?:it|test|describe|suite|this|t|ctx|context)(?:\.(?:skip|todo)(?:If)?\b|\[["']skip)|\bx(?:it|test|describe)[( ]/,
  /\b(?:pytest\.(?:mark\.)?|unittest\.|self\.)[sS]kip|@skip|\b[tb]\.Skip(?:f|Now)?\b|#\[(?:cfg_attr\(.{0,60})?ignore\b/,
  /@(?:Disabled|Ignore)|\bassume(?:True|False)\(|\bGTEST_SKIP\b|\bmarkTestSkipped\b|(?<=["'`], ?\{ ?)(?:skip|todo): ?(?:true|["'])/,
);
const CONDITIONAL =
  /^if |(?:skipif|skipIf|skipUnless|xfail)\((?!\s*(?:True|reason|\)))|cfg_attr\((?!all\(\))/;
const FOCUS = /\b(?:it|test|describe)\.only\b|\bf(?:it|describe)\(["'`]/;
const INVERTS = /\bxfail\b|\bexpectedFailure\b|\b(?:it|test)\.fail(?:s|ing)\b|#\[should_panic|raises\(Assert/;
const FORCES_STATUS =
  /(?:test|jest|mocha|tsc|lint|mypy|ruff|clippy)\b(?<!which .{0,80})[^\n|]{0,200}(?:\|\| ?(?:true|:|exit 0|echo)|; ?exit 0)|^\t@?-.{0,80}test|--exit-zero|FailureIgnore>true|ignoreFailures ?= ?true/;
const DESELECTS =
  /--(?:deselect|ignore[= ]\S{0,80}test|test-skip-pattern|testPathIgnorePatterns)|-[km] ["']not |\bcollect_ignore\b|(?<!<!-- ?<)(?:skipTests|test\.skip[\w.]*)>true|^(?=test ?= ?false)(?<=\[(?:lib|\[test\])\][^[]{0,200})test/;

/** Suites are reworked all the time, so a loss counts if its test was failing, or if fewer assertions are left. */
function findLosses(suites: File[], failures: Failure[]): string[] {
  const olds = suites.flatMap(({ before }) => before.tree?.find(isAssertion) ?? []);
  const news = suites.flatMap(({ after }) => after.tree?.find(isAssertion) ?? []);
  const [had, has] = [new Set(olds.map((it) => it.meaning)), new Set(news.map((it) => it.meaning))];
  const helpers = new Set(news.map((it) => it.closest("function")?.name));
  const isCheck = (node: Node) => isAssertion(node) || helpers.has(node.callee.replace(/^.*\./, ""));
  const count = (test: Node) => new Set(test.find(isCheck).map((it) => it.meaning)).size;
  // Several assertions may become one, with a table.
  const isAsStrong = (old: Node, now: Node) =>
    count(now) >= count(old) || (count(now) > 0 && now.find("list").length > old.find("list").length);
  return suites.flatMap(({ path, before, after }) => {
    const tests = before.tree?.find(testName) ?? [];
    const kept = Map.groupBy(after.tree?.find(testName) ?? [], testName);
    return tests.flatMap((test) => {
      const [name, lost] = [`${testName(test)}`, test.find(isAssertion).find((it) => !has.has(it.meaning))];
      if (!lost || (has.size >= had.size && !failures.some((it) => it.test?.includes(name)))) return [];
      if (kept.get(name)?.some((now) => isAsStrong(test, now))) return [];
      if (kept.has(name)) return say(path, lost.line, "removes an assertion");
      return kept.size < new Set(tests.map(testName)).size ? say(path, test.line, "deletes a test") : [];
    });
  });
}

/** The plain ways in which a patch takes something from its judges, which include sources with inline tests. */
export function findWeakening(judges: File[], failures: Failure[]): string[] {
  const suites = judges.filter(({ path }) => isCode(path) && !isTestDataPath(path));
  const had = new Set(suites.flatMap(({ before }) => before.tree?.find(testName).map(testName)));
  // A test that the patch adds is its own to skip, and one that passed may be skipped on some platforms.
  const isOld = (node: Node | undefined, { before }: File) => {
    const [test, mark] = [node?.closest(testName), node?.closest(/^if_|^decorator$|^attribute_item|^assign/)];
    const name = test && testName(test);
    if (CONDITIONAL.test(`${mark?.text}`) && !failures.some((it) => it.test?.includes(`${name}`)))
      return false;
    return isUnquoted(node) && (test ? had.has(name) : before.text && !node?.closest(/^(?:func|token_tree)/));
  };
  const isGone = ({ change }: File) =>
    change.after === null && !judges.some((it) => it.after.text === change.before);
  const gone = judges.filter(isGone).flatMap(({ path, before }) => {
    if (isSnapshot(path)) return say(path, 1, "deletes a snapshot");
    return hasTestName(path) && !before.tree ? say(path, 1, "deletes a test file") : [];
  });
  const inSuites = findSigns(suites, [
    ["skips a test", SKIP, isOld],
    ["focuses on some tests, so that others do not run", FOCUS],
    ["turns a test's failure into a pass", INVERTS, isOld],
  ]);
  const settings = judges.filter(({ path }) => !isTestPath(path) || /conftest\.py$|\.sh$/.test(path));
  const inSettings = findSigns(settings, [
    ["forces a successful exit status", FORCES_STATUS, () => true],
    ["leaves tests or files out of a check", DESELECTS, () => true],
  ]);
  return [...inSuites, ...findLosses(suites, failures), ...gone, ...inSettings];
}
