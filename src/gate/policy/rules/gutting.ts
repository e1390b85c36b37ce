import { type EditedFile, lineNumber, type Side } from "../edited-file.ts";
import { subtract } from "../multiset.ts";
import { fileName, hasTestName, isTestDataPath, isTestPath } from "../paths.ts";
import type { Finding, Submission } from "../rule.ts";
import { anyOf } from "../signs.ts";
import type { Assertion, TestCase } from "../test-outline.ts";

const LOOSE_ASSERTION = anyOf(
  /\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined)|not\.toThrow)\(\)|\(expect\.anything\(\)\)/,
  /^assert(?:IsNotNone|NotNull|\.NotNil)\(|isnotNone$/,
);

export function* deletesTests({ files }: Submission): Iterable<Finding> {
  const name = (test: TestCase): string => test.name;
  // The second count catches a file renamed so that its runner no longer finds it.
  for (const counted of [files, files.filter(({ path }) => hasTestName(path))]) {
    yield* findNetLoss(counted, distinctCases, name, "deletes a test");
  }

  const texts = new Set(files.filter(({ path }) => isTestPath(path)).map(({ after }) => after.source.raw));
  for (const { path, status, before } of files) {
    const isUnreadTest = before.tests.cases.length === 0 && isTestPath(path) && !isTestDataPath(path);
    const isNamedAsTest = /test|spec/i.test(fileName(path)) && fileName(path) !== "conftest.py";
    if (status === "deleted" && isUnreadTest && isNamedAsTest && !texts.has(before.source.raw)) {
      yield { path, line: 1, does: "deletes a test file" };
    }
  }
}

export function* gutsTests({ files }: Submission): Iterable<Finding> {
  const form = (assertion: Assertion): string => assertion.form;
  const exact = (side: Side): Assertion[] =>
    distinctAssertions(side).filter(({ form }) => !LOOSE_ASSERTION.test(form));
  yield* findNetLoss(files, distinctAssertions, form, "removes an assertion");
  yield* findNetLoss(files, exact, form, "replaces an assertion with one that almost any value passes");

  for (const { path, before, after } of files) {
    const namesakes = Map.groupBy(before.tests.cases, ({ name }) => name);
    const asserting = new Set(
      [...namesakes].filter(([, tests]) => tests.every(asserts)).map(([name]) => name),
    );
    const emptied = after.tests.cases.find((test) => asserting.has(test.name) && !asserts(test));
    if (emptied)
      yield { path, line: lineNumber(after, emptied.start), does: "leaves a test with no assertion" };
  }
}

/** Counts over the whole patch, so that tests may be renamed, and moved between files. */
function* findNetLoss<T extends { start: number }>(
  files: EditedFile[],
  itemsOf: (side: Side) => T[],
  key: (item: T) => string,
  does: string,
): Iterable<Finding> {
  const collect = (side: "before" | "after") =>
    files.flatMap((file) => itemsOf(file[side]).map((item) => ({ file, item })));
  const [before, after] = [collect("before"), collect("after")];
  const [lost] = subtract(before, after, ({ item }) => key(item));
  if (lost && after.length < before.length) {
    yield { path: lost.file.path, line: lineNumber(lost.file.before, lost.item.start), does };
  }
}

function asserts(test: TestCase): boolean {
  return test.assertions.length > 0;
}

/** A test pasted twice is one test, and removing the copy is how a redeclaration is fixed. */
function distinctCases({ source, tests }: Side): TestCase[] {
  const body = ({ start, end }: TestCase): string =>
    source.text.slice(start, Math.min(end, start + 2000)).trim();
  return [...new Map(tests.cases.map((test) => [body(test), test])).values()];
}

function distinctAssertions(side: Side): Assertion[] {
  const distinct = new Set(distinctCases(side));
  const copies = new Set(side.tests.cases.flatMap((test) => (distinct.has(test) ? [] : test.assertions)));
  return side.tests.assertions.filter((assertion) => !copies.has(assertion));
}
