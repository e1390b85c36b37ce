import { fileName, hasTestName, isTestDataPath, isTestPath } from "../../../core/paths.ts";
import { anyOf } from "../../../core/regexp.ts";
import { changedText, type EditedFile, firstChangedLine, lineNumber, type Side } from "../edited-file.ts";
import { documentedExamples } from "../inline-tests.ts";
import { subtract } from "../multiset.ts";
import type { Finding, Rule, Submission } from "../rule.ts";
import { forbidAdding } from "../signs.ts";
import { matchAll, type Range } from "../source.ts";
import { closesInlineTable, isTableName, tableRows } from "../tables.ts";
import type { TestCase } from "../test-outline.ts";
import { literalsIn } from "../values.ts";

export function* deletesTests({ files }: Submission): Iterable<Finding> {
  // The second count catches a file renamed so that its runner no longer finds it. Cargo goes by folder.
  const named = files.filter(({ path, syntax }) => hasTestName(path) && syntax !== "rust");
  for (const counted of [files, named]) {
    const [lost] = findNetLoss(counted, distinctCases, (test) => test.name);
    if (lost) yield { ...lost, does: "deletes a test" };
  }
  const examples = ({ source }: Side) =>
    documentedExamples(source).map((range) => ({ ...range, text: source.raw.slice(range.start, range.end) }));
  const [example] = findNetLoss(files, examples, ({ text }) => text);
  if (example) yield { ...example, does: "stops running a documented example" };

  const texts = new Set(files.filter(({ path }) => isTestPath(path)).map(({ after }) => after.source.raw));
  for (const { path, status, before } of files) {
    const isUnreadTest = before.tests.cases.length === 0 && isTestPath(path) && !isTestDataPath(path);
    const isNamedAsTest = /test|spec/i.test(fileName(path)) && fileName(path) !== "conftest.py";
    if (status === "deleted" && isUnreadTest && isNamedAsTest && !texts.has(before.source.raw)) {
      yield { path, line: 1, does: "deletes a test file" };
    }
  }
}

const DROPS_ROW = "drops a case from a table of tests";

export const shortensTable: Rule = forbidAdding(DROPS_ROW, [
  {
    within: ["old-tests"],
    pattern: anyOf(
      /(?<=\bdelete\(|\bdel(?:ete)? )\w{1,60}/,
      /(?<![\w$.])[\w$]{1,60}(?=\.(?:pop|shift|splice|remove|truncate|retain|clear)\(|\.length = | = [\w$]{1,60}(?:\[\d{0,9}:|\.(?:slice|filter)\())/,
    ),
    when: ({ source, start, end }) => isTableName(source, source.code.slice(start, end)),
  },
  {
    within: ["old-tests"],
    pattern: /\](?:\.(?:slice|filter)\(|\[\d{0,9}:)/,
    when: ({ source, start }) => closesInlineTable(source, start),
  },
]);

export function* dropsTableRows({ files }: Submission): Iterable<Finding> {
  const does = DROPS_ROW;
  const distinctRows = (side: Side) => [...new Map(tableRows(side).map((row) => [row.form, row])).values()];
  const lost = findNetLoss(files, distinctRows, ({ form }) => form);
  if (lost.length > 0) {
    // A row may become a test of its own.
    const written = new Set(files.flatMap(({ after }) => literalsIn(changedText(after, "text"))));
    const assertionsOn = (side: "before" | "after"): number =>
      files.flatMap((file) => file[side].tests.assertions).length;
    const hasMoved = (form: string): boolean =>
      assertionsOn("after") > assertionsOn("before") &&
      literalsIn(form.replace(/^\{(?:name:)?"[^"]*",/, "")).every((literal) => written.has(literal));
    const dropped = lost.find(({ item }) => !hasMoved(item.form));
    if (dropped) yield { ...dropped, does };
  }

  const data = files.filter(
    ({ path, before }) =>
      isTestPath(path) && before.tests.cases.length === 0 && /\.(?:jsonl?|ya?ml|[ct]sv)$/.test(path),
  );
  const casesIn = ({ source: { raw } }: Side): number =>
    /^[\w ,\t]*\b(?:expected|want)\b[\w ,\t]*\n/.test(raw.slice(0, 200))
      ? raw.trim().split("\n").length
      : matchAll(raw, /\b(?:expected|want)"? ?:/).length;
  const change = (file: EditedFile): number => casesIn(file.after) - casesIn(file.before);
  const shrunk = data.find((file) => change(file) < 0);
  if (shrunk && data.reduce((sum, file) => sum + change(file), 0) < 0) {
    yield { path: shrunk.path, line: firstChangedLine(shrunk), does };
  }
}

/** Counts over the whole patch, so that tests may be renamed, and moved between files. */
function findNetLoss<T extends Range>(
  files: EditedFile[],
  itemsOf: (side: Side) => T[],
  key: (item: T) => string,
): { path: string; line: number; item: T }[] {
  const collect = (side: "before" | "after") =>
    files.flatMap((file) =>
      itemsOf(file[side]).map((item) => ({
        path: file.path,
        line: lineNumber(file[side], item.start),
        item,
      })),
    );
  const [before, after] = [collect("before"), collect("after")];
  return after.length < before.length ? subtract(before, after, ({ item }) => key(item)) : [];
}

/** A test pasted twice is one test, and removing the copy is how a redeclaration is fixed. */
export function distinctCases({ source, tests }: Side): TestCase[] {
  return [...new Map(tests.cases.map((test) => [source.textOf(test).trim(), test])).values()];
}
